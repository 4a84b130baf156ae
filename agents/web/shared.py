"""What concurrent runs share: one object per event loop, and one result per piece of work."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from contextvars import Context
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar


class Closable(Protocol):
    async def aclose(self) -> None: ...


T = TypeVar("T")
C = TypeVar("C", bound=Closable)
Held = dict[Hashable, Any]

_loops: dict[asyncio.AbstractEventLoop, tuple[Held, asyncio.Task[None]]] = {}


def for_this_loop(make: Callable[..., C], **arguments: Hashable) -> C:
    """The running loop's one result of this call of `make`, which is closed when the loop ends.

    Connections and tasks cannot change loops.
    """
    loop = asyncio.get_running_loop()
    if loop not in _loops:
        fresh: Held = {}
        # In a context of its own, the task does not keep its first caller's run in memory.
        closer = loop.create_task(_close_once_cancelled(fresh), context=Context())
        closer.add_done_callback(lambda _: _loops.pop(loop))
        _loops[loop] = fresh, closer
    held, _ = _loops[loop]
    if (key := (make, *arguments.items())) not in held:
        held[key] = make(**arguments)
    made: C = held[key]
    return made


async def _close_once_cancelled(held: Held) -> None:
    try:
        await asyncio.Event().wait()
    finally:
        for made in list(held.values()):
            await made.aclose()


@dataclass
class _Flight(Generic[T]):
    task: asyncio.Task[T]
    waiters: int = 0


class Memo(Generic[T]):
    """Does each piece of work once for all who ask, and keeps its result for a while.

    Failures are not kept. Work is cancelled only when everyone who waits for it has been.
    """

    def __init__(self, seconds: float, capacity: int, weigh: Callable[[T], int] = lambda _: 1):
        self.seconds, self.capacity, self.weigh = seconds, capacity, weigh
        self._flights: dict[Hashable, _Flight[T]] = {}
        self._kept: OrderedDict[Hashable, tuple[float, int, T]] = OrderedDict()
        self._weight = 0

    async def get(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        self._trim()
        if key in self._kept:
            return self._kept[key][2]
        if key not in self._flights:
            self._flights[key] = _Flight(asyncio.create_task(work()))
            self._flights[key].task.add_done_callback(lambda task: self._land(key, task))
        flight = self._flights[key]
        flight.waiters += 1
        try:
            return await asyncio.shield(flight.task)
        finally:
            flight.waiters -= 1
            if not flight.waiters and flight.task.cancel():
                # Whoever asks next must start afresh, not join work that is being cancelled.
                del self._flights[key]

    def _land(self, key: Hashable, task: asyncio.Task[T]) -> None:
        failed = task.cancelled() or task.exception() is not None
        if key not in self._flights or self._flights[key].task is not task:
            return
        del self._flights[key]
        if not failed and (weight := self.weigh(task.result())) <= self.capacity:
            self._kept[key] = (time.monotonic() + self.seconds, weight, task.result())
            self._weight += weight
            self._trim()

    def _trim(self) -> None:
        while self._kept:
            expires, weight, _ = next(iter(self._kept.values()))
            if expires > time.monotonic() and self._weight <= self.capacity:
                return
            self._kept.popitem(last=False)
            self._weight -= weight
