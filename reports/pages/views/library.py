"""The two lists: all reports, and the decisions that wait."""

from django.contrib.auth.decorators import login_required
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import render

from reports.fulltext import matching
from reports.models import Document, Status
from reports.pages.forms.simple import LibraryForm
from reports.pages.views.shared import UserRequest, page_of
from reports.workflow import access

BULKY = ("terms", "memory", "parameters", "usage")


@login_required
def library(request: UserRequest) -> HttpResponse:
    form = LibraryForm(request.GET)
    form.is_valid()
    wanted = {name: value for name, value in form.cleaned_data.items() if value}
    reports = matching(access.visible_reports(request.user), wanted.get("q", ""))
    if wanted.get("status") == Status.DONE:
        # It is published while its next edition is made, too.
        reports = reports.exclude(document=None)
    elif "status" in wanted:
        reports = reports.filter(status=wanted["status"])
    reports = reports.filter(strategy=wanted["strategy"]) if "strategy" in wanted else reports
    if owner := wanted.get("owner"):
        reports = (reports.filter if owner == "me" else reports.exclude)(owner=request.user)
    editions = Prefetch("document", Document.objects.select_related("withdrawal").defer("text"))
    page = page_of(request, reports.defer(*BULKY).prefetch_related("owner", editions))
    context = {"form": form, "page": page, "is_filtered": bool(wanted)}
    return render(request, "pages/library.html", context)


@login_required
def inbox(request: UserRequest) -> HttpResponse:
    approvals = access.inbox(request.user).select_related("report__owner", "revision")
    light = approvals.defer("payload", "revision__content", *(f"report__{name}" for name in BULKY))
    stranded = access.stranded_approvals().count() if request.user.is_superuser else 0
    context = {"page": page_of(request, light), "stranded": stranded}
    return render(request, "pages/inbox.html", context)
