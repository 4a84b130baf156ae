"""Plain-text email through Django's mail settings."""

import smtplib

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.text import Truncator

from agents.paper.plain import one_line
from reports.models import Approval, Notification, User
from reports.notifications.errors import Outdated, Undelivered
from reports.notifications.outbox import FREQUENT_GATES
from reports.workflow.access import inbox

SUBJECTS = {
    "clarify": "A question for you",
    "plan": "A plan to approve",
    "tools": "Tool calls to approve",
    "draft": "A draft to sign off",
    "steps": "Paused before a step",
    "disclosure": "A revision draws on your private files",
    "report.done": "Published",
    "edition.failed": "No new edition",
    "edition.rejected": "New edition rejected",
    "report.failed": "Failed",
    "report.rejected": "Rejected",
}


def send(notification: Notification) -> None:
    user, approval = notification.recipient, notification.approval
    if not (user and user.is_active and user.email):
        raise Outdated("The account is inactive or has no address.")
    if approval:
        approval = _still_waiting(user, approval)
    page = reverse("approval", args=[approval.pk]) if approval else None
    title = one_line(notification.data["title"])
    context = notification.data | {
        "title": title,
        "role": one_line(notification.data.get("role", "")),
        "link": settings.PUBLIC_URL + (page or notification.report.get_absolute_url()),
    }
    subject = SUBJECTS[approval.kind if approval else notification.event]
    message = EmailMessage(
        subject=f"[Footnote] {subject}: {Truncator(title).chars(100)}",
        body=render_to_string(f"notifications/{'waiting' if approval else 'ended'}.txt", context),
        to=[user.email],
        headers={"Auto-Submitted": "auto-generated"},
    )
    try:
        message.send()
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError) as error:
        raise Undelivered(f"The email was refused: {error}") from None
    except OSError as error:
        raise Undelivered(
            f"The mail server failed: {error}. Check the mail settings.", unreachable=True
        ) from None


def _still_waiting(user: User, approval: Approval) -> Approval:
    """One email stands for all tool calls and steps of a run, so any that waits will do."""
    waiting = inbox(user).filter(report=approval.report_id)
    if approval.kind in FREQUENT_GATES:
        found = waiting.filter(kind__in=FREQUENT_GATES).first()
    else:
        found = waiting.filter(pk=approval.pk).first()
    if found is None:
        raise Outdated("It was decided or reassigned before the email went out.")
    return found
