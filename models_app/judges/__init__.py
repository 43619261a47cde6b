"""A model is another annotator: it answers a task's questions, and is compared with people."""
