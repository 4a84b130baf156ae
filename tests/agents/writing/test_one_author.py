"""A short report is written whole by one author, and by sections where that fails."""

import pytest

from agents.testing import Failure, ToolCall
from plugins.strategies.hierarchical import Hierarchical
from plugins.strategies.swarm import Swarm
from tests.support.trials import AUTHOR, QUESTION, SMALL_WINDOW, headings, offers

both = pytest.mark.parametrize("strategy", [Hierarchical, Swarm])
OWN = ["Bottom line", "Risks"]


def prose(first, count=12):
    return " ".join(
        f"Plant {n} of the coast makes wafers. [P1]" for n in range(first, first + count)
    )


def texts(run):
    return [sentence.text for sentence in run.draft.sentences]


@both
def test_the_author_sees_all_the_notes_and_gives_the_title_the_answer_and_the_headings(
    trial, model, strategy
):
    text = f"# Chips\n\n**It goes well.**\n\n## Plants\n\n{prose(1)}\n\n## Advice\n\n{prose(20)}"
    model.on(AUTHOR, f"{text}\n\n## References\n\nA list of its own.")

    run = trial(strategy)

    (prompt,), evidence = model.asked(AUTHOR), run.ledger.evidence
    assert QUESTION in prompt.text
    assert run.ledger.research_notes
    for note in run.ledger.research_notes:
        assert note.text in prompt.text
        assert evidence.excerpt(evidence.passages[note.passages[0]]) in prompt.text
    assert (run.draft.title, texts(run)[0]) == ("Chips", "It goes well.")
    assert headings(run.draft) == ["Executive summary", "Plants", "Advice"]
    assert run.progress("plan") == ["Planned “Chips”: Plants; Advice"]
    assert not model.asked("You plan") + model.asked("You outline") + model.asked("Your section")


@pytest.mark.parametrize("asked", [{"words": 2000}, {"depth": "quick"}, {"settings": SMALL_WINDOW}])
def test_a_long_or_quick_report_or_a_small_window_takes_a_writer_to_a_section(trial, model, asked):
    trial(**asked)

    assert model.asked("Your section: Background")
    assert not model.asked(AUTHOR)


@both
@pytest.mark.parametrize(
    "reply",
    [
        f"# T\n\n## Risks\n\n{prose(1)}\n\n## Bottom line\n\n{prose(20)}",
        f"# T\n\n## Bottom line\n\n{prose(1, 24)}",
        f"# T\n\n## Bottom line\n\n{prose(1, 24)}\n\n## Risks\n",
        "# T\n\n## Bottom line\n\nIt goes well. [P1]\n\n## Risks\n\nThere are none. [P1]",
        Failure(400, "Content Exists Risk"),
    ],
    ids=["reordered", "missing", "empty", "thin", "filtered"],
)
def test_a_text_that_cannot_stand_is_written_again_by_sections(trial, model, strategy, reply):
    model.on(AUTHOR, reply)

    run = trial(strategy, f"{QUESTION} Use these headings: {', '.join(OWN)}.")

    assert headings(run.draft) == OWN
    assert not any("of the coast" in text for text in texts(run))
    assert any("section by section" in line for line in run.progress("fallback"))


def test_a_heading_that_the_user_meant_for_the_answer_gets_no_opening_before_it(trial, model):
    model.on(AUTHOR, f"# T\n\n## Bottom line\n\n**It goes well.**\n\n## Risks\n\n{prose(1, 24)}")

    run = trial(question=f"{QUESTION} Use these headings: {', '.join(OWN)}.")

    assert (run.draft.blocks[0].text, texts(run)[0]) == ("Bottom line", "It goes well.")


def test_a_text_with_no_headings_is_kept_and_the_editor_opens_it(trial, model):
    model.on(AUTHOR, prose(1, 24))
    model.on(
        offers("write_document"), ToolCall("write_document", {"summary": ["It goes very well."]})
    )

    run = trial()

    assert headings(run.draft) == ["Executive summary", "Findings"]
    assert texts(run)[:2] == ["It goes very well.", "Plant 1 of the coast makes wafers."]


def test_the_editor_patches_the_authors_opening_too(trial, model):
    model.on(AUTHOR, f"# T\n\n**It goes badly.**\n\n## Plants\n\n{prose(1, 24)}")
    edit = {"section": 1, "find": "badly", "replace": "well"}
    review = {"edits": [edit], "summary": ["This is another opening altogether."]}
    model.on(offers("write_document"), ToolCall("write_document", review))

    assert texts(trial())[:2] == ["It goes well.", "Plant 1 of the coast makes wafers."]
