"""Commands that report on a study, one module a command."""
