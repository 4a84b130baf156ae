"""Storing what all the runs of a process produce, many writes to one transaction.

Each run's writes keep their order and are stored whole or not at all. After a crash the
database therefore holds a true earlier moment of the run: events, evidence, paid calls and
checkpoints all agree.
"""

import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from django.db import connection, models, transaction
from django.db.models import F

from reports.database.threads import DATABASE_AWAY, RETRY_WAITS, borrowed_connection
from reports.models import Checkpoint, Event, Note, Origin, Passage, Report, Spending, Step
from reports.workflow.budgets import this_month
from reports.workflow.logbook import announce

# The pause between transactions lets writes gather, and lets requests at SQLite's one lock.
# It grows with the work, since many small transactions cost more than a few large ones.
SHORTEST_PAUSE, USUAL_PAUSE, LONGEST_PAUSE, PAUSE_FOR_WORK = 0.025, 0.1, 0.12, 15
CHECKPOINT_KEY = ["report", "namespace", "checkpoint_id", "task_id", "position"]


class LeaseLost(Exception):
    """The report was cancelled, deleted or given to another worker."""


@dataclass
class _Batch:
    rows: list[models.Model] = field(default_factory=list)
    changes: dict[str, Any] = field(default_factory=dict)
    stored: "Future[None]" = field(default_factory=Future)


class Outbox:
    """One run's way into the database, open for as long as its lease holds."""

    def __init__(self, report: Report) -> None:
        self.report_id, self.lease, self.owner_id = report.pk, report.lease, report.owner_id
        self.failure: Exception | None = None
        self._began = time.monotonic() - report.seconds

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self._began, 2)

    def add(self, *rows: models.Model, **changes: Any) -> "Future[None]":
        """Queue rows, and changes to the report's fields.

        The future is done once they, and all before them, are stored.
        """
        return _writer.add(self, rows, changes)


def drained() -> "Future[None]":
    """Done once all that the runs of this process have queued so far is dealt with."""
    return _writer.drained()


class _Writer:
    def __init__(self) -> None:
        self._batches: dict[Outbox, _Batch] = {}
        self._arrived, self._is_urgent = threading.Condition(), threading.Event()
        self._thread: threading.Thread | None = None
        self._latest: Future[None] = Future()
        self._latest.set_result(None)

    def drained(self) -> "Future[None]":
        done: Future[None] = Future()
        done.set_running_or_notify_cancel()
        self._latest.add_done_callback(lambda _: done.set_result(None))
        return done

    def add(
        self, outbox: Outbox, rows: tuple[models.Model, ...], changes: dict[str, Any]
    ) -> "Future[None]":
        with self._arrived:
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, name="writer", daemon=True)
                self._thread.start()
            if outbox not in self._batches:
                self._batches[outbox] = _Batch()
                # A future that is running cannot be cancelled by one of those who wait for it.
                self._batches[outbox].stored.set_running_or_notify_cancel()
                self._latest = self._batches[outbox].stored
            batch = self._batches[outbox]
            batch.rows += rows
            batch.changes |= changes
            if "usage" in changes:
                self._is_urgent.set()
            self._arrived.notify()
            return batch.stored

    def _work(self) -> None:
        # Nobody needs the new rows' ids. SQLite's driver gives up the interpreter for each value
        # that it reads, so beside busy runs they would keep the database locked for seconds.
        if connection.vendor == "sqlite":
            connection.features.can_return_columns_from_insert = False
        while True:
            with self._arrived:
                self._arrived.wait_for(lambda: self._batches)
                batches, self._batches = self._batches, {}
                self._is_urgent.clear()
            began = time.thread_time()
            self._attempt(
                {outbox: batch for outbox, batch in batches.items() if not outbox.failure}
            )
            for outbox, batch in batches.items():
                if outbox.failure:
                    batch.stored.set_exception(outbox.failure)
                else:
                    batch.stored.set_result(None)
            earned = (time.thread_time() - began) * PAUSE_FOR_WORK
            time.sleep(pause := min(max(SHORTEST_PAUSE, earned), LONGEST_PAUSE))
            # Until a model's answer is stored, a crash would have it paid for again.
            self._is_urgent.wait(max(USUAL_PAUSE - pause, 0))

    def _attempt(
        self, batches: dict[Outbox, _Batch], waits: tuple[float, ...] = RETRY_WAITS
    ) -> None:
        is_committing = False
        try:
            with borrowed_connection(), transaction.atomic():
                _store(batches)
                is_committing = True
        except Exception as error:
            is_away = isinstance(error, DATABASE_AWAY)
            # A commit whose answer was lost may have gone through, and must not be repeated.
            if is_away and waits and not is_committing:
                time.sleep(waits[0])
                self._attempt(batches, waits[1:])
            elif is_away or len(batches) == 1:
                for outbox in batches:
                    outbox.failure = outbox.failure or error
            else:
                # One run's bad row must not take the other runs of the transaction with it.
                for outbox, batch in batches.items():
                    self._attempt({outbox: batch})


def _store(batches: dict[Outbox, _Batch]) -> None:
    reports = Report.objects.filter(
        pk__in=[outbox.report_id for outbox in batches],
        lease__in=[outbox.lease for outbox in batches],
    ).order_by("pk")
    held: dict[tuple[uuid.UUID, str], int] = {
        (pk, lease): last_seq
        for pk, lease, last_seq in reports.select_for_update().values_list(
            "pk", "lease", "last_seq"
        )
    }
    rows: dict[type, list[Any]] = defaultdict(list)
    spent: dict[int, list[Step]] = defaultdict(list)
    for outbox, batch in batches.items():
        if (first := held.get((outbox.report_id, outbox.lease))) is None:
            outbox.failure = LeaseLost()
            continue
        seq, changes = first, batch.changes
        for row in batch.rows:
            row.pk = row.pk if isinstance(row, Origin) else None
            rows[type(row)].append(row)
            if isinstance(row, Event):
                row.seq = seq = seq + 1
            elif isinstance(row, Step) and row.input_tokens and outbox.owner_id:
                spent[outbox.owner_id].append(row)
        # A step without a key recurs at every restart, so it shows no progress.
        has_moved = any(isinstance(row, Step) and row.key for row in batch.rows)
        progress = {"recoveries": 0} if has_moved else {}
        if seq > first or changes or progress:
            report = Report.objects.filter(pk=outbox.report_id)
            report.update(last_seq=seq, seconds=outbox.seconds, **changes, **progress)
            announce(outbox.report_id)

    _upsert(rows[Origin], ["id"], ["details"], lambda row: row.pk)
    _upsert(
        rows[Checkpoint],
        CHECKPOINT_KEY,
        ["encoding", "data"],
        lambda row: (row.report_id, row.namespace, row.checkpoint_id, row.task_id, row.position),
    )
    for model in (Passage, Note, Step, Event):
        model.objects.bulk_create(rows[model])
    for user_id, steps in sorted(spent.items()):
        _charge(user_id, steps)


def _upsert(
    rows: list[Any], unique: list[str], changed: list[str], key: Callable[[Any], object]
) -> None:
    # PostgreSQL refuses to change one row twice in a statement, so only the last version goes.
    if latest := list({key(row): row for row in rows}.values()):
        type(latest[0]).objects.bulk_create(
            latest, update_conflicts=True, unique_fields=unique, update_fields=changed
        )


def _charge(user_id: int, steps: list[Step]) -> None:
    tokens = sum(step.input_tokens + step.output_tokens for step in steps)
    cost = sum(step.cost or 0 for step in steps)
    month = Spending.objects.filter(user=user_id, month=this_month())
    while not month.update(tokens=F("tokens") + tokens, cost=F("cost") + cost):
        Spending.objects.get_or_create(user_id=user_id, month=this_month())


_writer = _Writer()
