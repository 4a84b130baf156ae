"""Having a report's files indexed before its run searches them."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from uuid import UUID

from django.db import Error

from agents.embedding.embedder import Embedder, embedder_for
from agents.errors import ServiceError
from agents.journal.steps import fingerprint
from agents.kit.registry import installed
from reports.collections import embedding
from reports.collections.indexing import index_pending
from reports.configuration.current import current_config
from reports.database.threads import borrowed_connection, in_database
from reports.models import Event, File, Report, Status
from reports.runner.writer import Outbox
from reports.workflow.access import searched_by

PROGRESS_STEPS = 10
MOST_NAMED_FAILURES = 20
# A run waits for embeddings only if, after a trial, they will be done within the longest wait.
TRIAL_SECONDS, LONGEST_WAIT = 6, 40

# Indexing can take minutes. On the loop's own few threads it would hold up every other run.
_threads = ThreadPoolExecutor(4, thread_name_prefix="attachments")
_beside_runs = ThreadPoolExecutor(2, thread_name_prefix="completing")


async def await_attachments(report: Report, outbox: Outbox) -> None:
    """Wait for pending files, showing the progress, and name what could not be read."""
    collections = await in_database(lambda: list(searched_by(report).values_list("pk", flat=True)))
    if not collections:
        return
    told = await in_database(set, report.events.values_list("key", flat=True))
    files = File.objects.filter(collection__in=collections)

    def tell(type: str, message: str, about: object) -> None:
        if (key := fingerprint("files", about)) not in told:
            told.add(key)
            outbox.add(
                Event(report_id=report.pk, key=key, type=type, agent="documents", message=message)
            )

    has_left = threading.Event()

    def show(done: int, total: int) -> None:
        if has_left.is_set():
            raise CancelledError
        tell("tool", f"Indexed {done} of {total} files.", done * PROGRESS_STEPS // max(total, 1))

    def index() -> None:
        with borrowed_connection():
            index_pending(collections, show)

    if await in_database(files.filter(status=File.Status.PENDING).exists):
        try:
            await asyncio.wrap_future(_threads.submit(index))
        finally:
            has_left.set()
    errors = files.exclude(error="").order_by("status", "name").values_list("error", flat=True)
    for error in await in_database(list, errors[:MOST_NAMED_FAILURES]):
        tell("skipped", error, error)
    if _computes_on_tables(report.strategy):
        return
    embedder = embedder_for(await in_database(current_config))
    completing = asyncio.wrap_future(_beside_runs.submit(_complete, report, collections, embedder))
    if embedder and fingerprint("files", "meaning") not in told:
        await _await_vectors(completing, collections, embedder, tell)


def _computes_on_tables(strategy: str) -> bool:
    """Such a strategy reads whole tables, and has no use for their passages' vectors."""
    plugins = (entry.plugin for entry in installed() if entry.key == f"strategy:{strategy}")
    return any(getattr(plugin, "needs_tables", False) for plugin in plugins)


def _complete(report: Report, collections: list[UUID], embedder: Embedder | None) -> None:
    """Do the queues' work for as long as the run lasts, since a command has no queues."""
    running = Report.objects.filter(pk=report.pk, status=Status.RUNNING, lease=report.lease)

    def pulse() -> None:
        if not running.exists() or not threading.main_thread().is_alive():
            raise CancelledError

    # The embedder keeps its own failure, and the run meets the database's by itself.
    with borrowed_connection(), suppress(CancelledError, ServiceError, Error):
        embedding.complete(collections, embedder, pulse)


async def _await_vectors(
    completing: asyncio.Future[None],
    collections: list[UUID],
    embedder: Embedder,
    tell: Callable[[str, str, object], None],
) -> None:
    """Wait only while the pace so far promises an end soon."""
    first, total = await in_database(embedding.progress, collections, embedder)
    done, started = first, time.monotonic()
    while done < total and not completing.done():
        waited = time.monotonic() - started
        if waited > TRIAL_SECONDS and (done - first) * LONGEST_WAIT < (total - first) * waited:
            break
        if waited > 1:
            tell("tool", f"Embedding {total - first} passages, to find them by meaning.", "wait")
        await asyncio.wait([completing], timeout=1)
        done, total = await in_database(embedding.progress, collections, embedder)
    if done < total and embedder.problem:
        tell("warning", f"Your files are searched by words alone. {embedder.problem}", "meaning")
    elif done < total:
        message = (
            f"Going on while the files are embedded: {done} of {total} passages can be found "
            "by meaning so far, and all by their words."
        )
        tell("tool", message, "meaning")
