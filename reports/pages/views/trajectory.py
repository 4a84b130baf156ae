"""What a run did, step by step."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.db.models import Max, Min
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from reports.pages.views.shared import UserRequest, about, page_of, visible_report
from reports.serving.downloads import attachment
from reports.workflow.access import may_see_notes
from reports.workflow.trajectory import steps_for, trajectory_download


@login_required
def timeline(request: UserRequest, pk: UUID) -> HttpResponse:
    """Prompts are long, so a step's own are fetched when it is opened."""
    report = visible_report(request, pk)
    context = about(request, report) | {
        "page": page_of(request, steps_for(request.user, report, without=("input", "output")), 100),
        "may_see_notes": may_see_notes(request.user, report),
        **report.steps.aggregate(first=Min("started_at"), longest=Max("seconds")),
    }
    return render(request, "pages/trajectory.html", context)


@login_required
def step(request: UserRequest, pk: UUID, step: int) -> HttpResponse:
    report = visible_report(request, pk)
    context = about(request, report) | {
        "step": get_object_or_404(steps_for(request.user, report), pk=step),
        "may_see_notes": may_see_notes(request.user, report),
    }
    return render(request, "pages/parts/step.html" if request.htmx else "pages/step.html", context)


@login_required
def export(request: UserRequest, pk: UUID) -> HttpResponse:
    return attachment(trajectory_download(request.user, visible_report(request, pk)))
