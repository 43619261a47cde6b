"""The one place that chooses device, precision and batch size."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import torch

from analysis.errors import InputError
from models_app.gpu import gpu_named_by

logger = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    name: str
    batch_size: int  # Sequences in flight.
    batch_tokens: int  # Tokens in one forward pass.

    def describe(self) -> dict[str, str]:
        return {"device": self.name, "precision": str(self.dtype).removeprefix("torch.")}


def _found() -> str:
    if torch.cuda.is_available():
        return "cuda"
    if torch.backends.mps.is_available():
        return "mps"
    if named := gpu_named_by():
        logger.warning(
            "%s names a GPU, but none was found, so models run on the CPU. %s", named, _no_cuda()
        )
    return "cpu"


def _no_cuda() -> str:
    if torch.backends.cuda.is_built():
        return "Check the driver with nvidia-smi, and that this process may use the card."
    return "The installed torch is built without CUDA. Install its CUDA build."


@cache
def hardware() -> Hardware:
    """CUDA, else Apple's MPS, else the CPU; `SAYSO_DEVICE` (`cpu`, `cuda:1`, `mps`) overrides."""
    wanted = os.environ.get("SAYSO_DEVICE") or _found()
    try:
        device = torch.empty(0, device=wanted).device
    except (RuntimeError, AssertionError, ImportError) as error:
        missing = wanted.startswith("cuda") and not torch.cuda.is_available()
        why = _no_cuda() if missing else str(error).partition("\n")[0][:200]
        raise InputError(f"SAYSO_DEVICE={wanted} is no device of this machine. {why}") from error
    if device.type == "cuda":
        # float16 overflows in T5 and others, so an older card gets float32.
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        name = torch.cuda.get_device_name(device)
        return Hardware(device, torch.bfloat16 if native else torch.float32, name, 1024, 16_384)
    # Without the instructions, bfloat16 is emulated and several times slower than float32.
    native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    name = f"CPU × {torch.get_num_threads()}" if device.type == "cpu" else wanted
    return Hardware(device, torch.bfloat16 if native else torch.float32, name, 96, 640)


def out_of_memory(error: BaseException) -> bool:
    # The CPU's allocator raises a plain RuntimeError.
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or any(
        words in str(error) for words in ("can't allocate memory", "out of memory")
    )


def halving(work: Callable[[int], R], size: int) -> tuple[R, int]:
    """`work(size)`, tried again at half the size while memory runs out; and the size that fit."""
    while True:
        try:
            return work(size), size
        except (RuntimeError, MemoryError) as error:
            if not out_of_memory(error):
                raise
            if size == 1:
                raise InputError(
                    f"Out of memory on {hardware().name}, even one text at a time. "
                    "Choose a smaller model or shorter texts."
                ) from error
        # Only here, past the handler, has the traceback let go of the failed attempt's tensors.
        (torch.mps if hardware().device.type == "mps" else torch.cuda).empty_cache()
        size //= 2
        logger.warning("Out of memory: trying batches of %d.", size)


def in_batches(
    items: Sequence[T], work: Callable[[Sequence[T]], R], size: int | None = None
) -> Iterator[R]:
    """`work` on consecutive batches. Out of memory halves the batch, and it stays halved."""
    size = size or hardware().batch_size
    start = 0

    def attempt(count: int) -> R:
        return work(items[start : start + count])

    while start < len(items):
        result, size = halving(attempt, min(size, len(items) - start))
        start += size
        yield result
