import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.utils import timezone

from agents.testing import Failure
from reports.errors import Invalid
from reports.models import Comparison, Policy, Report, Status
from reports.workflow import judging, lifecycle
from reports.workflow.comparisons import compare, scores
from reports.workflow.orders import Order
from tests.reports import staging
from tests.reports.staging import Api

JUDGE = "You compare two reports"
ORDER = Order(question="How is semiconductor development going?", words=300)


def judge():
    due = judging.comparisons_to_judge()

    async def side_by_side():
        await asyncio.gather(*map(judging.judge, due))

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, side_by_side()).result()
    return Comparison.objects.get()


def prefers_sihwa(prompt):
    second = prompt.text.partition("Report B:")[2]
    return {"reason": "It names Sihwa.", "better": "B" if "Sihwa" in second else "A"}


@pytest.fixture
def rivals(transactional_db, owner, model):
    """Three running reports of one comparison."""
    model.on(lambda prompt: model.is_down, Failure(401, "Wrong key."))
    model.on(JUDGE, prefers_sihwa)
    model.is_down = False
    reports = [staging.running(owner) for _ in range(3)]
    Report.objects.update(comparison=Comparison.objects.create(owner=owner, question="Tides?"))
    return reports


def test_a_comparison_runs_is_scored_and_is_judged(owner, model, web, run_queued):
    body = {"question": ORDER.question, "words": 300, "strategies": ["digest", "swarm"]}
    filed = Api(owner).post("/comparisons", **body).json()
    assert (filed["status"], filed["scores"][0]["words"]) == ("running", None)
    run_queued()
    judge()

    done = Api(owner).get(f"/comparisons/{filed['id']}").json()
    [pair], (digest, swarm) = done["pairs"], done["scores"]
    assert (done["status"], [pair["first"], pair["second"]]) == ("done", filed["report_ids"])
    assert (digest["strategy"], digest["status"], swarm["status"]) == ("digest", "done", "done")
    assert swarm["parts"] == dict.fromkeys(["title", "summary", "sections", "citations"], True)
    assert swarm["tokens"] > 0
    assert swarm["cost"] is None
    assert 0 < digest["supported"] <= digest["claims"]


@pytest.mark.parametrize(
    ("strategies", "options", "field"),
    [
        (["digest", "digest"], {}, "strategies"),
        (["digest", ""], {}, "strategies"),
        (["digest", "guess"], {}, "strategies"),
        (list("abcdef"), {}, "strategies"),
        (["digest", "swarm"], {"best_of": 99}, "options"),
        (["digest", "swarm"], {"colour": 1}, "options"),
    ],
)
def test_all_reports_are_filed_or_none(strategies, options, field, owner, model, web):
    with pytest.raises(Invalid) as refusal:
        compare(owner, ORDER.model_copy(update={"options": options}), strategies)
    assert refusal.value.field == field
    assert not Report.objects.exists()
    assert not Comparison.objects.exists()


def test_only_compulsory_gates_hold_and_options_go_where_they_fit(owner, model, web):
    Policy.objects.create(required_gates=["plan"])
    order = ORDER.model_copy(update={"gates": ["tools"], "options": {"best_of": 2}})
    digest, swarm = (s.report.request for s in scores(compare(owner, order, ["digest", "swarm"])))
    assert digest.gates == swarm.gates == ["plan"]
    assert ("best_of" in digest.options, swarm.options["best_of"]) == (False, 2)


def test_each_pair_is_judged_once_when_the_last_draft_is_in(rivals, owner, model):
    first, second, third = rivals
    staging.write_draft(first)
    staging.write_draft(second, "Sihwa yields 254 MW.")
    assert judge().pairs is None
    assert not model.prompts

    staging.write_draft(third, "The barrage is old.")
    comparison = judge()
    judge()
    assert [pair["winner"] for pair in comparison.pairs] == [str(second.pk), None, str(second.pk)]
    assert len(model.prompts) == 6
    assert owner.spending.get().tokens > sum(len(prompt.text) // 4 for prompt in model.prompts)

    loser, winner, _ = scores(comparison)
    assert (loser.wins, winner.wins) == (0, 2)
    assert (loser.words, loser.claims, loser.supported, loser.sources) == (8, 2, 1, 1)
    assert loser.parts == {"title": True, "summary": False, "sections": True, "citations": True}


def test_a_verdict_is_dropped_if_a_latecomer_came_meanwhile(rivals, monkeypatch):
    def read_as_one_comes(comparison, read=judging._texts):
        Comparison.objects.update(judge_at=timezone.now())
        return read(comparison)

    for report in rivals:
        staging.write_draft(report)
    monkeypatch.setattr(judging, "_texts", read_as_one_comes)
    assert judge().pairs is None
    assert judging.comparisons_to_judge()


def test_a_spent_budget_or_a_failing_judge_is_said_and_can_be_retried(rivals, owner, model):
    for report in rivals:
        staging.write_draft(report)
    retry = f"/comparisons/{Comparison.objects.get().pk}/retry"
    Policy.objects.create(monthly_tokens=10)
    assert "monthly tokens" in judge().error
    assert not model.prompts

    Policy.objects.all().delete()
    model.is_down = True
    Api(owner).post(retry)
    assert "OPENAI_API_KEY" in judge().error

    model.is_down = False
    assert Api(owner).post(retry).json()["status"] == "running"
    assert len(judge().pairs) == 3
    assert Api(owner).post(retry).status_code == 409


def test_a_report_that_failed_is_judged_after_its_retry(rivals, owner):
    first, second, third = rivals
    staging.write_draft(first)
    staging.end(second, Status.FAILED)
    staging.end(third, Status.CANCELLED)
    assert "Fewer than two" in judge().error

    staging.publish(lifecycle.retry(owner, second))
    comparison = judge()
    assert (len(comparison.pairs), comparison.error) == (1, "")
