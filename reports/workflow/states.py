"""Every change of a report's or an approval's status. Hold the report's lock."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from reports import signals
from reports.errors import Conflict
from reports.models import ACTIVE, UNFINISHED, Approval, Reissue, Report, Status
from reports.workflow import logbook


class Move(NamedTuple):
    name: str
    sources: Collection[str]
    target: str


Gate = Approval.Status

# A report
START = Move("start", ACTIVE, Status.RUNNING)
WAIT = Move("wait", [Status.RUNNING], Status.WAITING)
RESUME = Move("resume", [Status.WAITING], Status.QUEUED)
RECOVER = Move("recover", ACTIVE, Status.QUEUED)
RETRY = Move("retry", [Status.FAILED, Status.CANCELLED], Status.QUEUED)
PUBLISH = Move("publish", UNFINISHED, Status.DONE)
REJECT = Move("reject", UNFINISHED, Status.REJECTED)
CANCEL = Move("cancel", UNFINISHED, Status.CANCELLED)
FAIL = Move("fail", ACTIVE, Status.FAILED)

# A published report. Whatever comes of the work on its next edition, it is published again.
REISSUE = Move("be reissued", [Status.DONE], Status.QUEUED)
STAND = Move("stand", UNFINISHED, Status.DONE)

# An approval
DECISIONS = {
    move.name: move
    for move in (
        Move("approve", [Gate.PENDING], Gate.APPROVED),
        Move("edit", [Gate.PENDING], Gate.EDITED),
        Move("revise", [Gate.PENDING], Gate.REVISED),
        Move("respond", [Gate.PENDING], Gate.ANSWERED),
        Move("reject", [Gate.PENDING], Gate.REJECTED),
    )
}
SUPERSEDE = Move("supersede", [Gate.PENDING], Gate.SUPERSEDED)
SUSPEND = Move("suspend", [Gate.PENDING], Gate.CANCELLED)
REOPEN = Move("reopen", [Gate.CANCELLED], Gate.PENDING)


def make(move: Move, row: Report | Approval, **changes: Any) -> None:
    """Store the move, with the other fields that change, or refuse it."""
    if row.status not in move.sources:
        raise Conflict(f"This {row._meta.verbose_name} is {row.status}, so it cannot {move.name}.")
    for name, value in (changes | {"status": move.target}).items():
        setattr(row, name, value)
    row.save()


def requeue(report: Report, move: Move) -> None:
    """Start a new stretch. Whoever held the old one can write no more."""
    make(move, report, stretch=report.stretch + 1, lease="", worker="", error="", finished_at=None)
    transaction.on_commit(signals.work_arrived.set)


def end(report: Report, move: Move, message: str) -> None:
    if move is not PUBLISH and (reissue := report.open_reissue):
        return stand(report, reissue, str(move.target), message)
    error = message if move is FAIL else ""
    make(move, report, finished_at=timezone.now(), error=error, lease="", worker="")
    close_approvals(report, SUSPEND if report.can_retry else SUPERSEDE)
    if not report.can_retry:
        # Nothing resumes from here, and checkpoints are the bulk of a run's rows.
        report.checkpoints.all().delete()
    logbook.log(report, str(move.target), message)
    signals.report_ended.send_robust(Report, report=report)


def stand(report: Report, reissue: Reissue, outcome: str, message: str) -> None:
    """End a correction or a refresh with no new edition."""
    before, edition = reissue.before, report.editions.defer("text")[0]
    reissue.outcome, reissue.message = outcome, message
    reissue.save()
    restored = {
        "finished_at": datetime.fromisoformat(before["finished_at"]),
        "brief": before["brief"],
    }
    make(STAND, report, lease="", worker="", **restored)
    close_approvals(report, SUPERSEDE)
    report.checkpoints.all().delete()
    if not report.revisions.filter(pk__gt=before["revision"]).exists():
        # Nothing cites what was read, and a weekly refresh would pile it up.
        report.sources.filter(number__gt=before["source"]).delete()
        report.notes.filter(pk__gt=before["note"]).delete()
    if outcome in (Reissue.Outcome.UNCHANGED, Reissue.Outcome.FAILED):
        # The cause of a failure is part of the working, which History does not hold.
        comment = message if outcome == Reissue.Outcome.UNCHANGED else ""
        logbook.remember(report, None, f"{reissue.kind}_{outcome}", comment=comment)
    logbook.log(report, "edition", message, kind=reissue.kind, outcome=outcome)
    logbook.log(report, "done", f"Edition {edition.number} stands.")
    signals.reissue_ended.send_robust(Report, report=report, reissue=reissue)


def close_approvals(report: Report, move: Move, **only: Any) -> None:
    if report.approvals.filter(status__in=move.sources, **only).update(status=move.target):
        logbook.announce_inbox()
