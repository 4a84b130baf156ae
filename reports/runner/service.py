"""Everything that a serving process does in the background."""

import asyncio
import gc
import logging
import sys
import threading
import time
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress

from dbos import DBOS
from django.db import Error
from uvicorn.loops.auto import auto_loop_factory

from agents.concurrency import stop
from agents.errors import FootnoteError
from agents.llm.model import Model
from agents.reading.read import warm_up
from reports.collections.sample import sample_collection
from reports.configuration.current import current_registry
from reports.notifications import delivery
from reports.runner import dispatcher, indexing
from reports.runner.database import borrowed_connection, in_database
from reports.runner.signals import work_arrived
from reports.workflow.comparisons import judge_ready

logger = logging.getLogger(__name__)

SWEEP_SECONDS, TIDY_SECONDS = 2, 600


@asynccontextmanager
async def serving() -> AsyncIterator[None]:
    """Drive runs on an event loop of their own, so that pages never queue behind them."""
    ready: Future[None] = Future()
    stopping = threading.Event()
    thread = threading.Thread(target=_run_loop, args=(ready, stopping), name="runs", daemon=True)
    thread.start()
    await asyncio.wrap_future(ready)
    # The sockets' loop waits this long each time it needs the interpreter back from the runs.
    sys.setswitchinterval(0.002)
    # What is loaded by now lives for good, and need not be walked by each full collection.
    gc.freeze()
    try:
        yield
    finally:
        stopping.set()
        work_arrived.set()
        await asyncio.to_thread(thread.join, 10)


def _run_loop(ready: "Future[None]", stopping: threading.Event) -> None:
    try:
        with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
            runner.run(_serve(ready, stopping))
    except Exception as error:
        if ready.done():
            raise
        ready.set_exception(error)


async def _serve(ready: "Future[None]", stopping: threading.Event) -> None:
    async with dispatcher.this_worker.alive():
        dispatcher.launch(stopping)
        await in_database(dispatcher.open_queue)
        await in_database(indexing.open_queues)
        await in_database(sample_collection)
        warm_up()
        delivery.start()
        judging = asyncio.create_task(_keep_judging())
        ready.set_result(None)
        await _prepare_for_runs()
        await asyncio.to_thread(_keep_sweeping, stopping)
        indexing.stopping.set()
        await stop([judging])
    delivery.stop()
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
                indexing.sweep(dispatcher.this_worker.heartbeat.live_workers)
                if time.monotonic() - tidied > TIDY_SECONDS:
                    tidied = time.monotonic()
                    dispatcher.tidy()
        except Exception:
            logger.exception("Queued work could not be dispatched. Trying again.")
        work_arrived.wait(SWEEP_SECONDS)


async def _keep_judging() -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        try:
            await judge_ready()
        except Exception:
            logger.exception("A comparison could not be judged.")
