"""Keeping the threads and workers of one machine from doing the same work on a collection twice."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

from django.conf import settings
from filelock import FileLock, Timeout

# Called a few times a second while work goes on. It stops that work by raising.
Pulse = Callable[[], None]
PULSE_SECONDS = 0.25


@contextmanager
def turn_at(work: tuple[str, UUID], pulse: Pulse) -> Iterator[None]:
    turn = FileLock(settings.HOME / "turns" / "{}-{}.lock".format(*work))
    while not turn.is_locked:
        pulse()
        with suppress(Timeout):
            turn.acquire(timeout=PULSE_SECONDS)
    try:
        yield
    finally:
        turn.release()
