"""One answer to each question, for a bot to keep to."""
