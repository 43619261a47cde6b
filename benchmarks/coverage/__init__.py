"""How often a report's intervals hold the truth."""
