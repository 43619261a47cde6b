"""Commands that run a model on a study, one module a command."""
