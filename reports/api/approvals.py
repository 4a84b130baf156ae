"""The inbox, and deciding a gate."""

from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from ninja import Field, Query, Router
from pydantic import BaseModel

from agents.asking.decisions import Action, AnyGate
from agents.paper.amending import is_dropped
from reports import models
from reports.api.http import ApiRequest, Body, Names, Paging, listing
from reports.api.reports import find_report
from reports.api.schemas import Json, moment
from reports.errors import Invalid
from reports.workflow import access, amending, approvals
from reports.workflow.people import People

router = Router(tags=["Approvals"])
# The model's own enum has the same name as a report's, and the schema would confuse them.
ApprovalStatus = StrEnum("ApprovalStatus", models.Approval.Status.values)  # type: ignore[misc]


class ApprovalFilter(Paging):
    status: ApprovalStatus | None = None


class Decision(Body):
    action: Action
    comment: str | None = None
    value: Any = Field(
        None,
        description="To `edit`: a draft's whole Markdown text, a plan's `{title, sections}` or "
        "`{approach}`, or a tool's arguments. To `respond`: text. To `revise` single sections: "
        '`{"sections": {HEADING: COMMENT}}`, and to ban sources as well, `"sources": [URL]`. '
        "To `approve` a tool or steps for the rest of the "
        'run: `{"always": true}`.',
    )


class Amendment(Body):
    verify: dict[str, str] = Field({}, description="For each doubted claim's `id`, your reason.")
    undo: list[str] = Field([], description="Ids from the approval's `repairs`.")
    recheck: bool = Field(False, description="Retry the check alone, if it failed.")
    comment: str | None = None


class Ban(Body):
    sources: list[str] = Field(min_length=1, description="Each `url`, as a claim's passage has it.")
    reason: str = ""


class Stranded(BaseModel):
    """Nothing of the report's content: an administrator may not be among its readers."""

    id: int
    report_id: UUID
    owner: str | None
    kind: AnyGate
    role: str
    assignees: list[str]
    created_at: datetime


class Repair(BaseModel):
    id: str
    original: str
    text: str | None = Field(description="What the check rewrote it to. Null if it was dropped.")


class Approval(BaseModel):
    id: int
    report_id: UUID
    kind: AnyGate
    role: str = Field(description="Empty unless it is one role's sign-off.")
    status: ApprovalStatus
    revision: int | None
    payload: dict[str, Any] = Field(description="What there is to decide on.")
    assignees: list[str]
    created_at: datetime
    action: Action | None
    comment: str
    value: Any
    decided_by: str | None
    decided_at: datetime | None


class ApprovalDetail(Approval):
    actions: list[Action] = Field(description="What you can decide now.")
    repairs: list[Repair] = Field(description="The check's rewrites and removals in a draft.")


@router.get("/approvals", response=listing(Approval))
def list_approvals(request: ApiRequest, query: Query[ApprovalFilter]) -> HttpResponse:
    """Those assigned to you, oldest first. With `status=pending` it is your inbox."""
    return _listed(access.assigned_approvals(request.auth), query)


@router.get("/reports/{uuid:report_id}/approvals", response=listing(Approval))
def list_report_approvals(
    request: ApiRequest, report_id: UUID, query: Query[ApprovalFilter]
) -> HttpResponse:
    """Those of a report's approvals that you may read, whoever they are assigned to."""
    visible = access.visible_approvals(request.auth)
    return _listed(visible.filter(report=find_report(request, report_id)), query)


@router.get("/approvals/{int:approval_id}", response=ApprovalDetail)
def get_approval(request: ApiRequest, approval_id: int) -> Json:
    return _detail(request, _find(request, approval_id))


@router.post("/approvals/{int:approval_id}/decision", response=ApprovalDetail)
def decide(request: ApiRequest, approval_id: int, body: Decision) -> Json:
    """409 if it is already decided or outdated. A decision that does not fit leaves it open."""
    approval, comment = _find(request, approval_id), body.comment or ""
    decided = approvals.decide(request.auth, approval, body.action, comment, body.value)
    return _detail(request, decided)


@router.post("/approvals/{int:approval_id}/amend", response=ApprovalDetail)
def amend(request: ApiRequest, approval_id: int, body: Amendment) -> Json:
    """Verify claims, undo repairs or retry the check. It is an `edit`: a new revision follows."""
    approval, comment = _find(request, approval_id), body.comment or ""
    decided = amending.amend(request.auth, approval, body.verify, body.undo, body.recheck, comment)
    return _detail(request, decided)


@router.post("/approvals/{int:approval_id}/ban", response=ApprovalDetail)
def ban_sources(request: ApiRequest, approval_id: int, body: Ban) -> Json:
    """Do not use these sources. It is a `revise`, and needs no model to remove their claims."""
    approval = _find(request, approval_id)
    if approval.kind != models.Approval.Kind.DRAFT:
        raise Invalid("Only a draft has sources to ban.")
    return _detail(
        request, approvals.decide(request.auth, approval, "revise", "", body.model_dump())
    )


@router.get("/stranded-approvals", response=listing(Stranded))
def list_stranded(request: ApiRequest, query: Query[Paging]) -> HttpResponse:
    """For administrators: the decisions that wait for nobody who could make them."""
    found = _stranded(request).select_related("report__owner").prefetch_related("users", "groups")
    return query.answer(found, lambda page: list(map(_outline, page)))


@router.post("/stranded-approvals/{int:approval_id}/reassign", response=Stranded)
def reassign_stranded(request: ApiRequest, approval_id: int, body: Names) -> Json:
    approval = _stranded(request).get(pk=approval_id)
    return _outline(approvals.reassign(request.auth, approval, body.names))


@router.post("/approvals/{int:approval_id}/reassign", response=ApprovalDetail)
def reassign(request: ApiRequest, approval_id: int, body: Names) -> Json:
    """Hand it to other people. For a role, later revisions go to them too."""
    approval = approvals.reassign(request.auth, _find(request, approval_id), body.names)
    return _detail(request, approval)


def _find(request: ApiRequest, approval_id: int) -> models.Approval:
    return access.visible_approvals(request.auth).get(pk=approval_id)


def _stranded(request: ApiRequest) -> QuerySet[models.Approval]:
    access.require_administrator(request.auth)
    return access.stranded_approvals()


def _outline(approval: models.Approval) -> Json:
    owner = approval.report.owner
    facts = _approval(approval) | {"owner": owner and owner.username}
    return {name: facts[name] for name in Stranded.model_fields}


def _listed(found: QuerySet[models.Approval], query: ApprovalFilter) -> HttpResponse:
    found = found.filter(status=query.status) if query.status else found
    found = found.select_related("revision", "decided_by").defer("revision__content")
    return query.answer(
        found.prefetch_related("users", "groups"), lambda page: list(map(_approval, page))
    )


def _detail(request: ApiRequest, approval: models.Approval) -> Json:
    return _approval(approval) | {
        "actions": access.actions_for(request.auth, approval),
        "repairs": [
            {
                "id": name,
                "original": c.original or c.text,
                "text": None if is_dropped(name) else c.text,
            }
            for name, c in amending.repairs_for(request.auth, approval).items()
        ],
    }


def _approval(approval: models.Approval) -> Json:
    return {
        "id": approval.pk,
        "report_id": approval.report_id,
        "kind": approval.kind,
        "role": approval.role,
        "status": approval.status,
        "revision": approval.revision and approval.revision.number,
        "payload": approval.payload,
        "assignees": People.of(approval).names,
        "created_at": moment(approval.created_at),
        "action": approval.action or None,
        "comment": approval.comment,
        "value": approval.value,
        "decided_by": approval.decided_by and approval.decided_by.username,
        "decided_at": moment(approval.decided_at),
    }
