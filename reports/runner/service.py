"""Everything that a worker does."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from dbos import DBOS
from django.db import Error

from agents.errors import FootnoteError
from agents.llm.model import Model
from agents.reading.read import warm_up
from reports.collections.sample import sample_collection
from reports.configuration.current import current_registry
from reports.database.threads import borrowed_connection, in_database
from reports.runner import chores, dispatcher, schedules
from reports.signals import work_arrived

logger = logging.getLogger(__name__)

SWEEP_SECONDS, TIDY_SECONDS = 2, 600


@asynccontextmanager
async def working() -> AsyncIterator[None]:
    """Take runs and chores from the queues, and carry them out on this event loop."""
    stopping = threading.Event()
    sweeper = threading.Thread(target=_keep_sweeping, args=[stopping], name="sweep", daemon=True)
    try:
        async with dispatcher.this_worker.alive():
            dispatcher.launch(stopping)
            await in_database(dispatcher.open_queue)
            await in_database(chores.open_queues)
            await in_database(schedules.open_schedule)
            await in_database(sample_collection)
            warm_up()
            await _prepare_for_runs()
            sweeper.start()
            try:
                yield
            finally:
                stopping.set()
                work_arrived.set()
                await chores.leave_off()
                await asyncio.to_thread(sweeper.join, 5)
    finally:
        # The runs have stopped, but their workflows still have an outcome to record.
        await asyncio.to_thread(DBOS.destroy, workflow_completion_timeout_sec=5)


async def _prepare_for_runs() -> None:
    """Load now what the first report would have to wait for. It will report what fails here."""
    with suppress(FootnoteError, Error):
        config = (await in_database(current_registry)).config
        if config.has_model:
            Model.standalone(config).room(0)


def _keep_sweeping(stopping: threading.Event) -> None:
    tidied = time.monotonic()
    while not stopping.is_set():
        work_arrived.clear()
        try:
            with borrowed_connection():
                dispatcher.sweep()
                chores.sweep(dispatcher.this_worker.heartbeat.live_workers)
                if time.monotonic() - tidied > TIDY_SECONDS:
                    tidied = time.monotonic()
                    dispatcher.tidy()
        except Exception:
            logger.exception("Queued work could not be dispatched. Trying again.")
        work_arrived.wait(SWEEP_SECONDS)
