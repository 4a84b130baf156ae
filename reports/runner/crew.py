"""A server's worker processes, which carry out its runs on every core.

The server starts them, replaces those that die, hands their news to its sockets, and keeps the
limits that they share. `member` is the other end.
"""

import asyncio
import logging
import multiprocessing
import os
import sys
import threading
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

from django.conf import settings

from agents.commons import Limit
from agents.concurrency import stop, together
from agents.errors import ConfigError, FootnoteError
from agents.text.language import load_identifier
from reports.configuration import environment
from reports.runner import boarding
from reports.runner.heartbeat import BEATS_PER_TIMEOUT, worker_timeout
from reports.runner.link import RELAYED, Link
from reports.signals import work_arrived

logger = logging.getLogger(__name__)

# Each takes about 400 MB with its readers, so a large machine gets more only if asked.
USUAL_MOST, MOST = 4, 64
STOP_SECONDS, LONGEST_PAUSE = 10, 30
# After this many timeouts a silent worker is ended, which frees its runs and its turns.
SILENT_TIMEOUTS = 3


def crew_size() -> int:
    if not (given := environment.value("FOOTNOTE_WORKERS")):
        usable = getattr(os, "sched_getaffinity", None)
        return min(len(usable(0)) if usable else os.cpu_count() or 1, USUAL_MOST)
    if given.isdecimal() and 1 <= int(given) <= MOST:
        return int(given)
    raise ConfigError(
        f"FOOTNOTE_WORKERS is not valid. Give 1 to {MOST} processes, "
        f"or unset it for one to a core, up to {USUAL_MOST}."
    )


class Child:
    """A worker process, as its server sees it. It touches nothing until it is told to `work`."""

    def __init__(self, method: str = "spawn", inherited: Iterable[Any] = ()) -> None:
        context: Any = multiprocessing.get_context(method)
        self.pipe: Connection
        self.pipe, theirs = context.Pipe()
        foreign = [self.pipe, *inherited] if method == "fork" else []
        self.process = context.Process(target=boarding.main, args=(theirs, foreign), name="worker")
        self.process.start()
        theirs.close()
        self.link: Link | None = None
        self.ready, self._gone = asyncio.Event(), asyncio.Event()
        self.problem = ""
        self._silent_beats = 0
        self._holds: dict[int, asyncio.Task[None]] = {}

    @property
    def ending(self) -> str:
        return self.problem or f"Its exit code was {self.process.exitcode}."

    async def work(self) -> None:
        """Return once the process has ended. Cancelling this stops it in good order."""
        loop, pause = asyncio.get_running_loop(), worker_timeout() / BEATS_PER_TIMEOUT

        def note_end() -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self._gone.set)

        with suppress(OSError):
            self.pipe.send(settings.PUBLIC_URL)
        self.link = link = Link(self.pipe, self, note_end)
        try:
            # Counting beats, not seconds, holds nothing against it while the machine sleeps.
            while not await self._ends_within(pause) and self.process.is_alive():
                self._silent_beats += self.ready.is_set()
                if self._silent_beats > SILENT_TIMEOUTS * BEATS_PER_TIMEOUT:
                    self.problem = "It had stopped answering."
                    break
        except asyncio.CancelledError:
            link.tell("stop")
            await self._ends_within(STOP_SECONDS)
            raise
        finally:
            self.process.kill()
            self.process.join()
            _answering.pop(self, None)
            await stop(self._holds.values())

    def on_ready(self) -> None:
        self.ready.set()

    def on_ping(self, worker: str) -> None:
        assert self.link
        self._silent_beats, _answering[self] = 0, worker
        self.link.tell("pong", set(_answering.values()))

    def on_signal(self, number: int, arguments: dict[str, Any]) -> None:
        RELAYED[number].send_robust(Child, **arguments)

    def on_enter(self, ticket: int, limit: Limit, args: Any, kwargs: Any) -> None:
        async def hold() -> None:
            async with limit(*args, **kwargs) as value:
                assert self.link
                self.link.tell("entered", ticket, value)
                await asyncio.Event().wait()

        # What a dead process had asked for may still arrive, and would never be given back.
        if self.process.is_alive():
            self._holds[ticket] = task = asyncio.create_task(hold())
            task.add_done_callback(lambda _: self._holds.pop(ticket))

    def on_leave(self, ticket: int) -> None:
        if task := self._holds.get(ticket):
            task.cancel()

    async def _ends_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._gone.wait()
        return self._gone.is_set()


_forked: list[Child] = []
_answering: dict[Child, str] = {}


@contextmanager
def head_start(*inherited: Any) -> Iterator[None]:
    """On Linux, fork the first workers, which then share the libraries and their data.

    Enter this before any thread or database connection exists. The workers close `inherited`.
    """
    size = crew_size()
    if sys.platform == "linux":
        for module in ("agents.api", "agents.pipeline.graph"):
            import_module(module)
        # Any table or listing among a report's passages needs it.
        load_identifier()
        for _ in range(size):
            _forked.append(Child("fork", [*inherited, *(child.pipe for child in _forked)]))
    try:
        yield
    finally:
        for child in multiprocessing.active_children():
            child.kill()


@asynccontextmanager
async def serving() -> AsyncIterator[None]:
    """Have workers carry out the runs. It is entered once all of them are ready."""
    crew = [_forked.pop() if _forked else Child() for _ in range(crew_size())]
    is_over = threading.Event()
    threading.Thread(target=_wake, args=(crew, is_over), name="waking", daemon=True).start()
    places = [asyncio.create_task(_keep_filled(crew, place)) for place in range(len(crew))]
    ready = asyncio.create_task(together([child.ready.wait() for child in crew]))
    try:
        for ended in (await asyncio.wait([ready, *places], return_when="FIRST_COMPLETED"))[0]:
            ended.result()
        yield
    finally:
        is_over.set()
        work_arrived.set()
        for task in (ready, *places):
            task.cancel()
        await asyncio.gather(ready, *places, return_exceptions=True)


async def _keep_filled(crew: list[Child], place: int) -> None:
    child, pause = crew[place], 0
    await child.work()
    if not child.ready.is_set():
        raise FootnoteError(f"A worker process could not start: see above. {child.ending}")
    while True:
        logger.warning("A worker process has ended, and is being replaced. %s", child.ending)
        # The others see that it has gone, and take its runs.
        work_arrived.set()
        pause = 0 if child.ready.is_set() else min(2 * pause + 1, LONGEST_PAUSE)
        await asyncio.sleep(pause)
        try:
            crew[place] = child = Child()
        except OSError as error:
            child.ready.clear()
            child.problem = f"No process could be started: {error}."
        else:
            await child.work()


def _wake(crew: list[Child], is_over: threading.Event) -> None:
    while work_arrived.wait() and not is_over.is_set():
        work_arrived.clear()
        for child in crew:
            if child.link:
                child.link.tell("work")
