"""What `sayso demo` sets up: a real bot to judge, and finished examples to read."""
