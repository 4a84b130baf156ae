"""Small local models, and the servers that run them."""

import json

import pytest

from agents.llm.tokens import estimate_tokens
from agents.testing import Failure, Text
from agents.testing.replies import obedient
from plugins.strategies.hierarchical import Hierarchical
from plugins.strategies.swarm import Swarm
from tests.support.trials import AUTHOR
from tests.support.web import article

both = pytest.mark.parametrize("strategy", [Hierarchical, Swarm])


def is_whole(draft, words=300):
    return abs(draft.words - words) <= words / 10 and not any(c.doubtful for c in draft.claims)


@both
def test_without_tools_agents_choose_through_a_schema(trial, model, strategy):
    model.on(lambda prompt: prompt.tools, Failure(400, "smollm2 does not support tools"))

    run = trial(strategy)

    assert is_whole(run.draft)
    assert run.progress("fallback") == [
        "scripted takes no tools, so agents choose actions through a JSON schema."
    ]
    # Only the workers that were already under way side by side find it out for themselves.
    assert sum(bool(prompt.tools) for prompt in model.prompts) <= 2


@both
def test_broken_json_and_thoughts_are_mended(trial, model, strategy):
    model.on(
        lambda p: p.schema,
        lambda p: f"<think>SECRET</think>```json\n{json.dumps(obedient(p))[:-1]}\t\t\t",
    )
    model.on(lambda p: not p.tools, lambda p: f"SECRET musings</think>{obedient(p)}")

    run = trial(strategy)

    assert is_whole(run.draft)
    assert "SECRET" not in run.draft.model_dump_json() + str(run.ledger.events)
    assert not run.progress("fallback")


@both
def test_a_model_that_never_gives_usable_json_still_finishes(trial, model, strategy):
    model.on(lambda prompt: prompt.schema or prompt.tools, "Sure! Happy to help.")

    run = trial(strategy)

    assert is_whole(run.draft)
    assert any("again" in line for line in run.progress("fallback"))


def test_cut_off_text_is_noticed_and_loses_its_last_words(trial, model):
    model.on(AUTHOR, lambda p: Text(f"{obedient(p)} And then the FRAGMENT", "length"))

    run = trial()

    assert "FRAGMENT" not in run.draft.model_dump_json()
    assert any("cut off" in line for line in run.progress("fallback"))


def test_a_model_that_thinks_its_output_away_gets_more_room(trial, model):
    model.on(lambda prompt: prompt.body["max_tokens"] < 2000, Text("<think>Let me see", "length"))

    assert is_whole(trial(Swarm).draft)


def test_an_overflow_shrinks_the_prompt(trial, model):
    model.on(lambda prompt: len(prompt.text) > 7000, Failure(400, "maximum context length is 2048"))

    run = trial()

    assert run.draft.claims
    assert any("too long" in line for line in run.progress("fallback"))


def test_a_long_report_fits_a_small_window_and_does_not_repeat_itself(trial, model, web):
    web.pages = {f"/page/{n}": (f"Review {n}", article(n)) for n in range(1, 41)}

    draft = trial(words=5000, settings={"FOOTNOTE_CONTEXT_TOKENS": "8000"}).draft

    body = [s.text for block in draft.blocks[2:] for s in getattr(block, "sentences", [])]
    assert draft.words > 2500
    assert len(set(body)) == len(body)
    assert max(estimate_tokens(p.text) + p.body["max_tokens"] for p in model.prompts) <= 8000


def test_a_question_longer_than_the_window_is_shortened(trial, model):
    question = "How is semiconductor development going? " + "Mind this detail. " * 500

    trial(question=question, settings={"FOOTNOTE_CONTEXT_TOKENS": "2048"})

    assert max(estimate_tokens(p.text) + p.body["max_tokens"] for p in model.prompts) <= 2048
