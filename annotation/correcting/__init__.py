"""Correcting items: editing them, setting them aside and deleting them."""
