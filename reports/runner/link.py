"""The pipe between a server and one of its worker processes."""

import asyncio
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from reports import signals

# What a worker's runs tell the sockets. The server sends each again, as if the runs were its own.
RELAYED = (signals.progressed, signals.drafting, signals.inbox_changed, signals.access_changed)

Message = tuple[Any, ...]


class Link:
    """Carries calls to the other end's `on_...` methods, in order and without ever blocking.

    It uses threads, since no event loop can watch a pipe on every system.
    """

    def __init__(self, pipe: Connection, listener: object, on_close: Callable[[], None]) -> None:
        self._pipe, self._listener, self._on_close = pipe, listener, on_close
        self._loop = asyncio.get_running_loop()
        self._unsent: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._sender = threading.Thread(target=self._send, name="link-out", daemon=True)
        self._sender.start()
        threading.Thread(target=self._receive, name="link-in", daemon=True).start()

    def tell(self, what: str, *args: Any) -> None:
        """Any thread may call this."""
        self._unsent.put((what, *args))

    def _send(self) -> None:
        with suppress(OSError):
            while True:
                batch = [self._unsent.get()]
                batch += [self._unsent.get() for _ in range(self._unsent.qsize())]
                if None in batch:
                    return
                self._pipe.send(batch)

    def _receive(self) -> None:
        # The pipe closes when the other process ends, however it ends.
        with suppress(EOFError, OSError, RuntimeError):
            while True:
                self._loop.call_soon_threadsafe(self._hear, self._pipe.recv())
        self._on_close()
        self._unsent.put(None)
        self._sender.join()
        self._pipe.close()

    def _hear(self, batch: list[Message]) -> None:
        for what, *args in batch:
            getattr(self._listener, f"on_{what}")(*args)
