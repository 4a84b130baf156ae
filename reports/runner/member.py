"""A worker process's side of the link to its server. `crew` is the other end."""

import asyncio
import itertools
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from multiprocessing.connection import Connection
from typing import Any

from django.db import connection
from django.dispatch import Signal
from uvicorn.loops.auto import auto_loop_factory

from agents.commons import Limit, keep_limits_with
from reports.database.preparing import prepare
from reports.runner.dispatcher import this_worker
from reports.runner.heartbeat import BEATS_PER_TIMEOUT
from reports.runner.link import RELAYED, Link
from reports.runner.service import working
from reports.signals import work_arrived


def run(pipe: Connection) -> None:
    prepare()
    connection.close()
    # Not closed: the process ends here, and its threads with it.
    asyncio.Runner(loop_factory=auto_loop_factory()).run(Member().work(pipe))


class Member:
    def __init__(self) -> None:
        self._must_stop, self._tickets = asyncio.Event(), itertools.count()
        self._entering: dict[int, asyncio.Future[Any]] = {}
        self._unanswered = 0

    async def work(self, pipe: Connection) -> None:
        # A server that was killed takes its workers with it, so that a new one finds them gone.
        self._link = Link(pipe, self, on_close=lambda: os._exit(1))
        keep_limits_with(self._held_by_server)
        for signal in RELAYED:
            signal.connect(self._relay)
        this_worker.heartbeat.check_in = self._check_in
        async with working():
            self._link.tell("ready")
            await self._must_stop.wait()

    def on_work(self) -> None:
        work_arrived.set()

    def on_stop(self) -> None:
        self._must_stop.set()

    def on_pong(self, siblings: set[str]) -> None:
        self._unanswered, this_worker.heartbeat.siblings = 0, siblings

    def on_entered(self, ticket: int, value: Any) -> None:
        if (entering := self._entering.get(ticket)) and not entering.done():
            entering.set_result(value)

    def _check_in(self) -> bool:
        """No call gets its turn while the server stalls, so the runs had better go elsewhere."""
        self._link.tell("ping", this_worker.id)
        self._unanswered += 1
        return self._unanswered <= BEATS_PER_TIMEOUT // 2

    def _relay(self, signal: Signal, sender: Any, **arguments: Any) -> None:
        self._link.tell("signal", RELAYED.index(signal), arguments)

    @asynccontextmanager
    async def _held_by_server(self, limit: Limit, *args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        ticket = next(self._tickets)
        self._entering[ticket] = entering = asyncio.get_running_loop().create_future()
        self._link.tell("enter", ticket, limit, args, kwargs)
        try:
            yield await entering
        finally:
            del self._entering[ticket]
            self._link.tell("leave", ticket)
