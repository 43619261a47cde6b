"""Child processes that run beside the process that started them, and no longer than it."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

log = logging.getLogger(__name__)
GRACE_SECONDS = 8


@contextmanager
def job_workers(queues: Sequence[str]) -> Iterator[None]:
    """Runs a worker for each queue, so that a long model job never holds up a report."""
    leaving = threading.Event()
    keepers = [threading.Thread(target=_keep, args=[queue, leaving]) for queue in queues]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        leaving.set()
        for keeper in keepers:
            keeper.join()


def _keep(queue: str, leaving: threading.Event) -> None:
    command = [sys.executable, "-P", "-m", "sayso", "worker", "--queues", queue, "--supervised"]
    while not leaving.is_set():
        # Celery prints only its goodbyes to standard output.
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        while child.poll() is None and not leaving.wait(0.2):
            pass
        child.terminate()
        try:
            child.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
        if not leaving.wait(2):
            log.warning("The %s worker exited with %d. Restarting it.", queue, child.returncode)


def exit_with_parent() -> None:
    """Shuts this process down if its parent is killed outright, so that none is left behind."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, name="parent", daemon=True).start()


def load_site(module: str) -> Any:
    """The first thing that a web process runs."""
    exit_with_parent()
    return import_module(module).application
