"""Commands that compute figures from a file, with no study and no database."""
