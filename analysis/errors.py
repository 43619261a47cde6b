"""Errors that users can put right. Every layer meets them, so they live in the lowest one."""

MODEL_LIBRARIES = {
    *("accelerate", "huggingface_hub", "peft", "safetensors", "sentence_transformers"),
    *("sentencepiece", "tokenizers", "torch", "transformers"),
}
# Sayso is not on PyPI, where its bare name could fetch a stranger's package.
INSTALL_MODELS = (
    "Local models need Sayso’s `models` extra, which is not installed here. In a clone of "
    "Sayso, run `pip install '.[models]'`; for a wheel, add [models] after its file name."
)


class InputError(ValueError):
    """Bad input. The message is for the user: it names the place, the cause and the fix.

    A command prints it and exits with status 2, a page shows it, the API answers 400 with it,
    and a job fails with it and is not retried.
    """


def advice(error: Exception) -> str:
    """What to tell the user, or nothing if the error is no fault of theirs."""
    if isinstance(error, ModuleNotFoundError) and error.name in MODEL_LIBRARIES:
        return INSTALL_MODELS
    return str(error) if isinstance(error, InputError) else ""
