"""Graders: models that judge whether an answer is correct and how sure it sounds."""
