"""Commands on studies, one module a command."""
