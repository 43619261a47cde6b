"""Bots: anything that answers questions, behind one small protocol."""
