"""What happened to a report: its events, its notes, its history and its trajectory."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.http import HttpResponse
from ninja import Field, Query, Router
from pydantic import BaseModel

from reports import models
from reports.api.http import LARGEST_NUMBER, ApiRequest, Paging, listing
from reports.api.reports import file_response, find_report
from reports.api.schemas import Json, Passage, moment
from reports.serving.downloads import attachment
from reports.workflow import access, privacy
from reports.workflow.notes import notes_for, with_passages
from reports.workflow.trajectory import trajectory_download

router = Router(tags=["Records"])


class EventFilter(Paging):
    limit: int = Field(1000, ge=1, le=1000)
    after: int = Field(0, ge=0, le=LARGEST_NUMBER, description="The last `seq` that you have.")


class Event(BaseModel):
    seq: int
    type: str
    agent: str
    message: str
    data: dict[str, Any]
    at: datetime


class Note(BaseModel):
    text: str
    kind: Literal["finding", "conflict", "gap"]
    item: int | None = Field(description="Its place in the brief's `items`, counted from 1.")
    agent: str
    passages: list[Passage]


class HistoryEntry(BaseModel):
    action: str
    actor: str | None = Field(description="Their name at the time. Null for Footnote itself.")
    kind: str
    role: str
    revision: int | None
    comment: str
    tool: str | None = Field(description="The tool whose call was decided, if one was.")
    arguments: dict[str, Any] | None = Field(description="That call's, with any edit.")
    at: datetime


@router.get("/reports/{uuid:report_id}/events", response=listing(Event))
def list_events(request: ApiRequest, report_id: UUID, query: Query[EventFilter]) -> HttpResponse:
    """The stored events that the WebSocket sends, in order."""
    report = find_report(request, report_id)
    is_open = access.may_see_working(request.auth, report)
    return query.answer(
        report.events.filter(seq__gt=query.after),
        lambda page: [(event if is_open else privacy.veiled(event)).as_json() for event in page],
    )


@router.get("/reports/{uuid:report_id}/notes", response=listing(Note))
def list_notes(request: ApiRequest, report_id: UUID, query: Query[Paging]) -> HttpResponse:
    """What the research has found so far, oldest first. For the owner alone."""
    report = find_report(request, report_id)
    return query.answer(
        notes_for(request.auth, report),
        lambda page: [_note(*pair) for pair in with_passages(report, page)],
    )


@router.get("/reports/{uuid:report_id}/history", response=listing(HistoryEntry))
def list_history(request: ApiRequest, report_id: UUID, query: Query[Paging]) -> HttpResponse:
    """Who did what on which revision, oldest first."""
    entries = privacy.history_for(request.auth, find_report(request, report_id))
    return query.answer(entries, lambda page: list(map(_entry, page)))


@router.get(
    "/reports/{uuid:report_id}/trajectory", openapi_extra=file_response("application/jsonl")
)
def download_trajectory(request: ApiRequest, report_id: UUID) -> HttpResponse:
    """Each route, prompt, tool call and result, with time and tokens, as JSON Lines.

    For anyone but the owner, `name`, `input`, `output` and `error` are empty.
    """
    return attachment(trajectory_download(request.auth, find_report(request, report_id)))


def _note(note: models.Note, passages: list[models.Passage]) -> Json:
    return {
        "text": note.text,
        "kind": note.kind,
        "item": note.item or None,
        "agent": note.agent,
        "passages": [
            {"number": p.number, "url": p.source.url, "page": p.page, "text": p.text}
            for p in passages
        ],
    }


def _entry(entry: models.HistoryEntry) -> Json:
    call = entry.approval if entry.kind == models.Approval.Kind.TOOLS else None
    return {
        "action": entry.action,
        "actor": entry.actor_name or None,
        "kind": entry.kind,
        "role": entry.role,
        "revision": entry.revision and entry.revision.number,
        "comment": entry.comment,
        "tool": call and call.payload["tool"],
        "arguments": call and call.arguments,
        "at": moment(entry.created_at),
    }
