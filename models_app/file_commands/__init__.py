"""Commands that run a model on a file, with no study and no database."""
