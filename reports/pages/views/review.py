"""Deciding a gate."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from agents.errors import FootnoteError
from reports.errors import Conflict, Invalid
from reports.models import Approval
from reports.pages.display.article import Article
from reports.pages.display.diff import changes_between
from reports.pages.forms.decisions import ClarifyForm, DecisionForm, PlanForm, ToolsForm
from reports.pages.forms.draft import DraftForm
from reports.pages.views.shared import REFUSED, UserRequest, about, refuse
from reports.workflow import access, amending, approvals, change_requests, comments, papers
from reports.workflow.changes import edition_before

FORMS: dict[str, type[DecisionForm]] = {
    "clarify": ClarifyForm,
    "plan": PlanForm,
    "tools": ToolsForm,
    "draft": DraftForm,
    "steps": DecisionForm,
    "disclosure": DecisionForm,
}
EDITS = ("edit", "amend", "recheck")
CONFIRMATIONS = {
    "approve": "Approved.",
    "edit": "Your changes are saved.",
    "amend": "Saved. The new revision will come back for a decision.",
    "recheck": "The check is running again.",
    "revise": "Changes requested. The new revision will come back for a decision.",
    "reject": "Rejected.",
    "respond": "Your answer is sent.",
}


@login_required
def review(request: UserRequest, pk: int) -> HttpResponse:
    visible = access.visible_approvals(request.user).select_related("report__owner", "decided_by")
    approval = get_object_or_404(visible, pk=pk)
    form = FORMS[approval.kind](approval, request.POST if request.method == "POST" else None)
    status = 200
    if form.is_bound and "arrange" not in request.POST:
        status = REFUSED
        try:
            if form.is_valid() and form.pressed == "reassign":
                _reassign(request, approval, form.cleaned_data["names"])
                # What was typed and not sent is still the sender's, so the page stays.
                if not form.typed():
                    return redirect("inbox")
                status = 200
            elif form.is_valid():
                return _submit(request, approval, form)
        except FootnoteError as error:
            approval = get_object_or_404(visible, pk=pk)
            is_stale = isinstance(error, Invalid) and approval.status != Approval.Status.PENDING
            status = refuse(form, Conflict("This is no longer open.") if is_stale else error)
    context = _context(request, approval) | {"form": form}
    if request.htmx and not context["actions"]:
        # The plan's editor must keep what it holds, and a closed gate has no editor to send.
        return HttpResponse(status=204)
    return render(request, f"pages/review/{approval.kind}.html", context, status=status)


def _reassign(request: UserRequest, approval: Approval, names: list[str]) -> None:
    approvals.reassign(request.user, approval, names)
    messages.success(request, f"Reassigned to {', '.join(names)}.")


def _submit(request: UserRequest, approval: Approval, form: DecisionForm) -> HttpResponse:
    user, report = request.user, approval.report
    action, comment, value = form.decision()
    if isinstance(form, DraftForm) and action in ("amend", "recheck"):
        amending.amend(user, approval, form.verified, form.undone, action == "recheck", comment)
    else:
        approvals.decide(user, approval, action, comment, value)
    messages.success(request, CONFIRMATIONS[action])
    # An owner follows their report, and so does an editor, to whom it comes straight back.
    inbox = access.inbox(user)
    stays = report.owner_id == user.pk or action in EDITS or inbox.filter(report=report).exists()
    return redirect(report if stays or not inbox.exists() else "inbox")


def _context(request: UserRequest, approval: Approval) -> dict[str, Any]:
    user, report, revision = request.user, approval.report, approval.revision
    is_open = approval.status == Approval.Status.PENDING
    context = about(request, report) | {
        "approval": approval,
        "is_open": is_open,
        "actions": access.actions_for(user, approval),
        "refusals": list(dict.fromkeys(access.refusals(user, approval).values())),
        "may_reassign": is_open and access.may_reassign(user, approval),
        "successor": access.inbox(user).filter(report=report).exclude(pk=approval.pk).first(),
    }
    if revision:
        seen = approvals.note_sighting(user, revision)
        reissue = report.reissues.filter(created_at__lte=revision.created_at).last()
        # What came before this correction or refresh is compared as an edition.
        since = reissue.created_at if reissue else report.created_at
        seen = seen if seen and seen.created_at >= since else None
        same_kind = (
            access.visible_approvals(user)
            .filter(report=report, kind=approval.kind)
            .defer("payload")
        )
        rounds = same_kind.select_related("revision", "decided_by").defer("revision__content")
        context |= {
            "is_outdated": report.revisions.filter(kind=revision.kind).count() > revision.number,
            "reissue": reissue,
            "earlier_edition": reissue and edition_before(revision),
            "previous": seen,
            "changes": changes_between(seen, revision) if seen else [],
            "roles": rounds.filter(revision=revision).prefetch_related("users", "groups"),
            "earlier": rounds.filter(
                revision__number__lt=revision.number, created_at__gte=since
            ).exclude(action=""),
        }
        if approval.kind == Approval.Kind.DRAFT:
            context["article"] = Article(papers.paper_of(revision, user))
            context["open_threads"] = [t for t in comments.threads_on(user, revision) if t.is_open]
            context["may_ban"] = access.may_ban(user, approval)
            context["bans"] = change_requests.bans_of(report)
            context["kept_private"] = approvals.refused_disclosure(revision)
    return context
