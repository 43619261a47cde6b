"""The topic model in a study: as its judge, and scored against other labels."""
