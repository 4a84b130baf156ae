"""A published report's editions, and making the next one."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from django.http import HttpResponse
from ninja import Field, Query, Router, Status
from pydantic import BaseModel

from agents.paper.draft import Verdict
from agents.paper.paper import SignOff
from reports import models
from reports.api.http import ApiRequest, Body, Paging, listing
from reports.api.reports import find_report
from reports.api.schemas import Json, Passage, Report, moment, report_json
from reports.workflow import access, changes, editions, papers, schedules

router = Router(tags=["Editions"])


class Edition(BaseModel):
    number: int
    kind: Literal["first", "correction", "refresh"]
    reason: str = Field(description="A correction's.")
    revision: int
    sha256: str
    sign_offs: list[SignOff]
    published_at: datetime


class WholeEdition(Edition):
    text: str = Field(description="The published .txt.")
    manuscript: str = Field(description="Its Markdown, to edit and send as a correction.")


class Change(BaseModel):
    change: Literal["changed", "added", "removed", "unsupported"]
    heading: str
    before: str | None
    after: str | None
    verdict: Verdict | None = Field(description="Of `after`, if that is a claim.")
    before_passages: list[Passage]
    after_passages: list[Passage]


class ChangeFilter(Paging):
    limit: int = Field(1000, ge=1, le=1000)
    edition: int | None = Field(None, description="What this edition changed, instead.")


class Reason(Body):
    reason: str = Field(description="Every reader sees it.")


class Correction(Reason):
    text: str = Field(description="The latest edition's whole `manuscript`, as edited.")


class Schedule(BaseModel):
    every: models.Schedule.Every | None = Field(description="Null if there is no schedule.")
    max_tokens: int | None = None
    max_cost: float | None = None
    due_at: datetime | None = None


@router.get("/reports/{uuid:report_id}/editions", response=listing(Edition))
def list_editions(request: ApiRequest, report_id: UUID, query: Query[Paging]) -> HttpResponse:
    """Newest first. `download?edition=N` gives each as it was signed."""
    rows = find_report(request, report_id).editions.select_related("revision", "reissue")
    light = rows.defer("text", "revision__content", "reissue__text")
    return query.answer(light, lambda page: list(map(_edition, page)))


@router.get("/reports/{uuid:report_id}/editions/{int:number}", response=WholeEdition)
def get_edition(request: ApiRequest, report_id: UUID, number: int) -> Json:
    edition = find_report(request, report_id).editions.get(number=number)
    return _edition(edition) | {"text": edition.text, "manuscript": editions.manuscript_of(edition)}


@router.get("/reports/{uuid:report_id}/changes", response=listing(Change))
def list_changes(request: ApiRequest, report_id: UUID, query: Query[ChangeFilter]) -> HttpResponse:
    """The report's `revision` against the edition before it, in reading order."""
    report = find_report(request, report_id)
    if query.edition is None:
        revision = changes.newest_for(request.auth, report)
    else:
        revision = papers.edition_of(report, query.edition).revision
    found = changes.changes_in(revision) if revision else []
    return query.answer(found, lambda page: list(map(_change, page)))


@router.post("/reports/{uuid:report_id}/corrections", response=Report)
def correct_report(request: ApiRequest, report_id: UUID, body: Correction) -> Json:
    """Queue the next edition from an edit. It is checked, and signed off as the first was."""
    report = editions.correct(request.auth, find_report(request, report_id), body.text, body.reason)
    return report_json(report, request.auth)


@router.post("/reports/{uuid:report_id}/refresh", response=Report)
def refresh_report(request: ApiRequest, report_id: UUID) -> Json:
    """Queue the next edition from today's sources. If nothing has changed, `reissue` says so."""
    report = editions.refresh(request.auth, find_report(request, report_id))
    return report_json(report, request.auth)


@router.post("/reports/{uuid:report_id}/withdraw", response=Report)
def withdraw_report(request: ApiRequest, report_id: UUID, body: Reason) -> Json:
    """Tell every reader not to rely on it. A correction publishes it again."""
    report = editions.withdraw(request.auth, find_report(request, report_id), body.reason)
    return report_json(report, request.auth)


@router.get("/reports/{uuid:report_id}/schedule", response=Schedule)
def get_schedule(request: ApiRequest, report_id: UUID) -> Json:
    report = find_report(request, report_id)
    access.require_owner(request.auth, report)
    return _schedule(models.Schedule.objects.filter(report=report).first())


@router.put("/reports/{uuid:report_id}/schedule", response=Schedule)
def set_schedule(request: ApiRequest, report_id: UUID, body: schedules.Rhythm) -> Json:
    """Refresh it regularly. You are told only if something has changed or failed."""
    return _schedule(schedules.schedule(request.auth, find_report(request, report_id), body))


@router.delete("/reports/{uuid:report_id}/schedule", response={204: None})
def delete_schedule(request: ApiRequest, report_id: UUID) -> Status[None]:
    schedules.unschedule(request.auth, find_report(request, report_id))
    return Status(204, None)


def _edition(edition: models.Document) -> Json:
    return {
        "number": edition.number,
        "kind": edition.reissue.kind if edition.reissue else "first",
        "reason": edition.reissue.reason if edition.reissue else "",
        "revision": edition.revision.number,
        "sha256": edition.sha256,
        "sign_offs": edition.sign_offs,
        "published_at": moment(edition.published_at),
    }


def _change(found: changes.Evidenced) -> Json:
    before, after = found.change.before, found.change.after
    return {
        "change": found.change.kind,
        "heading": found.change.heading,
        "before": before and before.text,
        "after": after and after.text,
        "verdict": after and after.verdict,
        "before_passages": _passages(found.before),
        "after_passages": _passages(found.after),
    }


def _passages(cited: changes.Cited) -> list[Json]:
    return [{"number": p.number, "url": o.url, "page": p.page, "text": p.text} for p, o in cited]


def _schedule(schedule: models.Schedule | None) -> Json:
    if schedule is None:
        return {"every": None}
    return {"every": schedule.every, "due_at": moment(schedule.due_at), **schedule.budget}
