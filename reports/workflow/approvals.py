"""Opening a gate, deciding it, and handing it to someone else."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from agents.asking.decisions import InvalidDecision, validate
from agents.paper.amending import Amendment
from agents.text.storable import storable
from reports import signals
from reports.errors import Conflict, Invalid, NotAllowed
from reports.models import Approval, Report, Revision, Sighting, Status, User
from reports.workflow import change_requests, logbook, states
from reports.workflow.access import may_ban, may_reassign, refusals
from reports.workflow.filing import require_approver
from reports.workflow.people import People

LONGEST_COMMENT = 10_000


def open_gate(report: Report, interrupt_id: str, gate: dict[str, Any]) -> bool:
    """Make sure that an interrupt has its Approval, and say whether it still needs a decision."""
    kind, payload = gate["gate"], gate["payload"]
    revision = report.revisions.filter(kind=kind, number=payload.get("revision")).first()
    role = gate["subject"] if kind == Approval.Kind.DRAFT else ""
    values = {"kind": kind, "role": role, "revision": revision, "payload": payload}
    approval, is_new = report.approvals.get_or_create(
        key=gate["key"], defaults=values | {"interrupt_id": interrupt_id}
    )
    if is_new:
        owner = People([report.owner] if report.owner else [])
        (People.of(report.roles.get(name=role)) if role else owner).assign(approval)
    elif approval.status == Approval.Status.CANCELLED:
        states.make(states.REOPEN, approval)
    else:
        return approval.status == Approval.Status.PENDING
    message = f"Waiting for a decision: {approval}" + (
        f", revision {revision.number}." if revision else "."
    )
    logbook.log(report, "waiting", message, approval=approval.pk, kind=kind, role=role)
    _call_assignees(approval)
    return True


@transaction.atomic
def decide(
    user: User, approval: Approval, action: str, comment: str = "", value: Any = None
) -> Approval:
    """Store the decision and queue the run in one transaction, so a crash cannot part them."""
    report = logbook.locked(approval.report_id)
    approval = _still_open(report, approval)
    comment, value = storable([comment.strip(), value])
    is_request = (approval.kind, action) == (Approval.Kind.DRAFT, "revise")
    asked = value if is_request and isinstance(value, dict) else {}
    only_bans = asked.get("sources") and not (comment or asked.get("sections"))
    reason = refusals(user, approval).get(action)
    if reason and not (only_bans and may_ban(user, approval)):
        raise NotAllowed(reason)
    attached = change_requests.attached_to(user, approval, asked) if is_request else {}
    value = {"sections": {}} | asked if "sources" in asked else value
    if len(comment) > LONGEST_COMMENT:
        raise Invalid(f"A comment has at most {LONGEST_COMMENT:,} characters.", "comment")
    try:
        if isinstance(value, Amendment):
            approval.value = value.model_dump(mode="json")
        else:
            approval.value = validate(
                approval.kind, approval.payload, action, comment, value, attached
            )
    except InvalidDecision as error:
        raise Invalid(str(error), "value") from None

    decided = {"action": action, "comment": comment, "decided_by": user}
    states.make(states.DECISIONS[action], approval, decided_at=timezone.now(), **decided)
    _record(report, approval, user)

    if action == "reject" and approval.kind not in Approval.SURVIVE_REJECTION:
        states.end(report, states.REJECT, f"Rejected by {user}. {comment}".strip())
        return approval
    if approval.revision and action != "approve":
        states.close_approvals(report, states.SUPERSEDE, revision=approval.revision)
    elif approval.value == {"always": True} and action == "approve":
        same = {"payload__tool": approval.payload["tool"]} if "tool" in approval.payload else {}
        states.close_approvals(report, states.SUPERSEDE, kind=approval.kind, **same)
    # A stretch that is under way finds the decision when it ends, so resumes never overlap.
    if report.status == Status.WAITING:
        states.requeue(report, states.RESUME)
    return approval


@transaction.atomic
def reassign(user: User, approval: Approval, names: list[str]) -> Approval:
    """Hand the decision to other people. For a role, later revisions go to them too."""
    report = logbook.locked(approval.report_id)
    approval = _still_open(report, approval)
    if not may_reassign(user, approval):
        raise NotAllowed("Only an assignee or an administrator can reassign this decision.")
    people = People.named(storable(names), "names")
    owner = report.owner if approval.kind == Approval.Kind.DRAFT else None
    require_approver(people, owner, "this decision", "names")
    people.assign(approval)
    if approval.role:
        people.assign(report.roles.get(name=approval.role))
    listed = ", ".join(people.names)
    logbook.remember(report, user, "reassigned", comment=listed, **_subject(approval))
    logbook.log(
        report, "reassigned", f"{user} reassigned {approval} to {listed}.", approval=approval.pk
    )
    _call_assignees(approval)
    return approval


def note_sighting(user: User, revision: Revision) -> Revision | None:
    """Note that the user opened this revision, and return the last earlier one that they saw."""
    Sighting.objects.get_or_create(user=user, revision=revision)
    earlier = revision.report.revisions.filter(kind=revision.kind, number__lt=revision.number)
    return earlier.filter(sightings__user=user).last()


def refused_disclosure(revision: Revision) -> Approval | None:
    """The owner's refusal, if that is why this draft is the same as the one before."""
    earlier = revision.report.approvals.filter(decided_at__lte=revision.created_at)
    steering = earlier.filter(kind__in=(Approval.Kind.DRAFT, Approval.Kind.DISCLOSURE))
    last = steering.defer("payload").order_by("decided_at").last()
    is_refusal = last and (last.kind, last.status) == ("disclosure", Approval.Status.REJECTED)
    return last if is_refusal else None


def _still_open(report: Report, approval: Approval) -> Approval:
    approval = report.approvals.get(pk=approval.pk)
    if approval.status == Approval.Status.PENDING:
        return approval
    if approval.decided_by:
        outcome = approval.get_status_display().lower()
        raise Conflict(f"{approval.decided_by} has already decided this: {outcome}.")
    if not report.is_unfinished:
        raise Conflict(f"This report is {report.status}, so it takes no more decisions.")
    if approval.revision:
        raise Conflict(f"Revision {approval.revision.number} is outdated: a newer one replaces it.")
    raise Conflict("Another decision has already settled this.")


def _record(report: Report, approval: Approval, user: User) -> None:
    words = [approval.comment]
    value: Any = approval.value
    if approval.action == "revise":
        words += [f"{heading}: {note}" for heading, note in value["sections"].items()]
        words += [f"“{c['sentence']}”: {c['text']}" for c in value.get("comments", [])]
    elif approval.action == "respond" and value != approval.comment:
        words.append(value)
    comment = "\n".join(filter(None, words))
    logbook.remember(report, user, approval.action, comment=comment, **_subject(approval))
    if approval.action == "revise":
        change_requests.remember_bans(report, approval, user)
    if approval.revision:
        note_sighting(user, approval.revision)
    message = f"{approval}: {approval.get_status_display().lower()} by {user}."
    logbook.log(report, "decision", message, approval=approval.pk, action=approval.action)
    logbook.announce_inbox()


def _subject(approval: Approval) -> dict[str, Any]:
    about = {"kind": approval.kind, "role": approval.role, "revision": approval.revision}
    return about | {"approval": approval}


def _call_assignees(approval: Approval) -> None:
    signals.approval_opened.send_robust(Approval, approval=approval)
    logbook.announce_inbox()
