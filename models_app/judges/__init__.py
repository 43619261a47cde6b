"""Judges: models that answer a task’s questions about its items, as an annotator does."""
