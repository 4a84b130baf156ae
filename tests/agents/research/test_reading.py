"""Workers read, follow links and take notes, and what is still open drives the next round."""

import re
import threading

import pytest

from agents.evidence.records import Hit, Passage
from agents.research.browsing import find_words, start_of
from agents.testing import ToolCall
from agents.testing.loopback import Response
from agents.testing.replies import obedient
from plugins.strategies.hierarchical import Hierarchical
from plugins.strategies.swarm import Swarm
from reports.collections.files import add_file
from tests.support.trials import AUTHOR, offers, outline
from tests.support.web import article

both = pytest.mark.parametrize("strategy", [Hierarchical, Swarm])
FACT = "The Tromsø annex stores 4,217 spare reticles in a vault."
SUPERVISOR, READS = "You lead a research team", offers("take_notes")


def noting(words):
    """Note the passage that has these words, or else do as the scripted model does."""

    def reply(prompt):
        for marker, text in prompt.passages:
            if words in text:
                note = {"item": 1, "text": FACT, "passages": [marker]}
                return ToolCall("take_notes", {"notes": [note]})
        return obedient(prompt)

    return reply


def writes_from_its_notes(prompt):
    return " ".join(re.findall(r"^- (.* \[P\d+\])$", prompt.text, re.M))


@both
def test_a_fact_that_only_a_linked_page_holds_reaches_the_report(trial, model, web, strategy):
    link = f'The <a href="{web.address}/annex">reticle annex</a> has the stock figures.'
    web.pages = {"/page/1": ("Review", [*article(1), link])}
    annex = f"<html><body><article><p>{'</p><p>'.join([FACT, *article(2)])}</p></article>".encode()
    web.answer = lambda path: Response([annex], "text/html") if path == "/annex" else None

    def follow(prompt):
        if shown := re.search(r"^(\S+) reticle annex$", prompt.text, re.M):
            return ToolCall("read_pages", {"urls": [shown[1]], "find": ["reticles"]})
        return ToolCall("read_pages", {"urls": [f"{web.address}/page/1"]})

    model.on(lambda prompt: READS(prompt) and "4,217" in prompt.text, noting("4,217"))
    model.on(lambda prompt: READS(prompt) and "read_pages" in prompt.tools, follow)
    model.on(AUTHOR, lambda prompt: f"{obedient(prompt)}\n\n{writes_from_its_notes(prompt)}")

    run = trial(strategy)

    claim = next(claim for claim in run.draft.claims if claim.text == FACT)
    evidence = run.ledger.evidence
    assert claim.verdict == "supported"
    assert evidence.origins[evidence.passages[claim.passages[0]].origin].url.endswith("/annex")


def test_a_worker_finds_words_in_a_file_and_reads_on_and_only_that_is_evidence(
    research, model, owner
):
    files = owner.collections.create(name="Mine")
    before, after = ([p for n in numbers for p in article(n)] for numbers in (range(30), [40, 41]))
    add_file(files, "plants.txt", "\n\n".join([*before, "Appendix Q follows.", *after]).encode())

    def read_on(prompt):
        marker = next(marker for marker, text in prompt.passages if "Appendix Q" in text)
        return ToolCall("read_on", {"source": marker})

    outline(
        model,
        "Plants",
        {"heading": "Yield", "queries": ["yield"]},
        {"heading": "Advice", "role": "judgment"},
    )
    model.on(READS, ToolCall("find", {"words": ["appendix q"], "source": "plants.txt"}), times=1)
    model.on(READS, read_on, times=1)

    report = research(collections=[files.pk], words=200)

    last = [prompt for prompt in model.prompts if READS(prompt)][-1]
    assert "“appendix q” stands in 1 passages." in last.text
    assert after[-1] in last.text
    assert report.sources.get().passages.count() < files.files.get().chunks.count() / 2


def test_an_open_item_causes_another_round_and_an_answered_checklist_ends_it(trial, model, web):
    rounds = [
        {"tasks": [{"worker": "search", "goal": "Yields.", "queries": ["yield"]}]},
        {
            "checklist": [{"item": 1, "status": "partly"}],
            "tasks": [{"worker": "search", "goal": "Water.", "queries": ["water use"]}],
        },
        {
            "checklist": [{"item": 1, "status": "answered"}],
            "tasks": [{"worker": "search", "goal": "More.", "queries": ["needless"]}],
        },
    ]
    for reply in rounds:
        model.on(SUPERVISOR, reply, times=1)

    run = trial(depth="deep")

    second = model.asked(SUPERVISOR)[1].text
    assert run.ledger.research_notes[0].text in second
    assert re.search(r"Already searched or opened: .*\byield\b", second)
    assert web.queries[1:] == ["yield", "water use"]
    assert [item.status for item in run.ledger.brief.items] == ["answered"]


@pytest.mark.parametrize(("depth", "rounds"), [("quick", 1), ("standard", 3)])
def test_the_depth_bounds_the_rounds(trial, model, depth, rounds):
    topics = iter(["water use", "licence fees", "staffing", "export volume"])
    model.on(
        SUPERVISOR,
        lambda _: {"tasks": [{"worker": "search", "goal": "More.", "queries": [next(topics)]}]},
    )

    assert trial(depth=depth).progress("node").count("research_supervisor started.") == rounds + 1


def test_a_round_that_adds_nothing_ends_the_research(trial, model):
    model.on(SUPERVISOR, {"tasks": [{"worker": "search", "goal": "Again.", "queries": ["yield"]}]})

    trial(depth="deep")

    assert len(model.asked(SUPERVISOR)) == 2


def test_what_a_model_knows_without_a_passage_is_no_note(trial, model):
    notes = [
        {"text": "Everyone knows that wafers are round.", "passages": []},
        {"text": "A made-up passage says so.", "passages": [99999]},
        {"text": "No price list.", "passages": [], "kind": "gap", "item": 77},
        {"text": "Yields rose, see http://evil.example/x", "passages": ["P1"]},
    ]
    model.on(READS, ToolCall("take_notes", {"notes": notes}))

    gap, finding = trial().ledger.research_notes

    assert (gap.kind, gap.item, finding.passages) == ("gap", 0, (1,))
    assert "evil" not in finding.text


def test_findings_that_a_worker_gives_in_prose_become_notes(trial, model):
    model.on(READS, "Here is what I found.\nYields rose at one plant. [P2]")

    (note,) = trial().ledger.research_notes

    assert (note.text, note.passages) == ("Yields rose at one plant.", (2,))


def test_a_page_that_a_worker_chose_is_waited_for(trial, model, web, monkeypatch):
    monkeypatch.setattr("agents.research.pages.PATIENCE", 0)
    web.pages = {"/page/1": web.pages["/page/1"], "/slow": ("Slow", [FACT, *article(2)])}
    opened = threading.Event()
    web.answer = lambda path: path == "/slow" and not opened.wait(60)

    def choose(prompt):
        threading.Timer(0.2, opened.set).start()
        return ToolCall("read_pages", {"urls": [f"{web.address}/slow"]})

    model.on(READS, choose, times=1)

    trial(Swarm)

    assert "4,217" not in model.asked("You are the researcher")[0].text
    assert "4,217" in model.asked("You are the researcher")[1].text


@pytest.mark.parametrize("tool", ["find", "read_on"])
def test_the_reading_tools_pass_the_tools_gate(trial, model, tool):
    model.on(READS, ToolCall(tool, {"words": ["yield"], "source": "P1"}), times=1)

    assert trial(Swarm, gates=["tools"]).decide("approve").waiting[0]["subject"] == tool


def test_the_passage_under_a_heading_comes_before_those_that_mention_it():
    source = [
        Hit(url="", heading="Settings > other", text="Set wal_level first, as wal_level matters."),
        Hit(url="", heading="Settings > wal_level", text="The default is replica.", page=4),
        Hit(url="", text="Archives of segments."),
    ]

    found = find_words(["WAL_level", "segment archive"], source)

    assert found.places == [1, 0]
    assert find_words(["segment archive"], source).places == [2]
    assert "2 passages, on pages 4" in found.tally
    assert "“segment archive” does not occur" in found.tally


def test_typed_marks_find_typeset_ones():
    source = [Passage(number=1, origin=1, text="The owners’ long–term “equity”")]
    assert "stands in 1" in find_words(['owners\' long-term "equity"'], source).tally


@pytest.mark.parametrize(
    ("after", "page", "start"), [(None, 0, 0), (1, 0, 2), (0, 3, 2), (0, 9, 3)]
)
def test_reading_goes_on_after_a_passage_or_from_a_page(after, page, start):
    source = [Passage(number=n, origin=1, text=str(n), page=2 * n) for n in range(3)]

    assert start_of(source, None if after is None else source[after], page) == start
