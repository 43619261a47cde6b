"""Whether a process was meant for a GPU. Told without torch, which takes seconds to import."""

import logging
import os

from analysis.errors import InputError

logger = logging.getLogger(__name__)

_NO_GPU = ("", "-1", "cpu", "none", "void")


def gpu_named_by() -> str | None:
    """The environment variable that names a GPU. The first that is set decides."""
    for name in ("SAYSO_DEVICE", "CUDA_VISIBLE_DEVICES", "NVIDIA_VISIBLE_DEVICES"):
        value = os.environ.get(name)
        if value or (value == "" and name != "SAYSO_DEVICE"):
            return None if value.lower() in _NO_GPU else name
    return None


def check_worker(*, supervised: bool) -> None:
    """Look for the GPU before taking a job.

    Without its device a worker leaves the jobs to others. One that would only be restarted stays,
    so that each job ends with the reason and none waits for ever.
    """
    if not gpu_named_by():
        return
    try:
        from models_app.device import hardware

        logger.info("Models run on %s.", hardware().name)
    except (InputError, ImportError) as error:
        if not supervised:
            raise
        logger.error("This worker cannot run models: %s", error)
