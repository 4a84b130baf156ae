"""One question's reports side by side."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from agents.errors import FootnoteError
from agents.journal.steps import fingerprint
from reports.models import ACTIVE
from reports.pages.display.article import Article
from reports.pages.views.shared import UserRequest
from reports.workflow import comparisons, papers


@login_required
def comparison(request: UserRequest, pk: UUID) -> HttpResponse:
    shown = get_object_or_404(comparisons.visible_comparisons(request.user), pk=pk)
    statuses = list(shown.reports.values_list("status", flat=True))
    state = fingerprint(statuses, shown.pairs, shown.error)
    if request.htmx:
        is_same = request.GET.get("state") == state
        return HttpResponse(status=204) if is_same else HttpResponseClientRefresh()
    columns = [
        (score, Article(papers.paper_of(draft), f"r{index}-") if draft else None)
        for index, score in enumerate(comparisons.scores(shown))
        for draft in [papers.latest_draft(score.report)]
    ]
    strategies = {str(score.report.pk): score.report.strategy for score, _ in columns}
    pairs = [
        (strategies[p["first"]], strategies[p["second"]], strategies.get(p["winner"]), p["reason"])
        for p in shown.pairs or []
        if p["first"] in strategies and p["second"] in strategies
    ]
    is_judged = shown.pairs is not None or bool(shown.error)
    context = {
        "comparison": shown,
        "columns": columns,
        "pairs": pairs,
        "is_changing": not is_judged or any(status in ACTIVE for status in statuses),
        "state": state,
    }
    return render(request, "pages/comparison.html", context)


@login_required
@require_POST
def judge_again(request: UserRequest, pk: UUID) -> HttpResponse:
    shown = get_object_or_404(comparisons.visible_comparisons(request.user), pk=pk)
    try:
        comparisons.judge_again(request.user, shown)
    except FootnoteError as error:
        messages.error(request, str(error))
    return redirect("comparison", pk)
