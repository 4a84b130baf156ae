"""Putting one question to several strategies, and scoring the reports."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents.asking.request import Request
from agents.kit.contracts import Strategy
from agents.paper.draft import Bullets, Draft, Heading
from agents.text.labels import ENGLISH
from agents.text.storable import storable
from reports.configuration.current import current_registry
from reports.errors import Conflict, Invalid, NotAllowed
from reports.models import Comparison, Policy, Report, User
from reports.workflow.filing import file_report
from reports.workflow.orders import Order
from reports.workflow.papers import latest_draft, paper_of

FEWEST, MOST = 2, 5


@dataclass
class Score:
    """What code can say of one report. Until it has a draft, `words` is None and `parts` empty.

    `parts` says whether each required part is there, `wins` counts the pairs that the judge gave
    it, and a `cost` of None is unknown.
    """

    report: Report
    target_words: int | None
    seconds: float
    tokens: int
    cost: float | None
    wins: int
    parts: dict[str, bool]
    words: int | None = None
    claims: int = 0
    supported: int = 0
    sources: int = 0


def visible_comparisons(user: User) -> QuerySet[Comparison]:
    return Comparison.objects.filter(owner=user, owner__is_active=True).order_by("-created_at")


@transaction.atomic
def compare(user: User, order: Order, strategies: list[str]) -> Comparison:
    """File a report for each strategy, or none. Only the site's compulsory gates hold."""
    names = list(dict.fromkeys(storable(strategies)))
    if not FEWEST <= len(names) <= MOST or not all(names):
        raise Invalid(f"Choose {FEWEST} to {MOST} different strategies to compare.", "strategies")
    installed = current_registry().all(Strategy)
    takes = {n: set(installed[n].all_options().model_fields) for n in names if n in installed}
    # An option goes to the strategies that take it. One that none takes is refused by the first.
    known = set().union(*takes.values())
    reviewers = order.reviewers if "draft" in Policy.current().required_gates else {}
    comparison = Comparison.objects.create(owner=user, question=storable(order.question).strip())
    for name in names:
        foreign = known - takes.get(name, set())
        options = {key: value for key, value in order.options.items() if key not in foreign}
        changes = {"strategy": name, "options": options, "gates": [], "reviewers": reviewers}
        try:
            file_report(user, order.model_copy(update=changes), comparison=comparison)
        except Invalid as error:
            error.field = "strategies" if error.field == "strategy" else error.field
            raise
    return comparison


def judge_again(user: User, comparison: Comparison) -> Comparison:
    """Queue the judging once more after it has failed."""
    if comparison.owner_id != user.pk:
        raise NotAllowed("Only the owner of this comparison can do that.")
    failed = Comparison.objects.filter(pk=comparison.pk).exclude(error="")
    if not failed.update(pairs=None, error="", judge_at=timezone.now()):
        raise Conflict("Only a comparison whose judging failed is judged again.")
    comparison.refresh_from_db()
    return comparison


def scores(comparison: Comparison) -> list[Score]:
    """One for each report, in the order that the strategies were named."""
    winners = [pair["winner"] for pair in comparison.pairs or []]
    reports = comparison.reports.order_by("created_at")
    return [_score(report, winners.count(str(report.pk))) for report in reports]


def _score(report: Report, wins: int) -> Score:
    usage = report.usage
    score = Score(
        report=report,
        target_words=report.request.words,
        seconds=report.seconds,
        tokens=usage.get("input_tokens", 0) + usage.get("output_tokens", 0),
        cost=usage.get("cost", 0.0),
        wins=wins,
        parts={},
    )
    if revision := latest_draft(report):
        draft = revision.draft
        score.words, score.parts = draft.words, _parts(draft, report.request)
        score.claims = len(draft.claims)
        score.supported = sum(claim.verdict == "supported" for claim in draft.claims)
        score.sources = len(paper_of(revision).references)
    return score


def _parts(draft: Draft, request: Request) -> dict[str, bool]:
    parts = {"title": bool(draft.title.strip())}
    if request.bullets:
        items = sum(len(block.items) for block in draft.blocks if isinstance(block, Bullets))
        parts["bullets"] = items == request.bullets
    if not request.is_short:
        headings = {block.text.casefold() for block in draft.blocks if isinstance(block, Heading)}
        summary = {draft.labels.get("summary", "").casefold(), ENGLISH["summary"].casefold()}
        parts |= {"summary": bool(headings & summary), "sections": bool(headings - summary)}
    return parts | {"citations": any(sentence.passages for sentence in draft.sentences)}
