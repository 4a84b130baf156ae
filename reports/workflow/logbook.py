"""Writing down a change: its event and its history entry. Hold the report's lock."""

import uuid
from typing import Any

from django.db import transaction

from reports import signals
from reports.errors import Conflict
from reports.models import Approval, Event, HistoryEntry, Report, User


def locked(report_id: uuid.UUID) -> Report:
    """The report as it is now, which nobody else can change until the transaction ends."""
    if report := Report.objects.select_for_update().filter(pk=report_id).first():
        return report
    raise Conflict("This report has been deleted.")


def log(report: Report, type: str, message: str, **data: Any) -> None:
    report.last_seq += 1
    report.save(update_fields=["last_seq"])
    Event.objects.create(report=report, seq=report.last_seq, type=type, message=message, data=data)
    announce(report.pk)


def announce(report_id: uuid.UUID) -> None:
    transaction.on_commit(lambda: signals.progressed.send_robust(Report, report_id=report_id))


def announce_inbox() -> None:
    transaction.on_commit(lambda: signals.inbox_changed.send_robust(Approval))


def remember(report: Report, actor: User | None, action: str, **details: Any) -> None:
    name = signature(actor) if actor else ""
    HistoryEntry.objects.create(
        report=report, actor=actor, actor_name=name, action=action, **details
    )


def signature(user: User) -> str:
    """Anyone can take a colleague's full name, so the username always goes with it."""
    full_name = user.get_full_name()
    return f"{full_name} ({user.username})" if full_name else user.username
