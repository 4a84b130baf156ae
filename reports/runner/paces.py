"""What the site has sent to each service, kept in the database for all its processes."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from time import time
from typing import Any

from django.db import transaction

from agents.web.pace import RequestLimit, Traffic, Wait
from reports.database.threads import persistently
from reports.models import Pace


class StoredPaces:
    """`call` runs a function where it may use the database."""

    def __init__(self, call: Callable[..., Awaitable[Any]] = persistently) -> None:
        self._call = call

    async def take_turn(
        self, service: str, interval: float, limits: Sequence[RequestLimit]
    ) -> Wait | None:
        wait: Wait | None = await self._call(_take_turn, service, interval, limits)
        return wait

    async def pause(self, service: str, seconds: float, reason: str) -> None:
        await self._call(_pause, service, seconds, reason)


def _take_turn(service: str, interval: float, limits: Sequence[RequestLimit]) -> Wait | None:
    if not (interval or limits):
        # Only a pause can be in the way, and reading that takes no lock.
        pace = Pace.objects.filter(source=service).first()
        return _traffic(pace).take_turn(time(), 0, ()) if pace else None
    with _changing(service) as traffic:
        return traffic.take_turn(time(), interval, limits)


def _pause(service: str, seconds: float, reason: str) -> None:
    with _changing(service) as traffic:
        traffic.pause(time(), seconds, reason)


@contextmanager
def _changing(service: str) -> Iterator[Traffic]:
    with transaction.atomic():
        pace, _ = Pace.objects.select_for_update().get_or_create(source=service)
        yield (traffic := _traffic(pace))
        if traffic != _traffic(pace):
            pace.free_at = datetime.fromtimestamp(traffic.free_at, UTC)
            pace.paused_until = datetime.fromtimestamp(traffic.paused_until, UTC)
            pace.sent, pace.pause_reason = traffic.sent, traffic.pause_reason
            pace.save()


def _traffic(pace: Pace) -> Traffic:
    paused_until = pace.paused_until.timestamp() if pace.paused_until else 0
    return Traffic(pace.free_at.timestamp(), list(pace.sent), paused_until, pace.pause_reason)
