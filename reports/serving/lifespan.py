"""Starting and stopping the background work along with the web server."""

import traceback
from typing import Any

from asgiref.sync import sync_to_async
from django.db import connection

from agents.errors import FootnoteError
from reports.database.preparing import prepare
from reports.live.relay import relaying
from reports.runner.crew import serving


def _prepare() -> None:
    try:
        prepare()
    finally:
        connection.close()


async def lifespan(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await receive()
    phase = "startup"
    try:
        await sync_to_async(_prepare)()
        async with relaying(), serving():
            await send({"type": "lifespan.startup.complete"})
            phase = "shutdown"
            await receive()
    except Exception as error:
        message = str(error) if isinstance(error, FootnoteError) else traceback.format_exc()
        await send({"type": f"lifespan.{phase}.failed", "message": message})
    else:
        await send({"type": "lifespan.shutdown.complete"})
