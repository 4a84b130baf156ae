"""What a user may still spend and start."""

from datetime import date

from django.utils import timezone

from agents.asking.request import Request
from agents.config import Config
from agents.journal.steps import Allowance
from reports.errors import Invalid
from reports.models import UNFINISHED, Policy, Report, Spending, User


def this_month() -> date:
    return timezone.now().date().replace(day=1)


def allowance_of(user: User | None) -> Allowance:
    if user is None:
        return Allowance()
    policy = Policy.current()
    tokens = policy.monthly_tokens if user.monthly_tokens is None else user.monthly_tokens
    cost = policy.monthly_cost if user.monthly_cost is None else user.monthly_cost
    spent = user.spending.filter(month=this_month()).first() or Spending()
    return Allowance(
        tokens=None if tokens is None else tokens - spent.tokens,
        cost=None if cost is None else cost - spent.cost,
    )


def require_room(user: User | None, config: Config) -> None:
    unfinished = Report.objects.filter(owner=user, status__in=UNFINISHED).count()
    if unfinished >= config.max_open_reports:
        raise Invalid(
            f"You have {unfinished} unfinished reports, which is the limit "
            "(FOOTNOTE_MAX_OPEN_REPORTS). Decide or cancel some first."
        )


def require_funds(user: User | None, request: Request, config: Config) -> None:
    left = allowance_of(user)
    if any(amount is not None and amount <= 0 for amount in (left.tokens, left.cost)):
        raise Invalid("Your budget for this month is spent. An administrator can raise it.")
    if left.cost is None and request.max_cost is None:
        return
    from agents.journal.prices import cost_of

    for model in filter(None, (config.model, config.fast_model, config.judge_model)):
        if cost_of(config, model, 1, 1) is None:
            raise Invalid(
                f"The price of {model} is unknown, so a cost budget cannot be kept. "
                "Set FOOTNOTE_PRICES, or budget in tokens.",
                "max_cost",
            )
