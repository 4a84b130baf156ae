"""Waiting for a source's turn, for as long as that is worth it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from agents.errors import ServiceError
from agents.journal.steps import fingerprint
from agents.kit.contracts import Source
from agents.web.pace import Paces, Wait, parse_limits
from agents.web.queues import fair_queue
from agents.web.services import metered

# A search's later requests use up its time limit, so they wait only this long.
LATER_PATIENCE = 2


class Skipped(ServiceError):
    """A request was not sent, since its turn would have come too late."""


class Pacer:
    """Keeps one search inside its source's limits. `on_wait` hears of each wait beforehand."""

    def __init__(
        self,
        source: Source,
        paces: Paces,
        owner: str = "",
        on_wait: Callable[[Wait], None] = lambda _: None,
    ) -> None:
        self._source, self._paces, self._owner, self._on_wait = source, paces, owner, on_wait
        self._setting = f"FOOTNOTE_{source.name.upper()}_LIMIT"
        chosen = source.config.get(self._setting)
        self._limits = parse_limits(chosen, self._setting) if chosen else source.request_limits
        # Another key or address has limits of its own, and lifts a pause.
        account = [source.address(""), *(source.config.get(s.name) for s in source.settings)]
        self._service = f"{source.name[:40]} {fingerprint(account)[:8]}"
        self._is_counted = False

    @asynccontextmanager
    async def turn(self, patience: float) -> AsyncIterator[None]:
        """Wait for the turn of one attempt, and count the requests that it makes."""
        source = self._source
        slot = fair_queue(f"source {source.name}", source.concurrency).slot(self._owner)
        async with AsyncExitStack() as stack:
            if source.interval or self._limits:
                await self._wait_in_line(stack.enter_async_context(slot), patience)
            else:
                await stack.enter_async_context(slot)
                await self._take(0, patience)
            self._is_counted = True
            try:
                with metered(self):
                    yield
            except ServiceError as error:
                await self.heed(error)
                raise

    async def count(self) -> None:
        if self._is_counted:
            self._is_counted = False
        else:
            await self._take(0, LATER_PATIENCE)

    async def heed(self, error: ServiceError) -> None:
        """A wait that the service names holds for the whole site."""
        if error.retry_after:
            reason = self._source.config.redact(str(error))
            await self._paces.pause(self._service, error.retry_after, reason)

    async def _wait_in_line(self, slot: Awaitable[None], patience: float) -> None:
        clock = asyncio.get_running_loop().time
        deadline = clock() + patience
        async with AsyncExitStack() as line:
            try:
                async with asyncio.timeout_at(deadline):
                    await slot
                    # Only the first in line asks the database.
                    first = fair_queue(f"turn {self._service}", 1).slot(self._owner)
                    await line.enter_async_context(first)
            except TimeoutError:
                raise self._skipped(Wait(patience)) from None
            # Not under the deadline: a turn that is cancelled while it is counted would be lost.
            await self._take(self._source.interval, deadline - clock())

    async def _take(self, interval: float, patience: float) -> None:
        while wait := await self._paces.take_turn(self._service, interval, self._limits):
            if (patience := patience - wait.seconds) < 0:
                raise self._skipped(wait)
            self._on_wait(wait)
            await asyncio.sleep(wait.seconds)

    def _skipped(self, wait: Wait) -> Skipped:
        if wait.pause_reason:
            return Skipped(f"It is left alone for another {wait}. {wait.pause_reason}")
        if wait.limit:
            unset = [s for s in self._source.settings if not self._source.config.get(s.name)]
            ways = [f"Set {setting.name}. {setting.help}" for setting in unset[:1]]
            advice = ways[0] if ways else f"If it allows more, say so in {self._setting}."
            problem = f"This site has reached its limit of requests, {wait.limit}"
            return Skipped(f"{problem}, and the next is allowed in {wait}. {advice}")
        return Skipped("Too many searches were waiting for it.")
