"""Indexing, embedding, notifications and the judging of comparisons, on DBOS's queues.

The tables are the truth, as for runs: each sweep queues the subjects that have work left, and
DBOS sees to it that one worker at a time has each.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Collection, Coroutine
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import UUID

from dbos import DBOS, SetEnqueueOptions
from dbos import error as dbos_errors

from agents.concurrency import stop
from agents.embedding.embedder import embedder_for
from agents.errors import ConfigError, ServiceError
from reports.collections import embedding, indexing
from reports.configuration.current import current_config
from reports.database.threads import borrowed_connection
from reports.notifications import delivery
from reports.workflow import judging

logger = logging.getLogger(__name__)

# Long work is done in shifts, so that its subjects take turns.
SHIFT_SECONDS = 30


@dataclass(frozen=True)
class Chore:
    due: Callable[[], Collection[object]]
    do: Callable[[str], Coroutine[Any, Any, None]]
    at_once: int


def _pulse() -> None:
    if _stopping.is_set():
        raise CancelledError


async def _shift(do_some: Callable[[str], bool], subject: str) -> None:
    def work() -> None:
        until = time.monotonic() + SHIFT_SECONDS
        # A failure of the embedder is on the collection's page, and a later sweep tries again.
        with borrowed_connection(), suppress(CancelledError, ServiceError):
            while do_some(subject) and time.monotonic() < until:
                _pulse()

    await asyncio.wrap_future(_threads.submit(work))


def _index_some(collection: str) -> bool:
    return indexing.index_some(UUID(collection), _pulse)


def _embed_some(collection: str) -> bool:
    embedder = embedder_for(current_config())
    return embedder is not None and embedding.embed_some(UUID(collection), _pulse, embedder)


def _to_embed() -> set[UUID]:
    with suppress(ConfigError):  # Whoever files a report is told what is wrong.
        if (embedder := embedder_for(current_config())) and not embedder.is_resting:
            return embedding.collections_to_embed(embedder)
    return set()


CHORES = {
    "indexing": Chore(indexing.collections_to_index, partial(_shift, _index_some), 2),
    "embedding": Chore(_to_embed, partial(_shift, _embed_some), 1),
    "notifications": Chore(delivery.channels_due, partial(_shift, delivery.deliver_next), 2),
    "judging": Chore(judging.comparisons_to_judge, lambda pk: judging.judge(UUID(pk)), 8),
}

_stopping = threading.Event()
_threads = ThreadPoolExecutor(sum(chore.at_once for chore in CHORES.values()), "chores")
_under_way: set[asyncio.Task[None]] = set()


@DBOS.step(name="do_chore")
async def _do(queue: str, subject: str) -> None:
    if _stopping.is_set():
        return
    _under_way.add(task := asyncio.create_task(CHORES[queue].do(subject)))
    task.add_done_callback(_under_way.discard)
    await asyncio.wait([task])
    if not task.cancelled() and (error := task.exception()):
        logger.error(
            "The %s of %s failed, and will be tried again.", queue, subject, exc_info=error
        )


@DBOS.workflow(name="chore", max_recovery_attempts=2)
async def _chore(queue: str, subject: str) -> None:
    await _do(queue, subject)


def open_queues() -> None:
    for queue, chore in CHORES.items():
        # A sweep wakes each queue that has work, so polling is only a fallback.
        DBOS.register_queue(queue, worker_concurrency=chore.at_once, polling_interval_sec=10)


async def leave_off() -> None:
    _stopping.set()
    await stop(_under_way)


def sweep(live_workers: Callable[[], set[str]]) -> None:
    """Queue the subjects that have work left, and free those whose worker has gone."""
    for queue, chore in CHORES.items():
        if not (waiting := set(map(str, chore.due()))):
            continue
        active = DBOS.list_workflows(
            queue_name=queue, status=["ENQUEUED", "PENDING"], load_input=False, load_output=False
        )
        live = live_workers()
        for workflow in active:
            if workflow.status == "PENDING" and workflow.executor_id not in live:
                DBOS.cancel_workflow(workflow.workflow_id)
            else:
                waiting.discard(workflow.deduplication_id or "")
        for subject in waiting:
            with (
                suppress(dbos_errors.DBOSQueueDeduplicatedError),
                SetEnqueueOptions(deduplication_id=subject),
            ):
                DBOS.enqueue_workflow(queue, _chore, queue, subject)
        DBOS.wake_queue(queue)
