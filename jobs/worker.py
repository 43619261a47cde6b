"""A Celery worker for one queue.

It runs jobs in its own process and never forks, so CUDA works and a model stays loaded from one
job to the next. For more throughput, run more of them.
"""

import os
import socket
import warnings

from celery import signals
from celery.exceptions import SecurityWarning
from django.db import close_old_connections

from jobs import broker
from jobs.runner import Runner


def work(queue: str) -> int:
    """Serves the queue until SIGTERM or SIGINT, and returns the exit status."""
    if os.name == "posix":
        os.nice(10)  # On a shared machine, people who are waiting for the site come first.
    app = broker.celery_app()
    runner = Runner(queue)

    def run(pk: int) -> None:
        close_old_connections()
        runner.run(pk)

    app.task(run, name=broker.TASK)
    signals.worker_shutting_down.connect(lambda **_: runner.close(), weak=False)
    # A receiver, even an idle one, keeps Celery from replacing the site's logging.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    # Its advice to root is an option that `sayso worker` does not have.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    worker = app.Worker(
        hostname=f"{queue}.{os.getpid()}@{socket.gethostname()}",
        queues=[queue],
        pool_cls="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    with runner.present():
        worker.start()
    return int(worker.exitcode or 0)
