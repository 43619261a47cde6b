"""Plotly figures as plain JSON, so that making one imports nothing heavy."""
