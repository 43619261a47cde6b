"""A study as a data set to publish."""
