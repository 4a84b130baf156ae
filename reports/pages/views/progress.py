"""The live page. Its socket only says that there is news: the server renders all of it."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from agents.kit.contracts import Strategy
from agents.text.language import is_right_to_left
from reports.configuration.current import current_registry
from reports.models import Report, Revision, Status
from reports.pages.display.run import Progress
from reports.pages.views.shared import UserRequest, about, visible_report
from reports.workflow import access


@login_required
def progress(request: UserRequest, pk: UUID) -> HttpResponse:
    return live_page(request, visible_report(request, pk))


def live_page(request: UserRequest, report: Report) -> HttpResponse:
    from agents.kit.diagram import graph_svg

    context = _context(request, Progress(report, request.user))
    if strategy := current_registry().all(Strategy).get(report.strategy):
        context["graph"] = graph_svg(strategy)
    return render(request, "pages/progress.html", context)


@login_required
@never_cache
def updates(request: UserRequest, pk: UUID, after: int) -> HttpResponse:
    """The parts of the live page that have changed since the event `after`."""
    report = visible_report(request, pk)
    run = Progress(report, request.user, after)
    context = _context(request, run)
    is_called = context["mine"] and run.fresh_types & {"waiting", "reassigned"}
    context["moves_on"] = is_called or (report.status == Status.DONE and run.fresh)
    if is_called and report.document_id:
        context["next"] = reverse("approval", args=[min(context["mine"])])
    return render(request, "pages/progress/updates.html", context)


def _context(request: UserRequest, run: Progress) -> dict[str, Any]:
    report = run.report
    language = report.parameters.get("language", "en")
    drafts = report.revisions.filter(kind=Revision.Kind.DRAFT)
    return about(request, report) | {
        "run": run,
        "mine": set(access.inbox(request.user).filter(report=report).values_list("pk", flat=True)),
        "last_draft": drafts.values_list("number", flat=True).last(),
        "language": language,
        "direction": "rtl" if is_right_to_left(language) else "ltr",
    }
