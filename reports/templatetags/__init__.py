"""Template filters of the reports app."""
