"""What a strategy gets without asking, and what it cannot get away with."""

import pytest
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from agents.api import FootnoteError, State, Strategy, current_run
from agents.errors import LimitExceeded, NoEvidence
from agents.testing.replies import obedient
from tests.support.trials import AUTHOR, headings


def strategy_that(write, *, searches=True, loops=False):
    async def node(state):
        run = current_run()
        if searches:
            await run.research.search([run.topic])
        return {"draft": write(run)}

    class Small(Strategy):
        name, api_version = "small", 1

        def build(self):
            graph = StateGraph(State).add_node("write", node).add_edge(START, "write")
            return graph.add_edge("write", "write") if loops else graph

    return Small


def quoting(count):
    return lambda run: "\n\n".join(
        passage.text for passage in list(run.evidence.passages.values())[:count]
    )


@pytest.mark.parametrize(("passages", "words"), [(1, range(60, 200)), (12, range(270, 331))])
def test_its_text_is_cited_checked_and_cut_to_the_length_but_never_padded(trial, passages, words):
    draft = trial(strategy_that(quoting(passages))).draft

    assert draft.words in words
    assert all(claim.passages and claim.verdict == "supported" for claim in draft.claims)
    assert draft.title == "How is semiconductor development going?"


def test_no_link_or_image_of_its_own_reaches_the_report(trial):
    stray = " ([more](http://stray.example/x)) ![pixel](http://stray.example/p.png)"

    draft = trial(strategy_that(lambda run: quoting(4)(run) + stray)).draft

    assert "stray.example" not in draft.model_dump_json()


def test_a_draft_without_research_is_refused(trial):
    with pytest.raises(NoEvidence, match="Nothing was searched"):
        trial(strategy_that(lambda run: "Made up.", searches=False))


@pytest.mark.parametrize(
    ("write", "problem"),
    [
        (lambda run: "<think>only thoughts</think>", "without any text"),
        (lambda run: interrupt("Well?"), "must use run.gates"),
    ],
)
def test_a_strategy_that_breaks_the_contract_is_named(trial, write, problem):
    with pytest.raises(FootnoteError, match=f"The small strategy .*{problem}"):
        trial(strategy_that(write))


def test_an_endless_graph_is_stopped(trial, monkeypatch):
    monkeypatch.setattr("agents.pipeline.graph.MOST_STEPS", 8)
    with pytest.raises(LimitExceeded, match="did not end in 8 steps"):
        trial(strategy_that(quoting(1), loops=True))


def second_wins(prompt):
    return {
        "reason": "Fuller.",
        "better": "A" if "RIVAL" in prompt.text.split("Report B")[0] else "B",
    }


@pytest.mark.parametrize(
    ("judge", "rival_kept"), [(second_wins, True), ({"reason": "First.", "better": "A"}, False)]
)
def test_best_of_keeps_the_winner_and_a_judge_that_goes_by_order_is_a_tie(
    trial, model, web, judge, rival_kept
):
    model.on("You compare two reports", judge)
    model.on(
        lambda p: p.body["temperature"] > 0.5, lambda p: f"RIVAL drafts say more. {obedient(p)}"
    )

    run = trial(options={"best_of": 2})

    assert ("RIVAL" in run.draft.model_dump_json()) is rival_kept
    assert len(model.asked("You compare two reports")) == 2


def test_fixed_labels_are_in_the_reports_language(trial, model):
    run = trial(language="ru")

    assert headings(run.draft)[0] == run.draft.labels["summary"] != "Executive summary"
    assert "words in Russian" in model.asked(AUTHOR)[0].text


def test_the_model_translates_labels_that_are_not_shipped_and_bad_ones_stay_english(trial, model):
    own = {
        "summary": "Tiivistelmä",
        "tally": "{supported.__class__}",
        "sources": "http://stray.example",
    }
    model.on("Translate the JSON", lambda prompt: obedient(prompt) | own)

    labels = trial(language="fi").draft.labels

    assert (labels["summary"], labels["sources"]) == ("Tiivistelmä", "Sources")
    assert labels["tally"] == "{supported} of {total} claims supported"
