"""The one exception, in words that suit a Python program."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from analysis.errors import InputError


class Error(InputError):
    """Bad input, a refused token, a failed job or a site that is down. The message says which.

    `status` is the HTTP status of a refusal, and else None.
    """

    __module__ = "sayso"

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of frames that are all Sayso's."""
        return [f"sayso.Error: {self}"]


@contextmanager
def explained(options: Collection[str] = ()) -> Iterator[None]:
    """Turns what would end a command with status 2 into an Error. `options` are the command's."""
    try:
        yield
    except Error:
        raise
    except Exception as error:
        from sayso.cli import explain

        if not (why := explain(error)):
            raise
        raise Error(as_keywords(why, options)) from None


def as_keywords(message: str, options: Collection[str] = ()) -> str:
    """Advice for a command or a page, as it applies to a call."""
    message = re.sub(
        r"Pick (the one that holds (\w+)) under Columns", r"Name \1 with --map \2=COLUMN", message
    )
    message = re.sub(r"(?:with --map|under Paths and words:) ([\w:]+)=(\w+)", _mapped, message)
    message = message.replace("in the import’s options", "by an option: see help(study.add_items)")
    return re.sub(
        r"--([a-z-]+)",
        lambda flag: f"{flag[1].replace('-', '_')}=" if flag[0] in options else flag[0],
        message,
    )


def _mapped(found: re.Match[str]) -> str:
    return f'with map={{"{found[1]}": "{found[2]}"}}'


def check_options(given: Iterable[str], known: Collection[str]) -> None:
    """The API passes over a field that it does not know, so a typing slip would go unseen."""
    for name in given:
        if name not in known:
            raise Error(f"There is no option {name!r}. Choose from {', '.join(known)}.")
