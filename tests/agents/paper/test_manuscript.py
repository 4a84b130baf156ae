import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.evidence.records import Chart, Passage
from agents.paper.draft import Draft
from agents.paper.manuscript import (
    escape_markdown,
    manuscript_title,
    manuscript_words,
    parse_manuscript,
    split_sections,
    trim_manuscript,
    write_manuscript,
)

CHART = Chart(type="bar", title="Sales", x=("a",), series={"s": (1,)})
PASSAGES = {
    n: Passage(number=n, origin=1, text="x", chart=CHART if n == 3 else None) for n in (1, 2, 3)
}
WHOLE = """\
# A *title*

Opening words [P1].

## First

- One [P1]
  - Nested. Twice. [P2]

1. Counted [P3]

| Name | Size | Source |
|---|---|---|
| a \\| b | 5 | [P2] |

```python
## not a heading
```

![Sales by year](P3)

## Second

### Inner

半导体发展很快[P1]。它很小。[P2]
"""


def parse(markdown, language="en"):
    title, blocks = parse_manuscript(markdown, language, PASSAGES)
    return Draft(title=title, blocks=blocks, language=language)


def read(markdown):
    return [(sentence.text, sentence.passages) for sentence in parse(markdown).sentences]


def test_every_kind_of_block_is_read():
    draft = parse(WHOLE)
    kinds = "paragraph heading bullets bullets table code figure heading heading paragraph"
    assert draft.title == "A title"
    assert [block.kind for block in draft.blocks] == kinds.split()
    assert draft.blocks[4].header == ["Name", "Size"]
    assert draft.blocks[6].chart.title == "Sales by year"
    assert read(WHOLE)[-3:] == [
        ("Name: a | b; Size: 5", [2]),
        ("半导体发展很快。", [1]),
        ("它很小。", [2]),
    ]
    assert parse(write_manuscript(draft)) == draft
    assert manuscript_words(WHOLE) == draft.words


@pytest.mark.parametrize(
    "ending",
    [
        *[" [P1, P2].", " [P1][P2].", ". [P1] [P2]", ".[p1][p2]", " (P1, P2).", "【P1】【P2】."],
        *[" [P1-P2].", " [P1], [P2].", " ([P1]; [P2]).", " [P1][P2][P99].", " [P1][P2] [4][^1]."],
        *[" [P1](http://a.example)[P2].", " **[P1]** [Р2].", ". Sources: [P1], [P2]\n\n"],
    ],
)
def test_markers_are_read_however_a_model_writes_them(ending):
    assert read(f"It works{ending} So does this.") == [("It works.", [1, 2]), ("So does this.", [])]


@pytest.mark.parametrize(
    "text",
    [
        "Include <stdio.h> and <table_name>.",
        "Read pg_stat_* and pg_statio_* views.",
        "Compute a * b * c or 2*3*4.",
        "Use count(*) or sum(*) in __init__ here.",
        "Take array[1] from List<String>.",
        "The P12 chip & AT&T.",
    ],
)
def test_technical_text_survives(text):
    assert read(text) == [(text, [])]


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("It works ([source](http://evil.example/a)).", "It works."),
        ("It works ([1](http://evil.example), [2](http://evil.example)).", "It works."),
        ("See [the manual](http://evil.example/a_(b)).", "See the manual."),
        ("It works (see http://evil.example/a).", "It works."),
        ("It works. Source: https://evil.example/a", "It works."),
        ("It <b>works</b><script>alert(1)</script> **well**.", "It works well."),
        (
            'It <a href="http://evil.example">works</a> ![x](http://evil.example/x.png).',
            "It works.",
        ),
    ],
)
def test_links_and_markup_vanish_tidily(markdown, text):
    assert read(markdown) == [(text, [])]


@pytest.mark.parametrize(
    "link",
    [
        *["http://evil.example/a", "<HTTPS://evil.example>", "www.evil.example", "evil.example/a"],
        *["![x](//evil.example/x.png)", "ht**tp**://evil.example", "&#104;ttp://evil.example"],
        *["`http://evil.example`", '<img src="//evil.example/x">', "http://evil.example/[P1]"],
    ],
)
def test_no_address_survives_anywhere(link):
    places = ["# A {}", "## B {}", "C {} d.", "- {}", "| {0} |\n|-|\n| e {0} |", "```\n{}\n```"]
    markdown = "\n\n".join(place.format(link) for place in [*places, "![{}](P3)"])
    assert "evil" not in parse(markdown).model_dump_json()


@pytest.mark.parametrize(
    "ending",
    [
        "## References\n\n1. A book. http://a.example\n2. [P1] Another",
        "**Sources:**\n- [P1] A page",
        "### Источники\n[P1] Книга",
        "[^1]: A book about it.",
    ],
)
def test_a_models_own_references_are_removed(ending):
    assert parse(f"It works [P1].\n\n{ending}") == parse("It works [P1].")


def test_a_section_about_sources_stays():
    assert len(parse("## Sources\n\nA source package holds the upstream code [P1].").blocks) == 2


def test_a_malformed_table_keeps_its_cells():
    table = parse("Text.\n| A | B |\n| 1 |\n|--|\n| 2 | 3 | 4 | [P1]").blocks[1]
    assert [(row.cells, row.passages) for row in table.rows] == [
        (["1", ""], []),
        (["2", "3 4"], [1]),
    ]


def test_only_a_passage_with_a_chart_makes_a_figure():
    assert parse("![a](P1)\n\n![b](P99)").blocks == []


def test_sections_are_split_outside_code():
    sections = split_sections(WHOLE)
    assert [heading for heading, _ in sections] == ["", "First", "Second"]
    assert sections[0][1] == "Opening words [P1]."
    assert manuscript_title(WHOLE) == "A title"
    assert manuscript_title("Text\n\n# Late") == ""


@pytest.mark.parametrize(
    ("body", "words", "trimmed"),
    [
        ("One two. [P7] Three four. [P8] Five six.", 4, "One two. [P7] Three four. [P8]"),
        ("One two [P7]. Three four is cut o", 99, "One two. [P7]"),
        ("One two [P7]. Three four [P", 99, "One two. [P7]"),
        ("One **two** [P7].", 1, "One **two** [P7]."),
        ("- One two\n- Three four", 99, "- One two\n- Three four"),
        ("One two.\n\n### Next\n\nThey are:\n\n- Three four five six.", 4, "One two."),
        ("| A |\n|-|\n| b [P1] |\n| c |\n| d", 1, "| A |\n| --- |\n| b [P1] |"),
    ],
)
def test_trimming_drops_whole_sentences(body, words, trimmed):
    assert trim_manuscript(body, words, "en") == trimmed


SIGNS = [*"*_`[]()<>|#-+!&\\~:.1 ", "word", "Two", "я", "中", "。", "[P1]", "(P2)", "【P1】", "<b>"]
SIGNS += ["&amp;", "1. ", ". "]
LINES = st.lists(st.sampled_from(SIGNS), max_size=14).map("".join)
STARTS = st.sampled_from(["", "", "\n", "- ", "1. ", "## ", "| ", "> ", "```"])
MANUSCRIPTS = st.lists(st.tuples(STARTS, LINES).map("".join), max_size=6).map("\n".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(MANUSCRIPTS)
def test_writing_and_parsing_again_keeps_text_and_passages(markdown):
    draft = parse(markdown)
    assert read(write_manuscript(draft)) == read(markdown)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(LINES)
def test_a_quoted_passage_stays_text_and_cites_nothing(text):
    draft = parse(escape_markdown(f"{text}z"))
    assert [block.kind for block in draft.blocks] == ["paragraph"]
    assert not any(sentence.passages for sentence in draft.sentences)
    if "[1" not in text and "![" not in text:
        assert "".join(s.text for s in draft.sentences).replace(" ", "") == f"{text}z".replace(
            " ", ""
        )


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text() | MANUSCRIPTS, st.integers(0, 20))
def test_trimming_any_text_never_lengthens_it(markdown, words):
    assert manuscript_words(trim_manuscript(markdown, words, "en")) <= manuscript_words(markdown)


@pytest.mark.parametrize(
    "between", ["- A detail.", "A paragraph.", "   ```\n   code\n   ```", "### A heading"]
)
def test_numbers_run_on_past_what_interrupts_a_list(between):
    _, blocks = parse_manuscript(f"1. Etch.\n\n{between}\n\n2. Rinse.\n3. Dry.", "en", PASSAGES)
    written = write_manuscript(Draft(title="", blocks=blocks))

    assert written.endswith("2. Rinse.\n3. Dry.\n")
    assert parse_manuscript(written, "en", PASSAGES)[1] == blocks


def test_code_counts_towards_the_length_that_a_reader_is_told():
    _, blocks = parse_manuscript("Run this now.\n\n```\nmake run\n```\n", "en", PASSAGES)
    draft = Draft(title="", blocks=blocks)
    assert (draft.words, draft.words_with_code) == (3, 5)
