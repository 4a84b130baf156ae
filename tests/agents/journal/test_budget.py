import pytest

from agents.errors import LimitExceeded
from agents.testing import Text
from plugins.strategies.swarm import Swarm
from reports.errors import Invalid

PRICES = {"FOOTNOTE_PRICES": '{"scripted": [1, 4]}'}


def spent(run):
    return sum(step.input_tokens + step.output_tokens for step in run.ledger.steps)


def test_near_its_budget_a_run_writes_from_what_it_has_and_says_so(trial, web):
    run = trial(max_tokens=5300)

    assert spent(run) <= 5300
    assert run.draft.claims
    assert "Research stopped early to stay within the budget." in run.draft.notes


def test_a_cost_budget_holds_too(trial):
    run = trial(Swarm, max_cost=0.008, settings=PRICES)

    assert 0 < sum(step.cost or 0 for step in run.ledger.steps) <= 0.008
    assert any("budget" in note for note in run.draft.notes)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"FOOTNOTE_MAX_TOKENS": "200"}, "FOOTNOTE_MAX_TOKENS"),
        ({"FOOTNOTE_MAX_RUN_MINUTES": "0.0000001"}, "FOOTNOTE_MAX_RUN_MINUTES"),
    ],
)
def test_a_limit_too_tight_to_write_in_is_named_and_nothing_is_spent(trial, model, settings, named):
    with pytest.raises(LimitExceeded, match=named):
        trial(settings=settings)

    assert not model.prompts


def test_the_cap_on_calls_is_never_passed(trial, model):
    run = trial(settings={"FOOTNOTE_MAX_MODEL_CALLS": "4"})

    assert len(model.prompts) <= 4
    assert run.draft.claims


def test_a_users_month_is_a_hard_budget_and_usage_shows_per_agent(research, model, web, owner):
    owner.monthly_tokens = 6000
    owner.save()

    report = research(words=300, gates=[])

    usage = report.usage
    assert owner.spending.get().tokens == usage["input_tokens"] + usage["output_tokens"] <= 6000
    assert usage["agents"]["section_writer"]["calls"] >= 1
    assert usage["cost"] is None
    owner.spending.update(tokens=6000)
    with pytest.raises(Invalid, match="budget for this month"):
        research()


def test_calls_side_by_side_wait_for_room_instead_of_failing(trial, model):
    model.on(lambda prompt: prompt.body["max_tokens"] < 900, Text("<think>Hm", "length"), times=1)
    model.delay = 0.05

    run = trial(Swarm, words=1600, max_tokens=30_000)

    assert spent(run) <= 30_000
    assert len(run.progress("section")) > 4
    assert not any("could not write" in note for note in run.draft.notes)
