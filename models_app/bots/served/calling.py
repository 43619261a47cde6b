"""Calls to a bot that runs elsewhere: several at a time, and patient with an outage."""

import random
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import TypeVar

from analysis.errors import InputError
from models_app.bots.served.failures import LONGEST_WAIT, RequestFailed

T = TypeVar("T")
R = TypeVar("R")

FIRST_WAIT, LONGEST_BACKOFF = 0.5, 30.0
# A server that is busy, or has worked, gets about three minutes. One that never has gets few.
TRIES_WHEN_BUSY, TRIES_WHEN_BROKEN = 12, 4
HAND_OVER_SECONDS = 0.1


class _Batch(threading.local):
    """What the threads of one `each` share."""

    stopped = threading.Event()
    greet: Callable[[], object] | None = None
    once = False


class Caller:
    def __init__(self, concurrency: int) -> None:
        self.has_answered = False
        self._width = self._concurrency = concurrency
        self._in_flight = 0
        self._room = threading.Condition()
        self._batch = _Batch()
        self._greeting = threading.Lock()
        # When the latest call that succeeded was made, and the latest greeting.
        self._worked_at = self._greeted_at = 0.0

    def call(self, send: Callable[[], R]) -> R:
        """Tries until waiting cannot help. Then the error says if this call alone is to blame."""
        tries, others_work = 0, False
        while True:
            width = self._width
            try:
                with self._turn():
                    began = time.monotonic()
                    result = send()
                self.has_answered, self._worked_at = True, max(self._worked_at, began)
                return result
            except RequestFailed as raised:
                error, failure, failed_at = raised, raised.failure, time.monotonic()
            if failure.crowded and (width > 1 or self._width > 1):
                self._width = min(self._width, max(width // 2, 1))
                continue
            tries += TRIES_WHEN_BROKEN if failure.overtime else 1
            error.own_fault = others_work and not failure.busy
            if error.own_fault or self._batch.once or not failure.may_pass:
                break
            backoff = min(FIRST_WAIT * 2 ** (tries - 1), LONGEST_BACKOFF) * random.uniform(0.75, 1)
            seconds = backoff if failure.wait is None else failure.wait
            suspect = tries >= TRIES_WHEN_BROKEN and not failure.busy
            if suspect and not (self.has_answered or (failure.reached and self.works(failed_at))):
                break
            if tries >= TRIES_WHEN_BUSY or seconds > LONGEST_WAIT:
                break
            if self._batch.stopped.wait(seconds):
                break
            others_work = suspect and self.works(failed_at)
        raise error

    def works(self, since: float, *, patiently: bool = False) -> bool:
        """Whether a call made after that moment has succeeded.

        This tells one bad question from a bad server. If no other call shows it, a greeting does.
        """
        batch = self._batch
        if (greet := batch.greet) and not batch.stopped.is_set():
            with self._greeting:
                if max(self._worked_at, self._greeted_at) < since:
                    self._greeted_at, batch.greet = time.monotonic(), None
                    with suppress(InputError), nullcontext() if patiently else self.once():
                        greet()
                    batch.greet = greet
        return self._worked_at >= since

    @contextmanager
    def once(self) -> Iterator[None]:
        """Within this, the thread's calls are not tried again."""
        self._batch.once = True
        try:
            yield
        finally:
            self._batch.once = False

    def each(
        self, work: Callable[[T], R], inputs: Sequence[T], greet: Callable[[], object] | None = None
    ) -> Generator[list[tuple[int, R]], None, None]:
        """Results with their indexes as they come. Close it to stop the calls.

        After an error nothing new is sent. What was already asked for, and so paid for, is
        handed over before the error is raised.
        """
        stopped, waiting = threading.Event(), deque(enumerate(inputs))
        results: deque[tuple[int, R]] = deque()
        errors: list[BaseException] = []

        # Each thread takes its next input itself, so none idles while the results are stored.
        def serve() -> None:
            self._batch.stopped, self._batch.greet = stopped, greet
            while not stopped.is_set():
                try:
                    at, given = waiting.popleft()
                except IndexError:
                    return
                try:
                    results.append((at, work(given)))
                except BaseException as error:
                    errors.append(error)
                    stopped.set()

        threads = [threading.Thread(target=serve, daemon=True) for _ in inputs[: self._concurrency]]
        try:
            for thread in threads:
                thread.start()
            while threads:
                threads[0].join(HAND_OVER_SECONDS)
                threads = [thread for thread in threads if thread.is_alive()]
                yield [results.popleft() for _ in range(len(results))]
            if errors:
                raise errors[0]
        finally:
            stopped.set()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._room:
            self._room.wait_for(lambda: self._in_flight < self._width)
            self._in_flight += 1
        try:
            yield
        finally:
            with self._room:
                self._in_flight -= 1
                self._room.notify()
