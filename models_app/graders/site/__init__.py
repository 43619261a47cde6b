"""The graders in a study."""
