from agents.evidence.records import Chart, Details
from agents.paper.draft import Code, Figure, Table
from agents.paper.styles import Style
from tests.plugins.exporters.papers import claim, paper_of, paragraph, row, signed, whitepaper


def test_references_are_numbered_by_first_citation():
    paper = paper_of(paragraph(claim("One.", 4), claim("Two.", 1, 3)), dropped=[claim("No.", 5)])
    assert [origin.number for origin in paper.references] == [6, 4]
    assert paper.citations([1, 3, 4]) == [1, 2]


def test_a_doubtful_sentence_by_a_reviewer_has_both_marks_in_the_reports_language():
    paper = paper_of(labels={"unsupported": "не подтверждено"})
    sentence = claim("Text.", verdict="unsupported", by_person=True)
    assert paper.marks(sentence) == ["не подтверждено", "worded by a reviewer"]
    assert paper.marks(claim("Text.")) == []


def test_a_reference_names_only_the_pages_that_are_cited():
    paper = paper_of(paragraph(claim("One.", 4)))
    assert paper.describe(paper.origins[6]) == "p. 3 · retrieved 2026-03-14"


def test_a_long_list_of_authors_is_cut_short():
    paper = paper_of()
    origin = paper.origins[4].model_copy(update={"details": Details(authors=tuple("ABCDEFGH"))})
    assert paper.describe(origin).startswith("A, B, C, D, E, F, … · ")


def test_a_charts_table_keeps_every_number_and_shows_gaps():
    series = {"a": (0.1 + 0.2, float("inf")), "b": (1, 2, 1234567.25)}
    figure = Figure(chart=Chart(type="bar", title="", x=(2023, "x"), series=series), passage=3)
    assert [line.cells for line in paper_of().tabulate(figure).rows] == [
        ["2023", "0.3", "1"],
        ["x", "–", "2"],
        ["–", "–", "1234567.25"],
    ]


def test_sign_off_lines_appear_once_published_and_a_comment_adds_none():
    assert whitepaper().sign_off_lines == []
    lines = signed(whitepaper(), comment="Fine.\nApproved by owner").sign_off_lines
    assert lines[0].endswith("UTC: “Fine. Approved by owner”")
    assert len(lines) == 3


def test_the_printable_copy_is_tidy_and_leaves_the_paper_as_it_was():
    blocks = [Table(header=["a"], rows=[row("b", "c")]), paragraph(), Code(text="x\r\n\ty\x00")]
    paper = paper_of(*blocks, title=" می\u200cرود\n\u202eon\x07 ")
    before = paper.model_dump()
    draft = paper.printable().draft
    table, code = draft.blocks
    assert (draft.title, table.header, code.text) == ("می\u200cرود on", ["a", ""], "x\n    y")
    assert paper.model_dump() == before


def test_columns_of_figures_are_told_from_words():
    cells = ["−33.2%", "$5,128 million", "(3,547)", "12 mm", "2 nm node ramp", "n/a", "PEP 594"]
    table = Table(header=cells, rows=[row(*cells), row(*["–"] * len(cells))])
    assert paper_of(table).grid(table).numeric == [True] * 4 + [False] * 3


def test_a_bold_lead_in_is_cited_after_its_sentence_unless_it_is_doubted():
    def cited(**lead):
        bold = [Style(kind="bold", start=0, words="Staff.")]
        sentences = [claim("Staff.", 4, styles=bold, **lead), claim("Many left.", 1)]
        cites = paper_of(paragraph(*sentences)).cite_once(sentences)
        return [[citation.number for citation in each] for each in cites]

    assert cited() == [[], [1, 2]]
    assert cited(verdict="partial") == [[1], [2]]
