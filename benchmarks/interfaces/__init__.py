"""Times every feature that needs no language model, by each way that users reach it."""
