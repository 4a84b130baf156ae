"""Storing a notification in the transaction of the change that it tells of."""

import logging
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from reports import signals
from reports.models import Approval, Notification, Reissue, Report, Status, User, Withdrawal
from reports.workflow.people import People

logger = logging.getLogger(__name__)
Channel = Notification.Channel

FREQUENT_GATES = (Approval.Kind.TOOLS, Approval.Kind.STEPS)
QUIET_TIME = timedelta(hours=1)


@receiver(signals.approval_opened)
def tell_assignees(approval: Approval, **_: Any) -> None:
    def facts() -> dict[str, Any]:
        return {
            "approval_id": approval.pk,
            "kind": approval.kind,
            "role": approval.role,
            "revision": approval.revision and approval.revision.number,
            "assignees": People.of(approval).names,
        }

    _store("approval.opened", approval.report, approval, facts, lambda: _unwarned(approval))


@receiver(signals.report_ended)
def tell_owner(report: Report, **_: Any) -> None:
    def owner() -> list[User]:
        # Nobody needs an email about what they have just done.
        rejected_it = report.approvals.filter(
            status=Approval.Status.REJECTED, decided_by=report.owner
        ).exclude(kind__in=Approval.SURVIVE_REJECTION)
        is_own_rejection = report.status == Status.REJECTED and rejected_it.exists()
        did_it = report.status == Status.CANCELLED or is_own_rejection
        return [report.owner] if report.owner and not did_it else []

    facts: dict[str, Any] = {"status": report.status, "error": report.error}
    if report.document and report.document.number > 1:
        facts["edition"] = report.document.number
    _store(f"report.{report.status}", report, None, lambda: facts, owner)


@receiver(signals.reissue_ended)
def tell_of_no_edition(report: Report, reissue: Reissue, **_: Any) -> None:
    """A scheduled refresh that finds nothing passes in silence."""
    outcome = reissue.outcome
    if outcome == Reissue.Outcome.UNCHANGED and not reissue.author_id:
        return
    last = report.history.filter(action="reject").last()
    is_news = outcome == Reissue.Outcome.FAILED or (
        outcome == Reissue.Outcome.REJECTED and last and last.actor_id != report.owner_id
    )
    error = reissue.message if outcome == Reissue.Outcome.FAILED else ""
    facts = {"status": report.status, "kind": reissue.kind, "outcome": outcome, "error": error}
    owners = [report.owner] if report.owner and is_news else []
    _store(f"edition.{outcome}", report, None, lambda: facts, lambda: owners)


@receiver(signals.report_withdrawn)
def tell_of_withdrawal(report: Report, withdrawal: Withdrawal, **_: Any) -> None:
    _store("report.withdrawn", report, None, lambda: {"reason": withdrawal.reason}, list)


def _store(
    event: str,
    report: Report,
    approval: Approval | None,
    facts: Callable[[], dict[str, Any]],
    recipients: Callable[[], Iterable[User]],
) -> None:
    from reports.configuration.current import current_config

    try:
        # The savepoint keeps a failure here from breaking the run's own transaction.
        with transaction.atomic():
            wanted: list[tuple[str, User | None]] = []
            if settings.MAIL_IS_SET_UP:
                wanted += [(Channel.EMAIL, user) for user in recipients() if user.email]
            if current_config().get("FOOTNOTE_WEBHOOK_URL"):
                wanted.append((Channel.WEBHOOK, None))
            if not wanted:
                return
            data = {"report_id": str(report.pk), "title": str(report), **facts()}
            about = {"event": event, "report": report, "approval": approval, "data": data}
            Notification.objects.bulk_create(
                Notification(channel=channel, recipient=user, **about) for channel, user in wanted
            )
            transaction.on_commit(signals.work_arrived.set)
    except Exception:
        logger.exception("The notification %s of report %s could not be stored.", event, report.pk)


def _unwarned(approval: Approval) -> Iterable[User]:
    """A run can stop at dozens of tool calls or steps, and one email says that it waits."""
    members = People.of(approval).members()
    if approval.kind not in FREQUENT_GATES:
        return members
    warned = approval.report.notifications.filter(
        channel=Channel.EMAIL,
        approval__kind__in=FREQUENT_GATES,
        created_at__gt=timezone.now() - QUIET_TIME,
        status__in=(Notification.Status.PENDING, Notification.Status.SENT),
    )
    return members.exclude(pk__in=warned.values("recipient"))
