"""Serving all sockets of a process from two threads and two database connections.

Announcements only say where to look. What is sent comes from the database, and a slow poll
finds whatever was never announced.
"""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar
from uuid import UUID

from django.db import connections

from reports.accounts.credentials import Credential
from reports.live.announcements import Announcements, Listener
from reports.live.credentials import clearance_of
from reports.live.reading import News, encode, read_news
from reports.live.watchers import GONE, LOGGED_OUT, Watcher

T = TypeVar("T")
logger = logging.getLogger(__name__)

POLL_SECONDS, RECHECK_SECONDS = 1.0, 5.0
# Pauses that let announcements gather, so that a burst costs one read.
READ_PAUSE, CHECK_PAUSE, DRAFT_PAUSE = 0.04, 0.1, 0.25
# Streamed text that trails a part's `section` event must not replace the finished text.
QUIET_AFTER_SECTION = 1.0
REPORTS_AT_ONCE = 100


class DatabaseThread:
    """A thread with its own connection, so that sockets never queue behind pages or runs."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)

    async def call(self, function: Callable[..., T], *args: Any) -> T:
        def guarded() -> T:
            try:
                return function(*args)
            except Exception:
                connections.close_all()
                raise

        return await asyncio.get_running_loop().run_in_executor(self._thread, guarded)

    def rest(self) -> None:
        self._thread.submit(connections.close_all)


class Hub:
    """Works only while it has watchers. Its methods belong to the sockets' event loop."""

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self._watchers: dict[UUID | None, set[Watcher]] = {}
        self._listener = Listener(self.hear, wanted=self._watchers)
        self._reader, self._checker = DatabaseThread("live-events"), DatabaseThread("live-access")
        self._tasks: list[asyncio.Task[None]] = []
        self._unread: set[UUID] = set()
        self._drafts: dict[tuple[UUID, int], tuple[str, str]] = {}
        self._finished_at: dict[tuple[UUID, int], float] = {}
        self._must_read, self._must_check = asyncio.Event(), asyncio.Event()
        self._polled_at = 0.0

    async def admit(self, credential: Credential, report_id: UUID | None) -> Watcher | None:
        """A watcher for this report or the inbox, if the credential allows one."""
        clearance = await self._checker.call(clearance_of, credential, [report_id])
        if not self._watchers:
            self._checker.rest()
        if not clearance or (report_id and report_id not in clearance.reports):
            return None
        sees_working = bool(report_id and clearance.reports[report_id])
        return Watcher(credential, clearance.user_id, report_id, sees_working)

    def join(self, watcher: Watcher) -> None:
        if not self._watchers:
            self._listener.connect()
            self._tasks = [
                asyncio.create_task(_repeat(self._read, self._must_read, READ_PAUSE)),
                asyncio.create_task(_repeat(self._check, self._must_check, CHECK_PAUSE)),
                asyncio.create_task(self._stream_drafts()),
            ]
        self._watchers.setdefault(watcher.report_id, set()).add(watcher)
        if watcher.report_id:
            watcher.checked_at = time.monotonic()
            self.wake(watcher.report_id)
        else:
            self._must_check.set()

    def leave(self, watcher: Watcher) -> None:
        self._watchers[watcher.report_id].remove(watcher)
        if not self._watchers[watcher.report_id]:
            del self._watchers[watcher.report_id]
        if not self._watchers:
            self._listener.disconnect()
            for task in self._tasks:
                task.cancel()
            self._reader.rest()
            self._checker.rest()

    def wake(self, report_id: UUID | None) -> None:
        if report_id and report_id in self._watchers:
            self._unread.add(report_id)
            self._must_read.set()

    def hear(self, heard: Announcements) -> None:
        if heard.users:
            self._doubt(w for w in self._everyone() if w.user_id in heard.users)
        if heard.inbox and None in self._watchers:
            for watcher in self._watchers[None]:
                watcher.checked_at = 0
            self._must_check.set()
        for report_id in heard.reports:
            self.wake(report_id)
        self._drafts |= {
            key: part for key, part in heard.drafts.items() if key[0] in self._watchers
        }

    def _everyone(self) -> list[Watcher]:
        return [watcher for watchers in self._watchers.values() for watcher in watchers]

    def _ready(self, report_id: UUID) -> list[Watcher]:
        return [watcher for watcher in self._watchers.get(report_id, ()) if watcher.is_ready]

    def _doubt(self, watchers: Iterable[Watcher]) -> None:
        """Hold these back until their access has been checked again."""
        for watcher in watchers:
            watcher.doubts += 1
            self._must_check.set()

    async def _read(self) -> None:
        if time.monotonic() - self._polled_at >= POLL_SECONDS:
            self._polled_at = time.monotonic()
            self._unread.update(filter(None, self._watchers))
        unread, self._unread = list(self._unread), set()
        for start in range(0, len(unread), REPORTS_AT_ONCE):
            cursors = {
                report_id: min(watcher.cursor for watcher in ready)
                for report_id in unread[start : start + REPORTS_AT_ONCE]
                if (ready := self._ready(report_id))
            }
            news = await self._reader.call(read_news, cursors) if cursors else {}
            for report_id in cursors:
                self._deliver(report_id, news.get(report_id))

    def _deliver(self, report_id: UUID, news: News | None) -> None:
        for watcher in self._ready(report_id):
            if news is None:
                watcher.close(GONE)
            elif watcher.user_id != news.owner_id and watcher.history_id != news.history_id:
                watcher.history_id = news.history_id
                self._doubt([watcher])
            elif not watcher.take(news):
                self.wake(report_id)
        for part in news.finished_parts if news else ():
            self._finished_at[report_id, part] = time.monotonic()

    async def _check(self) -> None:
        due, grouped = time.monotonic() - RECHECK_SECONDS, defaultdict(list)
        for watcher in self._everyone():
            grouped[watcher.credential].append(watcher)
        urgent, routine = [], []
        for watchers in grouped.values():
            if any(watcher.doubts or not watcher.checked_at for watcher in watchers):
                urgent.append(watchers)
            elif any(watcher.checked_at < due for watcher in watchers):
                routine.append(watchers)
        for watchers in urgent + routine[:10]:
            await self._recheck(watchers)
        if routine[10:]:
            self._must_check.set()

    async def _recheck(self, watchers: list[Watcher]) -> None:
        # A doubt or a change that comes during the read stands, and is checked in the next round.
        doubts = [watcher.doubts for watcher in watchers]
        for watcher in watchers:
            watcher.checked_at = time.monotonic()
        watched = {watcher.report_id for watcher in watchers}
        clearance = await self._checker.call(clearance_of, watchers[0].credential, watched)
        for watcher, settled in zip(watchers, doubts, strict=True):
            watcher.doubts -= settled
            if clearance is None:
                watcher.close(LOGGED_OUT)
            elif watcher.report_id is None:
                if watcher.is_ready:
                    watcher.send_state(encode("inbox", count=clearance.waiting))
            elif watcher.report_id not in clearance.reports:
                watcher.close(GONE)
            else:
                watcher.sees_working = clearance.reports[watcher.report_id]
                if settled:
                    self.wake(watcher.report_id)

    async def _stream_drafts(self) -> None:
        while True:
            await asyncio.sleep(DRAFT_PAUSE)
            since = time.monotonic() - QUIET_AFTER_SECTION
            self._finished_at = {key: at for key, at in self._finished_at.items() if at > since}
            drafts, self._drafts = self._drafts, {}
            for (report_id, part), (heading, text) in drafts.items():
                if (report_id, part) in self._finished_at:
                    continue
                message = encode("draft", part=part, heading=heading, text=text)
                for watcher in self._ready(report_id):
                    if watcher.is_live and watcher.sees_working:
                        watcher.send(message)


async def _repeat(job: Callable[[], Awaitable[None]], wanted: asyncio.Event, pause: float) -> None:
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(POLL_SECONDS):
                await wanted.wait()
        wanted.clear()
        try:
            await job()
        except Exception:
            logger.exception("Live progress could not be read, and will be tried again.")
            await asyncio.sleep(POLL_SECONDS)
        await asyncio.sleep(pause)


_current: Hub | None = None


def current_hub() -> Hub:
    global _current
    if _current is None or _current.loop is not asyncio.get_running_loop():
        _current = Hub()
    return _current
