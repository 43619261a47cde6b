"""What loading any pretrained model shares: a quiet library and one clear error."""

from collections.abc import Iterator
from contextlib import contextmanager

from analysis.errors import InputError, advice

MAX_CHARACTERS = 20_000
"""Far more than a model's window holds. Cutting here spares tokenising a pasted book."""


@contextmanager
def loading(name: str, kind: str) -> Iterator[None]:
    """Turn a failure to load `name` into an InputError."""
    if not name.strip():
        raise InputError(f"Give the name or folder of {kind}.")
    try:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        yield
    except Exception as error:  # A damaged or quantised model raises types of many libraries.
        if advice(error):
            raise
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Could not load “{name}” as {kind}. Give a Hugging Face name that this machine can "
            f"reach, or a folder that holds the model. Models that need their own code are "
            f"refused. The library said: {cause}"
        ) from error
