"""Keeping the threads of one process from doing the same work on a collection twice."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

# Called a few times a second while work goes on. It stops that work by raising.
Pulse = Callable[[], None]
PULSE_SECONDS = 0.25

_turns: WeakValueDictionary[Hashable, threading.Semaphore] = WeakValueDictionary()
_finding = threading.Lock()


@contextmanager
def turn_at(work: Hashable, pulse: Pulse) -> Iterator[None]:
    with _finding:
        turn = _turns.setdefault(work, threading.Semaphore())
    pulse()
    while not turn.acquire(timeout=PULSE_SECONDS):
        pulse()
    try:
        yield
    finally:
        turn.release()
