"""Concurrency caps that take turns among users, so that one's backlog starves no other."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from weakref import WeakKeyDictionary, WeakValueDictionary

from agents.commons import common


class FairQueue:
    """A semaphore that serves its waiting owners in rotation, and each owner in order."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.busy = 0
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    @asynccontextmanager
    async def slot(self, owner: str) -> AsyncIterator[None]:
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(owner, deque()).append(turn)
        self._admit()
        try:
            await turn
            yield
        finally:
            if not turn.cancelled():
                self.busy -= 1
                self._admit()

    def _admit(self) -> None:
        while self._waiting and self.busy < self.size:
            owner = next(iter(self._waiting))
            turns = self._waiting.pop(owner)
            turn = turns.popleft()
            if turns:
                self._waiting[owner] = turns
            if not turn.cancelled():
                self.busy += 1
                turn.set_result(None)


# A queue lives only while somebody holds or awaits one of its slots.
_queues: WeakKeyDictionary[asyncio.AbstractEventLoop, WeakValueDictionary[str, FairQueue]] = (
    WeakKeyDictionary()
)
_next_turns: dict[str, float] = {}


@dataclass(frozen=True)
class NamedQueue:
    name: str
    size: int

    @property
    def here(self) -> FairQueue:
        queues = _queues.setdefault(asyncio.get_running_loop(), WeakValueDictionary())
        queue = queues.setdefault(self.name, FairQueue(self.size))
        queue.size = self.size
        return queue

    @common
    async def slot(self, owner: str) -> AsyncIterator[None]:
        async with self.here.slot(owner):
            yield


def fair_queue(name: str, size: int) -> NamedQueue:
    """The queue of that name, shared by all runs of this server."""
    return NamedQueue(name, size)


@common
async def spaced(name: str, seconds: float) -> AsyncIterator[None]:
    """Let those who give this name in one after another, this many seconds apart."""
    now = time.monotonic()
    for passed in [other for other, at in _next_turns.items() if at <= now]:
        del _next_turns[passed]
    due = _next_turns.get(name, now)
    _next_turns[name] = due + seconds
    await asyncio.sleep(due - now)
    yield
