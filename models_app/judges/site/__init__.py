"""Grading a study's answers by model, and setting the grades beside people's labels."""
