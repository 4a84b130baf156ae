"""Turning files into chunks that can be searched by their words.

Two processes may index one file at once. Each writes chunks under a generation of its own, which
no search sees, and the first to finish makes its generation the file's and deletes the others.
"""

import logging
import math
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from itertools import islice
from uuid import UUID

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Count, Q, QuerySet

from agents.errors import FootnoteError
from agents.evidence.cutting import passages
from agents.evidence.records import Page
from agents.reading.pool import Reply
from agents.reading.read import WORKERS, submit
from agents.text.language import detect_language
from reports.collections import files
from reports.collections.entries import file_terms, text_terms
from reports.collections.turns import PULSE_SECONDS, Pulse, turn_at
from reports.configuration.current import current_config
from reports.models import Chunk, Collection, File
from reports.signals import work_arrived

logger = logging.getLogger(__name__)

# Raise this when the readers or the cutting change, and every stored file is read again.
READER_VERSION = 1
PENDING = Q(status=File.Status.PENDING)
OUTDATED = Q(reader_version__lt=READER_VERSION, size__gt=0)
TURN_SECONDS = 5
# The chunks written in one transaction. SQLite has one writer, and runs are waiting their turn.
BATCH = 250

OnProgress = Callable[[int, int], None]


def index_in_background() -> None:
    """Have the queue take up new files at once, when the current transaction has committed."""
    transaction.on_commit(work_arrived.set)


def collections_to_index() -> set[UUID]:
    due = File.objects.filter(PENDING | OUTDATED).order_by()
    return set(due.values_list("collection", flat=True).distinct())


def index_pending(
    collection_ids: Iterable[UUID | str] | None = None, on_progress: OnProgress | None = None
) -> None:
    """Index here and now, until these collections, or all, have no pending file.

    `on_progress(done, total)` is called a few times a second, and only if there is work.
    """
    chosen = File.objects.all()
    if collection_ids is not None:
        chosen = chosen.filter(collection__in=list(collection_ids))
    due_at = 0.0

    def pulse() -> None:
        nonlocal due_at
        if on_progress and time.monotonic() > due_at:
            due_at = time.monotonic() + PULSE_SECONDS
            on_progress(*_progress(chosen))

    while collection := chosen.filter(PENDING).values_list("collection", flat=True).first():
        index_some(collection, pulse, PENDING)
    if on_progress and due_at:
        on_progress(*_progress(chosen))


def index_some(collection_id: UUID, pulse: Pulse, due: Q = PENDING | OUTDATED) -> bool:
    """Index for a few seconds, new files first. False if there was nothing to do."""
    with turn_at(("index", collection_id), pulse):
        waiting = File.objects.filter(due, collection=collection_id).order_by("pk")
        pks = waiting.values_list("pk", flat=True)
        queue = deque(pks.filter(PENDING)[:500] or pks[:500])
        had_work, config, until = bool(queue), current_config(), time.monotonic() + TURN_SECONDS
        readings: deque[tuple[File, Future[Reply]]] = deque()
        try:
            while readings or (queue and time.monotonic() < until):
                # The reading processes are kept fed while this one cuts and stores.
                while queue and len(readings) <= WORKERS and time.monotonic() < until:
                    if file := waiting.filter(pk=queue.popleft()).first():
                        reading = submit("text", bytes(file.content), file.name, config)
                        readings.append((file, reading))
                        del file.content
                if readings and wait([readings[0][1]], PULSE_SECONDS).done:
                    _finish(*readings.popleft())
                pulse()
        finally:
            for _, reading in readings:
                reading.cancel()
    return had_work


def progress(collection: Collection) -> tuple[int, int]:
    """How many files are done, failed ones included, and how many there are."""
    return _progress(collection.files.all())


def _progress(chosen: QuerySet[File]) -> tuple[int, int]:
    counts = files.listed(chosen).aggregate(done=Count("pk", filter=~PENDING), total=Count("pk"))
    return counts["done"], counts["total"]


def _finish(file: File, reading: Future[Reply]) -> None:
    try:
        _store(file, Page.model_validate(reading.result()["page"]))
    except FootnoteError as error:
        _fail(file, str(error))
    except (OperationalError, InterfaceError):
        raise  # The database is at fault, so the file stays as it is.
    except Exception:
        # Left pending, this file would stop every later attempt before it reached the others.
        logger.exception("File %s could not be indexed.", file.pk)
        _fail(file, f"{file.name} could not be indexed. The server's log has the cause.")


def _hold(file: File) -> bool:
    """Lock the file, unless it has gone or another indexer has finished it."""
    files.lock(file.collection_id)
    unchanged = File.objects.filter(
        pk=file.pk,
        collection=file.collection_id,
        status=file.status,
        reader_version=file.reader_version,
    )
    return bool(unchanged.select_for_update().order_by().values_list("pk"))


def _store(file: File, page: Page) -> None:
    parts, generation = enumerate(passages(page)), secrets.randbits(62) + 1
    shared = file_terms(file.collection_id, file.name, page.title)
    language, is_last = _language(page), False
    while not is_last:
        chunks = [
            Chunk(
                file=file,
                generation=generation,
                position=position,
                page=part.page,
                heading=part.heading,
                text=part.text,
                terms=" ".join(shared + text_terms(part)),
            )
            for position, part in islice(parts, BATCH)
        ]
        with transaction.atomic():
            if not _hold(file):
                return
            Chunk.objects.bulk_create(chunks)
            if is_last := len(chunks) < BATCH:
                _publish(file, generation, title=page.title, language=language, error=page.warning)


def _publish(file: File, generation: int, **found: str) -> None:
    for pk in _ready_namesakes(file).exclude(pk=file.pk).values_list("pk", flat=True):
        files.delete_file(pk)
    file.chunks.exclude(generation=generation).delete()
    file.vector_blocks.all().delete()
    File.objects.filter(pk=file.pk).update(
        status=File.Status.READY,
        reader_version=READER_VERSION,
        generation=generation,
        embedded_with="",
        **found,
    )


@transaction.atomic
def _fail(file: File, error: str) -> None:
    if not _hold(file):
        return
    status = File.Status.FAILED
    if file.status == File.Status.READY:
        status, error = File.Status.READY, f"{error} What an earlier release read is still used."
    elif _ready_namesakes(file).exists():
        error += " The earlier file of this name was kept."
    file.chunks.exclude(generation=file.generation if status == File.Status.READY else -1).delete()
    File.objects.filter(pk=file.pk).update(
        status=status, error=error, reader_version=READER_VERSION
    )


def _ready_namesakes(file: File) -> QuerySet[File]:
    return File.objects.filter(
        collection=file.collection_id, name=file.name, status=File.Status.READY
    )


def _language(page: Page) -> str:
    """From text all through, since the start is often a title page or an English abstract."""
    prose = [part for part in page.parts if part.caption is None]
    prose = [part for part in prose if len(part.text) > 80] or prose
    parts = prose or page.parts
    chosen = parts[:: math.ceil(len(parts) / 8)]
    size = 1500 // len(chosen)
    text = " ".join(part.text[max(len(part.text) - size, 0) // 2 :][:size] for part in chosen)
    # The names and codes of a bare table would be taken for any language.
    return detect_language(text) if prose or not text.isascii() else "en"
