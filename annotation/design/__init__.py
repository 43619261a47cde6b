"""A study’s design: its guidelines, test and questions; its preview; its copies."""
