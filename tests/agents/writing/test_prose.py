import pytest

from agents.testing.replies import obedient
from agents.writing.repeats import Said
from agents.writing.scope import length_asked
from plugins.strategies.swarm import Swarm
from tests.support.trials import AUTHOR, SMALL_WINDOW, headings, outline


@pytest.mark.parametrize(
    ("second", "is_new"),
    [
        ("The foundry bought the toolmaker in 2020!", False),
        ("The toolmaker bought the foundry in 2020.", True),
        ("The foundry never bought the toolmaker in 2020.", True),
        ("The foundry bought the toolmaker in 2021.", True),
    ],
)
def test_only_the_same_statement_is_a_repeat(second, is_new):
    assert Said(["The foundry bought the toolmaker in 2020."]).add(second) is is_new


@pytest.mark.parametrize(
    ("wish", "words"),
    [
        ("Cut it to 400 words", 400),
        ("Cut 200 words", 600),
        ("Add 30 words on fees", 830),
        ("Shorter", None),
    ],
)
def test_a_length_in_a_comment_is_a_total_or_a_difference(wish, words):
    assert length_asked(wish, 800) == words


@pytest.mark.parametrize("writer", [AUTHOR, "Your section: Background"])
def test_echoes_of_the_prompt_go_but_the_answer_to_the_question_stays(trial, model, writer):
    question, answer = "Do foundries audit wafer yield?", "Foundries do not audit wafer yield."

    def echoing(prompt):
        copied = next(line for line in prompt.text.splitlines() if line.startswith("[P"))
        return f"{obedient(prompt)}\n\n{question} {answer} {copied}"

    model.on(writer, echoing)

    draft = trial(question=question, settings={} if writer == AUTHOR else SMALL_WINDOW).draft

    text = " ".join(sentence.text for sentence in draft.sentences)
    assert answer in text
    assert question not in text
    assert "(Semiconductor review" not in text


def test_a_section_that_the_model_cannot_write_is_named(trial, model):
    model.on("Your section: Progress", "## Progress")

    draft = trial(Swarm, words=500, settings=SMALL_WINDOW).draft

    assert "Progress" not in headings(draft)
    assert draft.notes[0] == "The model could not write the section on: Progress"


def test_an_outline_in_another_language_than_its_evidence_keeps_its_sections(trial, model):
    outline(model, "Чипы", "История", "Рынок", "Риски")

    assert headings(trial(Swarm, language="ru", words=500).draft)[1:] == [
        "История",
        "Рынок",
        "Риски",
    ]
