"""Sending what the outbox holds, at least once."""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from agents.text.storable import storable
from reports.models import Notification
from reports.notifications import mail, webhook
from reports.notifications.errors import Outdated, Undelivered

logger = logging.getLogger(__name__)
Status = Notification.Status

SENDERS: dict[str, Callable[[Notification], None]] = {
    Notification.Channel.EMAIL: mail.send,
    Notification.Channel.WEBHOOK: webhook.send,
}
# The seconds before each retry: a day in all.
WAITS = (2, 10, 60, 300, 1800, 7200, 28_800, 50_400)


def channels_due() -> set[str]:
    return set(_due().order_by().values_list("channel", flat=True).distinct())


def deliver_next(channel: str) -> bool:
    """Try the channel's oldest due notification, and say whether to go on to the next.

    One caller at a time may work on a channel: its queue sees to that.
    """
    due = _due().filter(channel=channel).select_related("report").order_by("created_at")
    notification = due.first()
    return notification is not None and _attempt(notification)


def deliver_due() -> None:
    """Do here what the queue would do."""
    for channel in sorted(channels_due()):
        while deliver_next(channel):
            pass


def _due() -> QuerySet[Notification]:
    return Notification.objects.filter(status=Status.PENDING, due_at__lte=timezone.now())


def _attempt(notification: Notification) -> bool:
    """Send it, store how that went, and say whether its channel is worth another call now."""
    row, attempts = Notification.objects.filter(pk=notification.pk), notification.attempts + 1
    try:
        SENDERS[notification.channel](notification)
    except Outdated as reason:
        row.update(status=Status.OUTDATED, error=str(reason))
    except Exception as error:
        is_known = isinstance(error, Undelivered)
        message = str(error) if is_known else f"{type(error).__name__}: see the server's log."
        logger.warning("%s was not delivered. %s", notification, message, exc_info=not is_known)
        wait = timedelta(seconds=WAITS[min(attempts, len(WAITS)) - 1])
        status = Status.FAILED if attempts > len(WAITS) else Status.PENDING
        due_at = timezone.now() + wait
        row.update(status=status, attempts=attempts, error=storable(message), due_at=due_at)
        return not (isinstance(error, Undelivered) and error.unreachable)
    else:
        row.update(status=Status.SENT, attempts=attempts, error="")
    return True
