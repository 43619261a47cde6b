"""Trying a server or an endpoint with one question."""
