"""A published report's editions, and what its owner does to make the next."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.errors import FootnoteError
from agents.kit.contracts import Exporter
from reports.configuration.current import current_registry
from reports.errors import Conflict
from reports.models import Reissue, Schedule
from reports.pages.display.article import Article
from reports.pages.forms.editions import NEVER, CorrectionForm, ScheduleForm, WithdrawalForm
from reports.pages.views.shared import (
    REFUSED,
    UserRequest,
    about,
    own_report,
    refuse,
    visible_report,
)
from reports.workflow import editions, papers, schedules


@login_required
def overview(request: UserRequest, pk: UUID) -> HttpResponse:
    is_post = request.method == "POST"
    report = (own_report if is_post else visible_report)(request, pk)
    if not report.document_id:
        return redirect(report)
    schedule = Schedule.objects.filter(report=report).first()
    initial = {"every": schedule.every, **schedule.budget} if schedule else {}
    form = ScheduleForm(request.POST if is_post else None, initial=initial)
    status = REFUSED if form.errors else 200
    if form.is_valid():
        try:
            if form.cleaned_data["every"] == NEVER:
                schedules.unschedule(request.user, report)
            else:
                schedules.schedule(request.user, report, schedules.Rhythm(**form.cleaned_data))
            messages.success(request, "The schedule is saved.")
            return redirect("editions", pk)
        except FootnoteError as error:
            status = refuse(form, error)
    rows = report.editions.select_related("reissue", "withdrawal").defer("text", "reissue__text")
    context = about(request, report) | {"editions": rows, "schedule": schedule, "form": form}
    return render(request, "pages/editions/overview.html", context, status=status)


@login_required
def edition(request: UserRequest, pk: UUID, number: int) -> HttpResponse:
    report = visible_report(request, pk)
    shown = get_object_or_404(report.editions, number=number)
    context = about(request, report) | {
        "edition": shown,
        "article": Article(papers.paper_of(shown.revision, request.user)),
        "exporters": [(name, e.label()) for name, e in current_registry().ready(Exporter).items()],
    }
    return render(request, "pages/editions/edition.html", context)


@login_required
def correct(request: UserRequest, pk: UUID) -> HttpResponse:
    report = own_report(request, pk)
    if not (latest := report.document) or report.request.is_audit:
        return redirect(report)
    initial = {"edition": latest.number, "text": editions.manuscript_of(latest)}
    # The words of a correction that came to nothing need not be typed again.
    last = report.reissues.filter(kind=Reissue.Kind.CORRECTION, created_at__gt=latest.published_at)
    unpublished = None if "afresh" in request.GET else last.last()
    if unpublished:
        initial |= {"text": unpublished.text, "reason": unpublished.reason}
    form = CorrectionForm(request.POST if request.method == "POST" else None, initial=initial)
    status = REFUSED if form.errors else 200
    if form.is_valid():
        typed = form.cleaned_data
        try:
            if typed["edition"] not in (None, latest.number):
                raise Conflict(
                    f"Edition {latest.number} was published while you typed, and this text would "
                    "undo it. Copy your changes, then open Correct again."
                )
            editions.correct(request.user, report, typed["text"], typed["reason"])
            return redirect("progress", pk)
        except FootnoteError as error:
            status = refuse(form, error)
    context = about(request, report) | {"form": form, "unpublished": unpublished}
    return render(request, "pages/editions/correct.html", context, status=status)


@login_required
@require_POST
def refresh(request: UserRequest, pk: UUID) -> HttpResponse:
    report = own_report(request, pk)
    try:
        editions.refresh(request.user, report)
    except FootnoteError as error:
        messages.error(request, str(error))
        return redirect(report)
    return redirect("progress", pk)


@login_required
def withdraw(request: UserRequest, pk: UUID) -> HttpResponse:
    report = own_report(request, pk)
    if not report.document_id:
        return redirect(report)
    form = WithdrawalForm(request.POST if request.method == "POST" else None)
    status = REFUSED if form.errors else 200
    if form.is_valid():
        try:
            return redirect(editions.withdraw(request.user, report, form.cleaned_data["reason"]))
        except FootnoteError as error:
            status = refuse(form, error)
    context = about(request, report) | {"form": form}
    return render(request, "pages/editions/withdraw.html", context, status=status)
