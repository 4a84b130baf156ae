"""Carrying announcements between processes, over the channel layer.

Each process has one channel, however many sockets it serves. What cannot be sent is dropped:
the hubs' poll finds it in the database.
"""

import asyncio
import logging
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from channels.layers import InMemoryChannelLayer, get_channel_layer

from agents.concurrency import stop
from reports.live.announcements import Announcements, Listener
from reports.live.hub import current_hub

logger = logging.getLogger(__name__)

GROUP = "footnote.live"
PATIENCE, RETRY_SECONDS, SEND_PAUSE = 2.0, 1.0, 0.05
# A Redis that restarts forgets its groups without a word.
REJOIN_SECONDS = 3.0


@asynccontextmanager
async def relaying() -> AsyncIterator[None]:
    layer = get_channel_layer()
    if layer is None or isinstance(layer, InMemoryChannelLayer):
        # On a single server the hub hears the signals itself, its workers' included.
        yield
        return
    relay = Relay(layer, await layer.new_channel())
    listener = Listener(relay.queue)
    listener.connect()
    tasks = [asyncio.create_task(job) for job in (relay.send(), relay.receive(), relay.stay())]
    try:
        yield
    finally:
        listener.disconnect()
        await stop(tasks)
        async with relay.trying():
            await layer.group_discard(GROUP, relay.channel)


class Relay:
    def __init__(self, layer: Any, channel: str) -> None:
        self.layer, self.channel = layer, channel
        self._sender = uuid.uuid4().hex
        self._unsent, self._has_unsent = Announcements(), asyncio.Event()
        self._is_away = False

    def queue(self, news: Announcements) -> None:
        self._unsent.merge(news)
        self._has_unsent.set()

    async def send(self) -> None:
        while await self._has_unsent.wait():
            self._has_unsent.clear()
            message, self._unsent = self._unsent.as_message(), Announcements()
            async with self.trying():
                await self.layer.group_send(
                    GROUP, {"type": "announcements", "sender": self._sender, **message}
                )
            await asyncio.sleep(RETRY_SECONDS if self._is_away else SEND_PAUSE)

    async def receive(self) -> None:
        while True:
            try:
                message = await self.layer.receive(self.channel)
                if message["sender"] != self._sender:
                    current_hub().hear(Announcements.from_message(message))
            except Exception as error:
                self._note_absence(error)
                await asyncio.sleep(RETRY_SECONDS)

    async def stay(self) -> None:
        while True:
            async with self.trying():
                await self.layer.group_add(GROUP, self.channel)
            await asyncio.sleep(RETRY_SECONDS if self._is_away else REJOIN_SECONDS)

    @asynccontextmanager
    async def trying(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(PATIENCE):
                yield
        except Exception as error:
            self._note_absence(error)
        else:
            if self._is_away:
                logger.warning("Redis is back.")
            self._is_away = False

    def _note_absence(self, error: Exception) -> None:
        if not self._is_away:
            logger.warning(
                "Redis does not answer (%s). Runs go on and pages poll until it does. "
                "Check REDIS_URL.",
                str(error) or type(error).__name__,
            )
        self._is_away = True
