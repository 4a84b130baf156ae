"""Requesting reports, reading them and managing them."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from ninja import Field, P, Query, QueryEx, Router, Status

from agents.asking.depth import Depth
from reports import models
from reports.api.http import ApiRequest, Body, Names, Paging, listing
from reports.api.schemas import Json, Report, report_json, reports_json
from reports.fulltext import matching
from reports.serving.downloads import attachment
from reports.workflow import copies, filing, lifecycle, papers
from reports.workflow.access import require_owner, visible_reports
from reports.workflow.orders import Order
from reports.workflow.people import People

router = Router(tags=["Reports"])


class ReportFilter(Paging):
    limit: int = Field(20, ge=1, le=200)
    status: models.Status | None = None
    strategy: str | None = None
    q: str = Field("", max_length=1000, description="Words in the question, title or draft.")

    def ids_for(self, reader: models.User) -> QuerySet[Any, UUID]:
        chosen = self.model_dump(include={"status", "strategy"}, exclude_none=True)
        reports = matching(visible_reports(reader).filter(**chosen), self.q)
        return reports.values_list("pk", flat=True)


class Renaming(Body):
    title: str


class FollowUp(Body):
    """A field that is left out is as in the report that this follows up."""

    question: str
    strategy: str | None = None
    depth: Depth | None = None
    sources: list[str] | None = None
    collections: list[UUID] | None = None
    reviewers: dict[str, list[str]] | None = None


def find_report(request: ApiRequest, report_id: UUID) -> models.Report:
    return visible_reports(request.auth).get(pk=report_id)


def file_response(media_type: str) -> dict[str, Any]:
    """Says in the OpenAPI schema that a route answers with a file."""
    content = {media_type: {"schema": {"type": "string", "format": "binary"}}}
    return {"responses": {200: {"description": "The file", "content": content}}}


@router.post("/reports", response={201: Report})
def create_report(request: ApiRequest, order: Order) -> Json:
    """Queue a report. Follow it on `/ws/reports/{id}/`, or poll it."""
    return report_json(filing.file_report(request.auth, order), request.auth)


@router.get("/reports", response=listing(Report))
def list_reports(request: ApiRequest, query: Query[ReportFilter]) -> HttpResponse:
    """Your own, those shared with you and those that you review, newest first."""
    return query.answer(
        query.ids_for(request.auth), lambda ids: reports_json(list(ids), request.auth)
    )


@router.get("/reports/{uuid:report_id}", response=Report)
def get_report(request: ApiRequest, report_id: UUID) -> Json:
    return report_json(find_report(request, report_id), request.auth)


@router.patch("/reports/{uuid:report_id}", response=Report)
def rename_report(request: ApiRequest, report_id: UUID, body: Renaming) -> Json:
    """Change its name in the library. A published document keeps its own title."""
    return report_json(
        lifecycle.rename(request.auth, find_report(request, report_id), body.title), request.auth
    )


@router.delete("/reports/{uuid:report_id}", response={204: None})
def delete_report(request: ApiRequest, report_id: UUID) -> Status[None]:
    """Remove it with its evidence, checkpoints and history. A run under way stops."""
    lifecycle.delete(request.auth, find_report(request, report_id))
    return Status(204, None)


@router.get("/reports/{uuid:report_id}/download", openapi_extra=file_response("*/*"))
def download_report(
    request: ApiRequest,
    report_id: UUID,
    format: str = papers.TEXT,
    edition: int | None = None,
    form: QueryEx[copies.Copy, P(alias="copy")] = "checked",
    draft: bool = False,
) -> HttpResponse:
    """The published whitepaper, or 409 before it is published.

    `format` names an exporter: `txt`, `md`, `html`, `pdf`, `docx`, `bib`, `zip` or a plugin's.
    `edition` is the latest unless given. `copy=clean` leaves out the check's marks, if no warning
    is unresolved. `draft=true` gives the unpublished draft, marked as one.
    """
    report = find_report(request, report_id)
    return attachment(
        copies.download(request.auth, report, format, edition=edition, copy=form, draft=draft)
    )


@router.post("/reports/{uuid:report_id}/cancel", response=Report)
def cancel_report(request: ApiRequest, report_id: UUID) -> Json:
    return report_json(
        lifecycle.cancel(request.auth, find_report(request, report_id)), request.auth
    )


@router.post("/reports/{uuid:report_id}/retry", response=Report)
def retry_report(request: ApiRequest, report_id: UUID) -> Json:
    """Carry a failed or cancelled report on from its last checkpoint."""
    return report_json(lifecycle.retry(request.auth, find_report(request, report_id)), request.auth)


@router.post("/reports/{uuid:report_id}/follow-ups", response={201: Report})
def follow_up_report(request: ApiRequest, report_id: UUID, body: FollowUp) -> Json:
    """A new report that remembers this one and starts from its evidence."""
    parent = find_report(request, report_id)
    return report_json(
        filing.follow_up(request.auth, parent, **body.model_dump(exclude_none=True)), request.auth
    )


@router.get("/reports/{uuid:report_id}/sharing", response=Names)
def get_sharing(request: ApiRequest, report_id: UUID) -> Json:
    """Who may read it besides its owner and its reviewers."""
    report = find_report(request, report_id)
    require_owner(request.auth, report)
    return _sharing(report)


@router.put("/reports/{uuid:report_id}/sharing", response=Names)
def set_sharing(request: ApiRequest, report_id: UUID, body: Names) -> Json:
    """Share it with exactly these users and groups."""
    return _sharing(lifecycle.share(request.auth, find_report(request, report_id), body.names))


def _sharing(report: models.Report) -> Json:
    return {"names": People.sharing(report).names}
