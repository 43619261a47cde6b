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
        raise InputError(f"Could not load “{name}” as {kind}. {_explain(error)}") from error


def _explain(error: Exception) -> str:
    """Why a model did not load, in words that say what to do."""
    from huggingface_hub.errors import HfHubHTTPError

    if "trust_remote_code" in str(error):
        return "It comes with its own code, which Sayso never runs. Choose another model."
    cause: BaseException | None = error
    while cause and not isinstance(cause, HfHubHTTPError):
        cause = cause.__cause__
    if isinstance(cause, HfHubHTTPError) and cause.response.status_code in (401, 403, 404):
        return (
            "The Hugging Face hub has no such model that is open to you. Check the spelling; "
            "a gated or private model needs HF_TOKEN."
        )
    if "connect" in str(error):
        return (
            "It is not on this machine, and the Hugging Face hub cannot be reached. "
            "Connect to it, or download the model elsewhere and name its folder."
        )
    said = str(error).strip().partition("\n")[0]
    return f"Give a Hugging Face name, or a folder that holds the model. The library said: {said}"
