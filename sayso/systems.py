"""The operating systems that a site and its commands run on."""

import sys

from analysis.errors import InputError


def require_supported_system() -> None:
    """Locks, signals and whole-file saves all rely on POSIX, so stop before any is tried."""
    if sys.platform == "win32":
        raise InputError(
            "On Windows, Sayso runs under WSL. Run `wsl --install`, and install Sayso there."
        )
