"""The brief through real runs: read once, stored, and followed."""

from datetime import timedelta

import pytest

from agents.asking.decisions import validate
from agents.asking.limits import FULL_WRITING, limits_for
from agents.asking.plan import Plan, Section
from agents.asking.request import Request
from agents.config import Config
from agents.understanding import prompts
from plugins.strategies.digest import Digest
from reports.models import Report
from reports.workflow import filing
from reports.workflow.approvals import decide
from reports.workflow.orders import Order
from tests.support.trials import headings

MEMO = "A one-page memo on semiconductor plants, for our German-speaking board"
READING = {
    "items": ["Welche semiconductor plants es gibt", "Ihre Kosten"],
    "queries": ["semiconductor plants"],
    "words": 300,
    "language": "German",
}


def test_a_models_reading_holds_for_the_run_and_for_what_follows_it(
    research, run_queued, model, web, owner
):
    model.on(prompts.BRIEF, READING, times=1)
    report = research(MEMO, gates=["plan"], depth="quick")
    decide(owner, report.approvals.get(), "approve")
    run_queued()

    report = Report.objects.get(pk=report.pk)
    assert [item["text"] for item in report.brief["items"]] == READING["items"]
    assert (report.request.words, report.document.revision.draft.language) == (300, "de")
    assert len(model.asked(prompts.BRIEF)) == 1
    following = filing.follow_up(owner, report, "And what about memory?").request
    assert (following.words, following.language, following.depth) == (300, "de", "quick")
    copy = filing.order_of(report)
    assert (copy.words, copy.language, copy.depth) == (None, None, "quick")


def test_prompts_have_the_day_of_filing(run_queued, model, web, owner):
    report = filing.file_report(owner, Order(question=MEMO, gates=["plan"]))
    filed = report.created_at - timedelta(days=3)
    Report.objects.update(created_at=filed)

    run_queued()

    assert f"{filed:%d %B %Y}" in model.asked(prompts.BRIEF)[0].text


def test_a_model_that_sends_no_json_leaves_the_rules_reading(trial, model):
    model.on(prompts.BRIEF, "I cannot do that.")

    run = trial(gates=["plan"])

    assert [item.text for item in run.ledger.brief.items] == [
        "How is semiconductor development going?"
    ]
    assert "read by rule" in run.progress("fallback")[-1]


def test_digest_has_a_brief_and_asks_no_model(trial, model):
    run = trial(Digest, gates=["plan"])

    assert run.ledger.brief.items
    assert not model.prompts


def test_an_answer_is_taken_though_the_prompt_that_asked_has_changed(trial, model, monkeypatch):
    model.on(prompts.AMBIGUITY, {"ambiguous": True, "question": "Which years?"}, times=1)
    run = trial(gates=["clarify", "plan"])
    monkeypatch.setattr(prompts, "AMBIGUITY", "Reworded.")
    model.on("Reworded.", {"ambiguous": True, "question": "Which country?"})

    run.decide("respond", value="Since 2020.")

    assert [gate["gate"] for gate in run.waiting] == ["plan"]
    assert "Which years? Since 2020." in model.asked(prompts.BRIEF)[0].text


@pytest.mark.parametrize("shape", [{"words": 300}, {"words": None, "bullets": 3}])
def test_an_outline_given_at_the_plan_gate_is_the_reports(trial, shape):
    own = ["Wafer yield", "Water use", "Export volume"]

    run = trial(gates=["plan"], **shape).decide("edit", value={"sections": own}).decide("approve")

    assert run.ledger.brief.headings == own
    assert headings(run.draft)[-3:] == own


def test_a_section_that_stays_keeps_what_an_edit_does_not_send():
    sections = [Section(heading=name, queries=[f"{name} survey"]) for name in ("North", "South")]
    shown = {"plan": Plan(title="Quays", sections=sections).model_dump()}

    edited = validate("plan", shown, "edit", "", {"sections": [{"heading": "south"}, "West"]})

    assert [s["queries"] for s in edited["sections"]] == [["South survey"], []]


def test_limits_grow_with_depth_and_length_unless_they_are_set():
    def limits(settings=None, **request):
        return limits_for(
            Request(question="?", strategy="", **request), Config.load(settings or {})
        )

    quick, standard, deep = (limits(depth=depth) for depth in ("quick", "standard", "deep"))
    assert quick.tokens < standard.tokens < deep.tokens
    assert quick.calls < standard.calls < deep.calls
    assert limits(words=10_000).calls > 4 * FULL_WRITING.calls(10_000)
    assert limits({"FOOTNOTE_MAX_MODEL_CALLS": "300"}, words=10_000, depth="deep").calls == 300
