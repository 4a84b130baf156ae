"""Reading a report, its earlier revisions and its history."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Max
from django.forms import IntegerField
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from agents.errors import FootnoteError
from agents.kit.contracts import Exporter
from reports.configuration.current import current_registry
from reports.models import Report, Revision
from reports.pages.display.article import Article
from reports.pages.display.diff import changes_between
from reports.pages.forms.follow_up import FollowUpForm, QuestionForm
from reports.pages.views.progress import live_page
from reports.pages.views.shared import (
    REFUSED,
    UserRequest,
    about,
    refuse,
    visible_report,
)
from reports.serving.downloads import attachment
from reports.workflow import access, approvals, copies, filing, papers, privacy


@login_required
@never_cache
def report(request: UserRequest, pk: UUID) -> HttpResponse:
    """A report's address leads to what matters now: the paper, a decision or the progress."""
    report = visible_report(request, pk)
    if report.document_id:
        return _published(request, report)
    if waiting := access.inbox(request.user).filter(report=report).only("pk").first():
        return redirect("approval", waiting.pk)
    return live_page(request, report)


def _published(request: UserRequest, report: Report) -> HttpResponse:
    exporters = current_registry().ready(Exporter)
    related = access.visible_reports(request.user).only(
        "title", "question", "status", "parent", "document"
    )
    context = about(request, report) | {
        "article": Article(papers.paper_of(papers.edition_of(report).revision, request.user)),
        "formats": [(name, e.label()) for name, e in exporters.items() if name != papers.TEXT],
        "parent": related.filter(pk=report.parent_id).first() if report.parent_id else None,
        "follow_ups": related.filter(parent=report).order_by("created_at"),
        "may_follow_up": access.may_follow_up(request.user, report) and not report.withdrawal,
        "form": QuestionForm(),
    }
    return render(request, "pages/report.html", context)


@login_required
def download(request: UserRequest, pk: UUID) -> HttpResponse:
    report = visible_report(request, pk)
    format, number = request.GET.get("format", papers.TEXT), request.GET.get("edition")
    try:
        edition = IntegerField(required=False).clean(number)
        copy, is_draft = request.GET.get("copy", "checked"), request.GET.get("draft") == "true"
        return attachment(
            copies.download(
                request.user, report, format, edition=edition, copy=copy, draft=is_draft
            )
        )
    except ValidationError:
        raise Http404("There is no such edition.") from None
    except FootnoteError as error:
        messages.error(request, str(error))
        return redirect(report)


@login_required
def follow_up(request: UserRequest, pk: UUID) -> HttpResponse:
    report = visible_report(request, pk)
    if not access.may_follow_up(request.user, report):
        raise PermissionDenied(filing.NOT_SHARED)
    form = FollowUpForm(request.user, report, request.POST if request.method == "POST" else None)
    status = REFUSED if form.errors else 200
    if form.is_valid():
        try:
            question = form.cleaned_data["question"]
            return redirect(filing.follow_up(request.user, report, question, **form.changes()))
        except FootnoteError as error:
            status = refuse(form, error)
    return render(request, "pages/follow_up.html", {"report": report, "form": form}, status=status)


@login_required
def revision(request: UserRequest, pk: UUID, kind: str, number: int) -> HttpResponse:
    report = visible_report(request, pk)
    revisions = access.visible_revisions(request.user).filter(report=report, kind=kind)
    shown = get_object_or_404(revisions, number=number)
    approvals.note_sighting(request.user, shown)
    previous = revisions.filter(number__lt=number).last()
    context = about(request, report) | {
        "revision": shown,
        "latest": revisions.aggregate(latest=Max("number"))["latest"],
        "previous": previous,
        "changes": changes_between(previous, shown) if previous else [],
        "article": Article(papers.paper_of(shown, request.user))
        if kind == Revision.Kind.DRAFT
        else None,
    }
    return render(request, "pages/revision.html", context)


@login_required
def history(request: UserRequest, pk: UUID) -> HttpResponse:
    report = visible_report(request, pk)
    entries = privacy.history_for(request.user, report)
    return render(request, "pages/history.html", about(request, report) | {"entries": entries})
