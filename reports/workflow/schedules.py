"""Refreshing a report at regular times."""

import calendar
import logging
from datetime import datetime, timedelta
from itertools import count
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel, ConfigDict, Field

from agents.errors import FootnoteError
from reports import signals
from reports.models import Reissue, Report, Schedule, User
from reports.workflow import access, editions, logbook

logger = logging.getLogger(__name__)

MONTHS = {Schedule.Every.MONTHLY.value: 1, Schedule.Every.QUARTERLY.value: 3}


class Rhythm(BaseModel):
    """A budget holds for each refresh. One that is left out is as in the report's request."""

    model_config = ConfigDict(extra="forbid")

    every: Schedule.Every
    max_tokens: int | None = Field(None, ge=1, le=10**9)
    max_cost: float | None = Field(None, gt=0, le=10**6, description="US dollars.")


@transaction.atomic
def schedule(user: User, report: Report, rhythm: Rhythm) -> Schedule:
    """The first refresh is a period from now. A change of budget alone keeps the dates."""
    access.require_owner(user, report)
    report = logbook.locked(report.pk)
    budget = rhythm.model_dump(exclude={"every"}, exclude_none=True)
    editions.require_refreshable(report, budget)
    same = Schedule.objects.filter(report=report, every=rhythm.every).first()
    since = same.since if same else timezone.now()
    due_at = same.due_at if same else next_after(since, since, rhythm.every)
    values = {"every": rhythm.every, "budget": budget, "since": since, "due_at": due_at}
    logbook.remember(report, user, "scheduled", comment=rhythm.every)
    return Schedule.objects.update_or_create(values, report=report)[0]


@transaction.atomic
def unschedule(user: User, report: Report) -> None:
    access.require_owner(user, report)
    report = logbook.locked(report.pk)
    if Schedule.objects.filter(report=report).delete()[0]:
        logbook.remember(report, user, "unscheduled")


def start_due() -> None:
    """Start each refresh that is due, once, however many turns it has missed."""
    due = Schedule.objects.filter(due_at__lte=timezone.now())
    for report_id in list(due.values_list("report", flat=True)):
        try:
            _start(report_id)
        except Exception:
            logger.exception("The refresh of report %s could not be started.", report_id)


def next_after(moment: datetime, since: datetime, every: str) -> datetime:
    """Counted from `since`, so that the 31st stays the 31st after a shorter month."""

    def turn(number: int) -> datetime:
        if every not in MONTHS:
            return since + timedelta(weeks=number)
        year, month = divmod(since.year * 12 + since.month - 1 + number * MONTHS[every], 12)
        day = min(since.day, calendar.monthrange(year, month + 1)[1])
        return since.replace(year=year, month=month + 1, day=day)

    return next(due for due in map(turn, count(1)) if due > moment)


@transaction.atomic
def _start(report_id: UUID) -> None:
    report, now = logbook.locked(report_id), timezone.now()
    # Under the lock, only the first of several workers still finds it due.
    if not (due := Schedule.objects.filter(report=report, due_at__lte=now).first()):
        return
    due.due_at = next_after(now, due.since, due.every)
    due.save()
    if report.is_unfinished or not (report.owner and report.owner.is_active):
        return
    try:
        with transaction.atomic():
            editions.begin_refresh(report, Reissue(kind=Reissue.Kind.REFRESH, budget=due.budget))
    except FootnoteError as error:
        failed = {"outcome": Reissue.Outcome.FAILED, "message": str(error)}
        reissue = report.reissues.create(kind=Reissue.Kind.REFRESH, **failed)
        logbook.remember(report, None, "refresh_failed")
        signals.reissue_ended.send_robust(Report, report=report, reissue=reissue)
