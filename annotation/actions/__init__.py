"""One function for each change of state, shared by pages, the API and commands."""
