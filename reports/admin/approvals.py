"""Deciding and reassigning any gate."""

import json
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from agents.asking.decisions import ACTIONS
from agents.errors import FootnoteError
from reports.admin.base import RecordAdmin, user_of
from reports.admin.forms import AdminDecisionForm, ReassignForm
from reports.models import Approval, User
from reports.workflow import access
from reports.workflow.people import People

PENDING = Approval.Status.PENDING


@admin.register(Approval)
class ApprovalAdmin(RecordAdmin):
    list_display = ("__str__", "about", "owner", "assignees", "status", "created_at")
    list_filter = ("status", "kind")
    ordering = ("-created_at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Approval]:
        """Superusers also find what waits in others' reports, to reassign it unread."""
        user = user_of(request)
        readable = Exists(access.visible_approvals(user).filter(pk=OuterRef("pk")))
        shown = (
            Q(is_readable=True) | Q(status=PENDING) if user.is_superuser else Q(is_readable=True)
        )
        found = Approval.objects.annotate(is_readable=readable).filter(shown)
        return found.select_related("report__owner").prefetch_related("users", "groups")

    @admin.display(description="Report")
    def about(self, approval: Any) -> str:
        return str(approval.report if approval.is_readable else approval.report_id)

    def owner(self, approval: Approval) -> User | None:
        return approval.report.owner

    def assignees(self, approval: Approval) -> str:
        return ", ".join(People.of(approval).names)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        user = user_of(request)
        approval: Any = self.get_object(request, object_id)
        if approval is None:
            raise Http404
        is_post = request.method == "POST"
        is_reassigning = is_post and "reassign" in request.POST
        decision = reassignment = None
        if is_post and not is_reassigning and approval.is_readable:
            # It takes every action of the gate, so that the workflow says why one is refused.
            decision = AdminDecisionForm(approval, list(ACTIONS[approval.kind]), request.POST)
        elif actions := access.actions_for(user, approval):
            decision = AdminDecisionForm(approval, actions)
        if is_reassigning:
            reassignment = ReassignForm(request.POST)
        elif approval.status == PENDING and access.may_reassign(user, approval):
            reassignment = ReassignForm()

        sent = reassignment if is_reassigning else decision
        if sent and sent.is_valid() and self._apply(request, approval, sent):
            return redirect("admin:reports_approval_changelist")
        refused = access.refusals(user, approval) if approval.status == PENDING else {}
        context = self.admin_site.each_context(request) | {
            "title": str(approval),
            "opts": self.opts,
            "approval": approval,
            "about": self.about(approval),
            "assignees": self.assignees(approval),
            "shown": _shown(approval) if approval.is_readable else {},
            "refusals": dict.fromkeys(refused.values()),
            "decision": decision,
            "reassignment": reassignment,
        }
        return TemplateResponse(request, "admin/reports/approval.html", context)

    def _apply(self, request: HttpRequest, approval: Approval, form: forms.Form) -> bool:
        from reports.workflow.approvals import decide, reassign

        user, data = user_of(request), form.cleaned_data
        try:
            if isinstance(form, ReassignForm):
                reassign(user, approval, data["names"])
                outcome = "reassigned"
            else:
                decided = decide(user, approval, data["action"], data["comment"], data["value"])
                outcome = decided.get_status_display().lower()
        except FootnoteError as error:
            form.add_error(None, str(error))
            return False
        messages.success(request, f"{approval}: {outcome}.")
        return True


def _shown(approval: Approval) -> dict[str, str]:
    """The payload and the decision, less what only drives the form."""
    values = approval.payload | {"comment": approval.comment, "value": approval.value}
    return {
        name: value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
        for name, value in values.items()
        if value and name not in ("schema", "can_revise", "sections")
    }
