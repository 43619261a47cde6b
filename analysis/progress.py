"""How long work tells its caller how far it is."""

from collections.abc import Callable

Progress = Callable[[int, int, str], None]
"""Called with the steps done, the steps in all, and a few words on the stage. May raise to stop."""


def silent(done: int, total: int, stage: str) -> None:
    """The default progress: nobody is watching."""
