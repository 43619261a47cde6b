"""A study's judges: the one job that runs them, and the page that sets them beside people."""
