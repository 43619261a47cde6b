"""Numbers in sentences."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """“1 vote”, “1,200 votes”."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
