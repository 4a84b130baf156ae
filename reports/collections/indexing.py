"""Turning pending files into searchable chunks.

Any number of threads and processes may do this at once. Each claims a file by writing the time
into `claimed_at`, renews that as it works, and writes only while the time there is still its own.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from uuid import UUID

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from agents.errors import FootnoteError
from agents.evidence.cutting import cut
from agents.evidence.records import Page
from agents.reading.pool import Reply
from agents.reading.read import WORKERS, submit
from agents.text.language import detect_language
from reports.collections.entries import file_terms, text_terms
from reports.configuration.current import current_config
from reports.models import Chunk, Collection, File

logger = logging.getLogger(__name__)

CLAIM_LASTS = timedelta(seconds=30)
RENEW_AFTER = timedelta(seconds=10)
POLL_SECONDS = 0.25
RETRY_SECONDS = 10
# The chunks written in one transaction. SQLite has one writer, and runs are waiting their turn.
BATCH = 250

OnProgress = Callable[[int, int], None]


def index_pending(
    collection_ids: Iterable[UUID | str] | None = None, on_progress: OnProgress | None = None
) -> None:
    """Index until these collections, or all, have no pending file, whoever is working on it.

    `on_progress(done, total)` is called a few times a second, and only if there is work.
    """
    files = File.objects.all()
    if collection_ids is not None:
        files = files.filter(collection_id__in=list(collection_ids))
    pending = files.filter(status=File.Status.PENDING)
    if not pending.exists():
        return
    indexer, reported_at, reported = Indexer(pending), 0.0, None
    try:
        while True:
            finished = not indexer.step() and not pending.exists()
            if on_progress and (finished or time.monotonic() - reported_at > POLL_SECONDS):
                reported_at, counts = time.monotonic(), _progress(files)
                if counts != reported:
                    on_progress(*(reported := counts))
            if finished:
                return
    finally:
        indexer.release()


def progress(collection: Collection) -> tuple[int, int]:
    """How many files are done, failed ones included, and how many there are."""
    return _progress(collection.files.all())


def _progress(files: QuerySet[File]) -> tuple[int, int]:
    counts = files.aggregate(
        done=Count("pk", filter=~Q(status=File.Status.PENDING)), total=Count("pk")
    )
    return counts["done"], counts["total"]


@dataclass
class Claim:
    file: File
    reading: Future[Reply]

    def update(self, **fields: object) -> bool:
        """Renew the claim and change the file, unless it has gone or another has taken it."""
        now = timezone.now()
        ours = File.objects.filter(pk=self.file.pk, claimed_at=self.file.claimed_at)
        held = bool(ours.update(**{"claimed_at": now, **fields}))
        if held:
            self.file.claimed_at = now
        return held

    @transaction.atomic
    def fail(self, error: str) -> None:
        if self.update(status=File.Status.FAILED, error=error, claimed_at=None):
            self.file.chunks.all().delete()


class Indexer:
    """Keeps the reading processes fed while it cuts and stores what they have read."""

    def __init__(self, pending: QuerySet[File]) -> None:
        self.pending, self.config = pending, current_config()
        self.claims: list[Claim] = []
        self.candidates: list[int] = []
        self.idle = False

    def step(self) -> bool:
        """Do a little work. False if there is none that is not another indexer's."""
        if self.idle:
            time.sleep(POLL_SECONDS)
        while len(self.claims) < WORKERS and (claim := self._claim_next()):
            self.claims.append(claim)
        self.idle = not self.claims
        wait([claim.reading for claim in self.claims], 1, FIRST_COMPLETED)
        for claim in [claim for claim in self.claims if claim.reading.done()]:
            self._finish(claim)
            self.claims.remove(claim)
        self._renew()
        return not self.idle

    def release(self) -> None:
        for claim in self.claims:
            claim.reading.cancel()
            claim.update(claimed_at=None)

    def _claim_next(self) -> Claim | None:
        expired = Q(claimed_at=None) | Q(claimed_at__lt=timezone.now() - CLAIM_LASTS)
        if not self.candidates:
            free = self.pending.filter(expired).order_by("pk")
            self.candidates = list(free.values_list("pk", flat=True)[:200])[::-1]
        while self.candidates:
            row, now = File.objects.filter(pk=self.candidates.pop()), timezone.now()
            won = row.filter(expired, status=File.Status.PENDING).update(claimed_at=now)
            if won and (file := row.first()):
                file.claimed_at = now
                data = bytes(file.content)
                del file.content
                return Claim(file, submit("text", data, file.name, self.config))
        return None

    def _renew(self) -> None:
        due = timezone.now() - RENEW_AFTER
        for claim in self.claims:
            if claim.file.claimed_at and claim.file.claimed_at < due:
                claim.update()

    def _finish(self, claim: Claim) -> None:
        try:
            self._store(claim, Page.model_validate(claim.reading.result()["page"]))
        except FootnoteError as error:
            claim.fail(str(error))
        except (OperationalError, InterfaceError):
            raise  # The database is at fault, so the file stays pending.
        except Exception:
            # Left pending, this file would stop every later attempt before it reached the others.
            logger.exception("File %s could not be indexed.", claim.file.pk)
            claim.fail(f"{claim.file.name} could not be indexed. The server's log has the cause.")

    def _store(self, claim: Claim, page: Page) -> None:
        file, position = claim.file, 0
        shared = file_terms(file.collection_id, file.name, page.title)
        passages = iter(cut(page))
        while batch := list(islice(passages, BATCH)):
            chunks = [
                Chunk(
                    file=file,
                    position=number,
                    page=part.page,
                    heading=part.heading,
                    text=part.text,
                    terms=" ".join(shared + text_terms(part.text)),
                )
                for number, part in enumerate(batch, position)
            ]
            with transaction.atomic():
                if not claim.update():
                    return
                if not position:
                    file.chunks.all().delete()  # Left by an indexer that died.
                Chunk.objects.bulk_create(chunks)
            position += len(chunks)
            self._renew()
        language = detect_language(_sample(page))
        found = {"title": page.title, "language": language, "error": page.warning}
        claim.update(status=File.Status.READY, claimed_at=None, **found)


def _sample(page: Page) -> str:
    """Text from the middle, since the start is often a title page or an English abstract."""
    middle = len(page.parts) // 2
    text = " ".join(part.text for part in page.parts[max(middle - 1, 0) : middle + 2])
    start = max(len(text) // 2 - 1000, 0)
    return text[start : start + 2000]


_wanted = threading.Event()
_starting = threading.Lock()
_thread: threading.Thread | None = None


def index_in_background() -> None:
    """Have every pending file indexed soon, once the current transaction has committed."""
    transaction.on_commit(_wake)


def _wake() -> None:
    global _thread
    with _starting:
        _wanted.set()
        if _thread is None:
            _thread = threading.Thread(target=_index_when_woken, name="indexer", daemon=True)
            _thread.start()


def _index_when_woken() -> None:
    while _wanted.wait():
        _wanted.clear()
        try:
            index_pending()
        except Exception:
            logger.exception("Indexing stopped and will start again in %s s.", RETRY_SECONDS)
            _wanted.wait(RETRY_SECONDS)
            _wanted.set()
        finally:
            connection.close()
