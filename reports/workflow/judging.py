"""Having the judge model compare each pair of a comparison's reports."""

import asyncio
import logging
import uuid
from itertools import combinations
from typing import TYPE_CHECKING, Any, cast

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from agents.concurrency import together
from agents.errors import FootnoteError
from agents.text.storable import storable
from reports import signals
from reports.database.threads import in_database
from reports.models import UNFINISHED, Comparison, Report, Revision, Spending, Status

if TYPE_CHECKING:
    from agents.journal.steps import Allowance, Event, Step
    from agents.llm.model import Model

logger = logging.getLogger(__name__)


def comparisons_to_judge() -> set[uuid.UUID]:
    return set(_ready().values_list("pk", flat=True))


async def judge(comparison_id: uuid.UUID) -> None:
    """Judge a comparison, if it is still due."""
    due = _ready().filter(pk=comparison_id).select_related("owner")
    if not (comparison := await in_database(due.first)):
        return
    tab = Tab(comparison)
    outcome: dict[str, Any]
    try:
        outcome = {"pairs": await _pairs(comparison, tab)}
    except FootnoteError as error:
        outcome = {"error": str(error)}
    except Exception:
        logger.exception("Judging comparison %s failed.", comparison.pk)
        outcome = {"error": "The judging failed unexpectedly. The server's log has the cause."}
    finally:
        await tab.settle()
    # If a latecomer has made it due again meanwhile, this verdict is out of date.
    unchanged = Comparison.objects.filter(pk=comparison.pk, judge_at=comparison.judge_at)
    await in_database(unchanged.update, judge_at=None, **storable(outcome))


@receiver(signals.report_ended)
def include_latecomer(report: Report, **_: Any) -> None:
    """A report that failed and was retried has a draft that the judge has not seen."""
    comparison = report.comparison
    if not comparison or report.status != Status.DONE or report.reissues.exists():
        return
    judged = {pair[side] for pair in comparison.pairs or [] for side in ("first", "second")}
    if str(report.pk) not in judged and report.history.filter(action="retried").exists():
        same = Comparison.objects.filter(pk=comparison.pk)
        same.update(pairs=None, error="", judge_at=timezone.now())


class Tab:
    """As much of a ledger as model calls need, so that the owner's budget covers the judging."""

    seconds = 0.0

    def __init__(self, comparison: Comparison) -> None:
        self._user, self.owner = comparison.owner, str(comparison.owner_id)
        self.steps: list[Step] = []
        self._unpaid: list[Step] = []

    def add_event(self, event: "Event") -> None:
        logger.info("%s", event.message)

    def add_step(self, step: "Step", usage: dict[str, Any]) -> None:
        self._unpaid.append(step)

    async def allowance(self) -> "Allowance":
        from reports.workflow.budgets import allowance_of

        await self.settle()
        return await in_database(allowance_of, self._user)

    async def settle(self) -> None:
        steps, self._unpaid = self._unpaid, []
        if steps:
            await asyncio.shield(in_database(self._charge, steps))

    @transaction.atomic
    def _charge(self, steps: "list[Step]") -> None:
        from reports.workflow.budgets import this_month

        total, _ = Spending.objects.get_or_create(user=self._user, month=this_month())
        Spending.objects.filter(pk=total.pk).update(
            tokens=F("tokens") + sum(step.input_tokens + step.output_tokens for step in steps),
            cost=F("cost") + sum(step.cost or 0 for step in steps),
        )


def _ready() -> QuerySet[Comparison]:
    """Those that are due, and in which every report has a draft or has ended."""
    drafts = Revision.objects.filter(report=OuterRef("pk"), kind=Revision.Kind.DRAFT)
    unwritten = Report.objects.filter(
        ~Exists(drafts), comparison=OuterRef("pk"), status__in=UNFINISHED
    )
    return Comparison.objects.filter(~Exists(unwritten), judge_at__isnull=False)


async def _pairs(comparison: Comparison, tab: Tab) -> list[dict[str, Any]]:
    from agents.writing.judging import compare

    texts = await in_database(_texts, comparison)
    if len(texts) < 2:
        raise FootnoteError(
            "Fewer than two of the reports have a draft, so there is nothing to judge. "
            "Retry those that failed."
        )
    model = await in_database(_judge_model, comparison, tab)

    async def judged(first: str, second: str) -> dict[str, Any]:
        preference = await compare(model, comparison.question, texts[first], texts[second])
        winner = None if preference.winner is None else (first, second)[preference.winner]
        return {"first": first, "second": second, "winner": winner, "reason": preference.reason}

    return await together(judged(*pair) for pair in combinations(texts, 2))


def _texts(comparison: Comparison) -> dict[str, str]:
    from agents.paper.manuscript import write_manuscript
    from reports.workflow.papers import latest_draft

    drafts = filter(None, map(latest_draft, comparison.reports.order_by("created_at")))
    return {str(revision.report_id): write_manuscript(revision.draft) for revision in drafts}


def _judge_model(comparison: Comparison, tab: Tab) -> "Model":
    from agents.asking.request import Request
    from agents.journal.budget import Budget
    from agents.journal.journal import Journal
    from agents.journal.ledger import Ledger
    from agents.llm.model import Model
    from reports.configuration.current import current_config

    config, ledger = current_config(), cast(Ledger, tab)
    budget = Budget(Request(question=comparison.question, strategy=""), config, ledger)
    return Model(config, "judge", Journal(config, ledger, budget))
