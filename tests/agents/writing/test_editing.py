"""Writers see what they need, the editor patches, and nothing pads or cuts what matters."""

import zipfile
from datetime import date
from io import BytesIO

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.asking.brief import Brief
from agents.asking.commission import Commission
from agents.asking.request import Request
from agents.evidence.records import Details, Passage, Segment
from agents.evidence.store import Evidence
from agents.paper.manuscript import manuscript_words, parse_manuscript, split_sections
from agents.testing import ToolCall
from agents.testing.replies import whole_report
from agents.text.labels import ENGLISH
from agents.writing.editing import Edit, patch
from agents.writing.length import trim
from agents.writing.material import Material
from plugins.strategies.swarm import Swarm
from reports.workflow.filing import follow_up
from reports.workflow.papers import download
from tests.support.trials import AUTHOR, QUESTION, SMALL_WINDOW, headings, offers, outline

TABLE = "| Plant | Wafers |\n| --- | --- |\n| Coast | 40 [P1] |\n| Inland | 25 [P2] |"
PROSE = "The coast makes 40 wafers. [P1] The inland makes 25 wafers. [P2] Both are small."


def material():
    evidence, request = Evidence(), Request(question="Wafers?", strategy="swarm")
    evidence.add("doc:1/a", "A", [Segment(text="one"), Segment(text="two")], Details())
    commission = Commission("Wafers?", request, Brief(), date(2026, 1, 1), ENGLISH)
    return Material(None, commission, evidence, [], 10_000)


@pytest.mark.parametrize(
    ("find", "replace", "result"),
    [
        ("The coast makes 40 wafers.", "", "The inland makes 25 wafers. [P2] Both are small."),
        ("makes 40", "made 40", PROSE.replace("makes 40", "made 40")),
        ("The coast … 25 wafers.", "They make 65. [P2]", "They make 65. [P2] Both are small."),
        ("wafers. The inland", "wafers. [P1] Its rival", PROSE.replace("The inland", "Its rival")),
        ("", "One more fact. [P2]", f"{PROSE}\n\nOne more fact. [P2]"),
        ("", "An addition with no evidence.", PROSE),
        ("Words that are not there", "Anything.", PROSE),
        ("The coast … are small.", "", PROSE),
    ],
)
def test_an_edit_changes_just_what_it_quotes(find, replace, result):
    edits = [Edit(section=1, find=find, replace=replace)]

    assert patch(material(), [PROSE, TABLE], edits) == [result, TABLE]


def test_an_edit_may_take_out_a_row_but_not_its_table():
    row = Edit(section=1, find="| Coast | 40 [P1] |")
    table = Edit(section=2, find="| Plant … 25 [P2] |", replace="No table. [P1]")

    _, body = patch(material(), [PROSE, TABLE], [row, table])

    assert (body.count("\n"), "Coast" in body, "Inland" in body) == (2, False, True)


@given(st.text(max_size=30), st.text(max_size=30), st.integers(-2, 4))
def test_no_edit_empties_a_section(find, replace, section):
    edits = [Edit(section=section, find=find, replace=replace)]

    assert all(map(manuscript_words, patch(material(), [PROSE, TABLE], edits)))


@given(st.integers(1, 200))
def test_trimming_keeps_tables_the_conclusion_and_each_sections_lead(target):
    filler = " ".join(f"Filler sentence number {n} is here." for n in range(9))
    bodies = {"Summary": "The answer.", "Data": f"The lead. {filler}\n\n{TABLE}", "End": PROSE}
    manuscript = "# T\n\n" + "\n\n".join(f"## {name}\n\n{body}" for name, body in bodies.items())

    text = trim(manuscript, target, "en", material().evidence.passages)

    sections = dict(split_sections(text))
    assert (sections["Summary"], sections["End"]) == ("The answer.", PROSE)
    assert sections["Data"].startswith("The lead.")
    assert sections["Data"].count("|\n") == 3
    assert manuscript_words(text) <= target or "Filler" not in text


def test_a_writer_sees_the_request_the_outline_the_notes_and_whole_passages(trial, model):
    data = {"heading": "Data", "covers": "A table of plants.", "items": [1], "queries": ["yield"]}
    outline(model, "Chips", data, {"heading": "Advice", "role": "judgment"})

    run = trial(settings=SMALL_WINDOW)

    (first,), (second,) = model.asked("Your section: Data"), model.asked("Your section: Advice")
    evidence, note = run.ledger.evidence, run.ledger.research_notes[0]
    for seen in (
        QUESTION,
        "Today is 20",
        "Checklist:",
        "- Advice",
        "A table of plants.",
        note.text,
    ):
        assert seen in first.text
    assert evidence.excerpt(evidence.passages[note.passages[0]]) in first.text
    assert "Already written" not in first.text
    assert "## Data" in second.text.partition("Already written")[2]


def test_the_editor_patches_a_sentence_opens_the_report_and_marks_the_checklist(trial, model):
    model.on("Your section: Background", "Plants exist. [P1] This is filler of no use at all.")
    review = {
        "edits": [{"section": 1, "find": "This is filler of no use at all."}],
        "summary": ["**The development is going well enough.**"],
        "checklist": [{"item": 1, "status": "partly"}],
    }
    model.on(offers("write_document"), ToolCall("write_document", review))

    run = trial(settings=SMALL_WINDOW)

    texts = [sentence.text for sentence in run.draft.sentences]
    assert texts[:2] == ["The development is going well enough.", "Plants exist."]
    assert "filler" not in " ".join(texts)
    assert [item.status for item in run.ledger.brief.items] == ["partly"]


def test_an_item_that_stays_unanswered_is_named_in_the_report(trial, model):
    review = {"summary": [], "checklist": [{"item": 1, "status": "unanswered"}]}
    model.on("You are the editor", review)

    assert f"Not answered: {QUESTION}" in trial(Swarm).draft.notes


def test_a_short_text_is_not_padded(trial, model):
    model.on("Your section: Background", "Few plants exist. [P1]")
    model.on("Your section: Progress", "They make some wafers. [P1]")

    assert trial(Swarm, settings=SMALL_WINDOW).draft.words < 50
    assert len(model.asked("You write one part")) == 2


def text_of(file):
    if file.file_name.endswith(".pdf"):
        return " ".join(
            p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(file.content)
        )
    if file.file_name.endswith(".docx"):
        return zipfile.ZipFile(BytesIO(file.content)).read("word/document.xml").decode()
    return file.content.decode()


@pytest.mark.parametrize("strategy", ["hierarchical", "swarm"])
@pytest.mark.parametrize("depth", ["quick", "standard"])
def test_the_users_headings_and_a_table_reach_every_export(research, model, web, strategy, depth):
    own = ["Zeta Plants", "Alpha Outlook", "Middle Risks"]
    model.on("Your section: Zeta Plants", TABLE)
    model.on(
        AUTHOR, lambda p: whole_report(p).replace("## Zeta Plants", f"## Zeta Plants\n\n{TABLE}")
    )
    outline(model, "Chips", "Other", "Headings", "Entirely")

    report = research(
        f"{QUESTION} Include a table. Use these headings: {', '.join(own)}.",
        strategy=strategy,
        depth=depth,
        words=300,
        gates=[],
    )

    assert headings(report.document.revision.draft) == own
    for format in ("txt", "md", "html", "pdf", "docx"):
        text = text_of(download(report, format)).casefold()
        wanted = [own[0], "Wafers", "Coast", "Inland", *own[1:]]
        for words in wanted:
            assert words.casefold() in text, (format, words)
            text = text.partition(words.casefold())[2]


def test_a_follow_up_sees_the_whole_earlier_report_and_its_notes(
    research, run_queued, model, web, owner
):
    first = research(gates=[], words=600)
    model.prompts.clear()

    follow_up(owner, first, "And what about water use?")
    run_queued()

    prompt = model.asked(AUTHOR)[0].text
    assert first.document.revision.draft.sentences[-1].text in prompt.partition("The earlier")[2]
    assert f"- {first.notes.first().text}" in prompt


def test_code_keeps_an_address_only_if_the_evidence_has_that_very_one():
    passages = {1: Passage(number=1, origin=1, text="Add deb http://mirror.example/debian main.")}
    code = "deb http://mirror.example/debian main\ndeb http://mirror.example/deb main"

    _, (prose, block) = parse_manuscript(
        f"Use http://mirror.example/debian now.\n\n```\n{code}\n```", "en", passages
    )

    assert "mirror" not in prose.sentences[0].text
    assert block.text == "deb http://mirror.example/debian main\ndeb […] main"


def test_a_sentence_may_begin_with_code():
    text = "Pause the job. `apt upgrade` goes on, e.g. `apt -s` does."

    _, (paragraph,) = parse_manuscript(text, "en", {})

    assert [s.text for s in paragraph.sentences] == [
        "Pause the job.",
        "apt upgrade goes on, e.g. apt -s does.",
    ]


def test_a_planned_query_with_no_word_in_it_gives_way_to_the_heading(trial, model, web):
    outline(model, "Chips", {"heading": "Yield", "queries": ["-3", "0"]}, "Fees")

    trial(depth="quick", gates=["plan"]).decide("approve")

    assert sorted(web.queries[1:]) == ["Fees", "Yield Chips"]


def test_a_step_that_goes_on_after_its_code_is_no_new_step():
    text = "1. Stop it.\n\n   ```\n   stop\n   ```\n\n   That takes a minute.\n2. Start it."

    _, (first, _, after, second) = parse_manuscript(text, "en", {})

    assert (first.signs, after.kind, second.signs) == (["1."], "paragraph", ["2."])
