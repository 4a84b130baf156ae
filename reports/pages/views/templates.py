"""Listing, writing and deleting templates."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.errors import FootnoteError
from reports.models import Template
from reports.pages.forms.templates import TemplateForm
from reports.pages.views.shared import REFUSED, UserRequest, refuse, visible_report
from reports.workflow import access, comments, filing, templates


@login_required
def listing(request: UserRequest) -> HttpResponse:
    user, usable = request.user, templates.usable_templates(request.user)
    rows = [
        (one, access.may_change_template(user, one), usable[one.key].scope == one.scope)
        for one in templates.templates_for(user)
    ]
    return render(request, "pages/templates.html", {"rows": rows})


@login_required
def create(request: UserRequest) -> HttpResponse:
    copied = templates.usable_templates(request.user).get(request.GET.get("copy", ""))
    return _write(request, _values(copied) | {"scope": "personal"} if copied else {})


@login_required
def from_report(request: UserRequest, pk: UUID) -> HttpResponse:
    """The outline comes from the draft, since a plan or a brief may be the owner's alone."""
    report = visible_report(request, pk)
    order = filing.order_of(report)
    initial = order.model_dump(mode="json", include=set(templates.Contents.model_fields))
    if revision := comments.draft_for(request.user, report):
        draft = revision.draft
        headings = (b.text for b in draft.blocks if b.kind == "heading" and b.level == 2)
        initial["headings"] = [text for text in headings if text != draft.labels.get("summary")]
    if access.is_owner(request.user, report):
        initial["headings"] = report.request.headings or initial.get("headings")
        initial["instructions"] = report.request.instructions
    return _write(request, initial | {"words": report.request.words})


@login_required
def edit(request: UserRequest, pk: int) -> HttpResponse:
    template = _changeable(request, pk)
    return _write(request, _values(template), template)


@login_required
@require_POST
def delete(request: UserRequest, pk: int) -> HttpResponse:
    templates.delete(request.user, template := _changeable(request, pk))
    messages.success(request, f"Deleted the template “{template}”.")
    return redirect("templates")


def _write(
    request: UserRequest, initial: dict[str, Any], old: Template | None = None
) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = TemplateForm(data, user=request.user, initial=initial)
    status = REFUSED if form.errors else 200
    if form.is_valid():
        try:
            saved = templates.save(request.user, form.contents(), old)
        except FootnoteError as error:
            status = refuse(form, error)
        else:
            messages.success(request, f"Saved the template “{saved}”.")
            return redirect("templates")
    return render(request, "pages/template.html", {"form": form, "old": old}, status=status)


def _changeable(request: UserRequest, pk: int) -> Template:
    template = get_object_or_404(access.visible_templates(request.user), pk=pk)
    if not access.may_change_template(request.user, template):
        raise PermissionDenied(templates.NOT_YOURS)
    return template


def _values(template: Template) -> dict[str, Any]:
    return {name: getattr(template, name) for name in templates.Contents.model_fields}
