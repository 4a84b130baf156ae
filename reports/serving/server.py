"""The web server behind `footnote start`."""

import errno
import logging
import os
import socket
import threading
from collections.abc import Callable

import uvicorn

from agents.errors import ConfigError

logger = logging.getLogger(__name__)

STOP_SECONDS = 15


def listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that a second server stops before it touches any run."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not 0 <= port <= 65535:
        raise ConfigError(f"There is no port {port}. Give --port a number up to 65535.")
    try:
        # Until `serve` is ready, visitors wait in the backlog.
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ConfigError(
                f"Port {port} is already in use, perhaps by another Footnote. "
                "Stop that program, or choose another port with --port."
            ) from None
        raise ConfigError(
            f"Footnote cannot listen on {host}, port {port}: {error.strerror}. "
            "Check --host and --port."
        ) from None


def address_of(host: str, port: int) -> str:
    """Where a browser on this machine finds the server."""
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class WebServer(uvicorn.Server):
    def __init__(self, on_ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            "reports.asgi:application",
            lifespan="on",
            log_config=None,
            # Addresses hold invitation and reset secrets.
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=3,
            # Browsers send nothing on the sockets.
            ws_max_size=65_536,
            # Messages are short, and a compressor for each socket costs more than it saves.
            ws_per_message_deflate=False,
        )
        super().__init__(config)
        self.on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Runs survive an abrupt end, so a stop need not wait for work that hangs.
        deadline = threading.Timer(STOP_SECONDS, _leave)
        deadline.daemon = True
        deadline.start()
        await super().shutdown(sockets)


def _leave() -> None:
    logger.warning("Background work did not stop in %d s. Leaving it behind.", STOP_SECONDS)
    os._exit(0)
