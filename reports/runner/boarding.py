"""Where a server's worker process begins. Django may not be set up yet."""

import logging
import os
import signal
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import django
from django.apps import apps
from django.conf import settings

from agents.errors import FootnoteError

logger = logging.getLogger(__name__)


def main(pipe: Connection, inherited: Iterable[Any]) -> None:
    # Ctrl-C and service managers signal the whole group. The server says when to stop.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    for handle in inherited:
        handle.close()
    code = 1
    try:
        if not apps.ready:
            django.setup()
        from reports.runner import member

        with suppress(EOFError, ConnectionResetError):
            settings.PUBLIC_URL = pipe.recv()
            member.run(pipe)
            code = 0
    except Exception as error:
        logger.error("A worker failed: %s", error, exc_info=not isinstance(error, FootnoteError))
    finally:
        # Runs survive an abrupt end, so no thread that hangs is waited for.
        os._exit(code)
