"""Indexing and embedding on DBOS's queues.

The files table is the truth, as the reports table is for runs: each sweep queues the collections
that have work left. A workflow works for a short while, so that collections take turns.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from uuid import UUID

from dbos import DBOS, SetEnqueueOptions
from dbos import error as dbos_errors

from agents.embedding.embedder import embedder_for
from agents.errors import ConfigError, ServiceError
from reports.collections.embedding import collections_to_embed, embed_some
from reports.collections.indexing import collections_to_index, index_some
from reports.collections.turns import Pulse
from reports.configuration.current import current_config
from reports.runner.database import borrowed_connection

INDEXING, EMBEDDING = "indexing", "embedding"
AT_ONCE = {INDEXING: 2, EMBEDDING: 1}
SHIFT_SECONDS = 30

stopping = threading.Event()
_threads = ThreadPoolExecutor(sum(AT_ONCE.values()), thread_name_prefix="indexing")


@DBOS.step(name="work_on_collection")
async def _work(queue: str, collection_id: str) -> None:
    await asyncio.wrap_future(_threads.submit(_shift, queue, UUID(collection_id)))


@DBOS.workflow(name="collection", max_recovery_attempts=2)
async def _collection(queue: str, collection_id: str) -> None:
    await _work(queue, collection_id)


def open_queues() -> None:
    stopping.clear()
    for queue, most in AT_ONCE.items():
        DBOS.register_queue(queue, worker_concurrency=most, polling_interval_sec=1)


def sweep(live_workers: Callable[[], set[str]]) -> None:
    """Queue the collections that have work left, and free those whose worker has gone."""
    due = {INDEXING: collections_to_index()}
    with suppress(ConfigError):  # Whoever files a report is told what is wrong.
        if (embedder := embedder_for(current_config())) and not embedder.is_resting:
            due[EMBEDDING] = collections_to_embed(embedder)
    for queue, collections in due.items():
        if not collections:
            continue
        active = DBOS.list_workflows(
            queue_name=queue, status=["ENQUEUED", "PENDING"], load_input=False, load_output=False
        )
        live, waiting = live_workers(), set(map(str, collections))
        for workflow in active:
            if workflow.status == "PENDING" and workflow.executor_id not in live:
                DBOS.cancel_workflow(workflow.workflow_id)
            else:
                waiting.discard(workflow.deduplication_id or "")
        for pk in waiting:
            with (
                suppress(dbos_errors.DBOSQueueDeduplicatedError),
                SetEnqueueOptions(deduplication_id=pk),
            ):
                DBOS.enqueue_workflow(queue, _collection, queue, pk)
        DBOS.wake_queue(queue)


def _shift(queue: str, collection_id: UUID) -> None:
    until = time.monotonic() + SHIFT_SECONDS
    # A failure of the embedder is on the collection's page, and a later sweep tries again.
    with borrowed_connection(), suppress(CancelledError, ServiceError):
        work: Callable[[UUID, Pulse], bool] = index_some
        if queue == EMBEDDING:
            if not (embedder := embedder_for(current_config())):
                return
            work = partial(embed_some, embedder=embedder)
        while work(collection_id, _go_on) and time.monotonic() < until:
            pass


def _go_on() -> None:
    if stopping.is_set():
        raise CancelledError
