"""Which questions are the same, and how many different things a bot replies to them."""
