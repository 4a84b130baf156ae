"""Which processes are alive."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection
from django.db.models.functions import Now
from filelock import FileLock, Timeout

from agents.errors import ConfigError
from reports.configuration import environment
from reports.database.threads import borrowed_connection, in_database
from reports.models import Worker

logger = logging.getLogger(__name__)

# On SQLite a beat can wait long for the one write lock, and a death shows in the locks at once.
USUAL_TIMEOUT = 30 if connection.vendor == "sqlite" else 10
SHORTEST_TIMEOUT, LONGEST_TIMEOUT = 2, 3600
BEATS_PER_TIMEOUT = 6
# A plugin that blocks the runs' loop would block the next worker's too, so it is given a while.
BLOCKED_BEATS = 36


def worker_timeout() -> float:
    """Seconds without a heartbeat after which a worker's runs go to another."""
    with suppress(ValueError):
        seconds = float(environment.value("FOOTNOTE_WORKER_TIMEOUT") or USUAL_TIMEOUT)
        if SHORTEST_TIMEOUT <= seconds <= LONGEST_TIMEOUT:
            return seconds
    raise ConfigError(
        f"FOOTNOTE_WORKER_TIMEOUT is not valid. Give {SHORTEST_TIMEOUT} to {LONGEST_TIMEOUT} "
        f"seconds, or unset it for {USUAL_TIMEOUT}."
    )


class Heartbeat:
    """This process's sign of life, and what it can tell of the others'."""

    def __init__(self, worker: str) -> None:
        self._worker, self._timeout = worker, float(USUAL_TIMEOUT)
        self._locks = settings.HOME / "workers"
        # By the wall clock, since the monotonic one stands still while a laptop sleeps.
        self._beat_at, self._back_at = time.time(), 0.0
        self._blocked_beats = 0
        # Its server replaces these if they fall silent, so a late beat is not held against them.
        self.siblings: set[str] = set()
        # A server's worker calls on its server at each beat, and learns whether that still answers.
        self.check_in: Callable[[], bool] = lambda: True

    @asynccontextmanager
    async def beating(self) -> AsyncIterator[None]:
        self._timeout, self._beat_at = worker_timeout(), time.time()
        self._locks.mkdir(exist_ok=True)
        stopping, loop = threading.Event(), asyncio.get_running_loop()
        with FileLock(self._locks / f"{self._worker}.lock"):
            await in_database(self.beat)
            threading.Thread(
                target=self._keep_beating, args=(loop, stopping), name="heartbeat", daemon=True
            ).start()
            try:
                yield
            finally:
                stopping.set()
                with suppress(Error):
                    await in_database(Worker.objects.filter(pk=self._worker).delete)

    def beat(self) -> None:
        # The database's clock is the only one that all machines share.
        if not Worker.objects.filter(pk=self._worker).update(seen_at=Now()):
            Worker.objects.create(pk=self._worker, seen_at=Now())
        if self._has_missed_beats:
            self._back_at = time.time()
        self._beat_at = time.time()

    def live_workers(self) -> set[str]:
        """Those with a recent heartbeat, less any on this machine that are known to have died."""
        recent = Worker.objects.filter(seen_at__gte=Now() - timedelta(seconds=self._timeout))
        live = set(recent.values_list("pk", flat=True))
        # What silenced this process, such as a database that was down, silenced the others too.
        if self._has_missed_beats or time.time() - self._back_at < self._timeout:
            live = set(Worker.objects.values_list("pk", flat=True))
        for path in self._locks.glob("*.lock"):
            live |= self.siblings & {path.stem}
            # The system frees a lock when its process dies, so a restart need not wait.
            with suppress(Timeout, OSError):
                with FileLock(path, blocking=False):
                    live.discard(path.stem)
                    Worker.objects.filter(pk=path.stem).delete()
                path.unlink()
        return live | {self._worker}

    @property
    def _has_missed_beats(self) -> bool:
        return time.time() - self._beat_at > self._timeout * 2 / 3

    def _keep_beating(self, loop: asyncio.AbstractEventLoop, stopping: threading.Event) -> None:
        # A process whose runs cannot move, as when a plugin blocks their loop, falls silent.
        while not stopping.wait(self._timeout / BEATS_PER_TIMEOUT):
            self._blocked_beats += 1
            loop.call_soon_threadsafe(setattr, self, "_blocked_beats", 0)
            if self._blocked_beats > BLOCKED_BEATS or not self.check_in():
                continue
            try:
                with borrowed_connection():
                    self.beat()
            except Error as error:
                logger.warning("The heartbeat could not be stored: %s", error)
