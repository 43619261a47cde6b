"""A study's bots, the servers that they run on, and generating their answers."""
