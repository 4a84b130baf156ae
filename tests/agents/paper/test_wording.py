"""Styles, names with dots, and the difference between a model's words and a person's."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.paper.draft import Draft
from agents.paper.manuscript import parse_manuscript, write_manuscript
from tests.agents.paper.test_manuscript import PASSAGES, parse, read

TYPED = "The WHO ordered ASP.NET kits (P3), see https://example.test/x today."


def typed(markdown):
    title, blocks = parse_manuscript(markdown, "en", PASSAGES, by_person=True)
    draft = Draft(title=title, blocks=blocks)
    for sentence in draft.sentences:
        sentence.by_person = True
    return draft


def set_as(sentence):
    return [(style.kind, style.words) for style in sentence.styles]


def test_styles_stand_beside_plain_text_and_are_written_back():
    markdown = "**Cash is `weak`.** [P1] Use *only* `a_b*`. [P2]\n"
    first, second = parse(markdown).sentences
    assert (first.text, set_as(first)) == (
        "Cash is weak.",
        [("bold", "Cash is weak."), ("code", "weak")],
    )
    assert set_as(second) == [("italic", "only"), ("code", "a_b*")]
    assert write_manuscript(parse(markdown)) == markdown


def test_a_style_follows_its_words_through_a_rewrite():
    [sentence] = parse("Use `cgi` **now**.").sentences
    sentence.text = "Avoid cgitb and cgi."
    assert [s.text for s in sentence.stretches if s.kinds] == ["cgi"]


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("Use ASP.NET or .NET with cgi.FieldStorage here.",) * 2,
        ("Call urllib.parse.parse_qsl() and edit postgresql.conf now.",) * 2,
        ("Set `archive_timeout = 60s.` in `a. B` now.", "Set archive_timeout = 60s. in a. B now."),
        (
            "Try [ASP.NET](http://a.example) or [java.io](http://a.example).",
            "Try ASP.NET or java.io.",
        ),
        ("Copy to `s3://bucket/%f` daily.", "Copy to s3://bucket/%f daily."),
    ],
)
def test_names_with_dots_stay_whole(markdown, text):
    assert read(markdown) == [(text, [])]


@pytest.mark.parametrize(
    "table",
    ["| A [P1] |\n|-|\n| b |\n| c [P2] |", "| A |\n|-|\n| b |\n| c [P2] |\n\n*Source:* [P1]"],
)
def test_a_marker_for_the_whole_table_cites_the_rows_that_have_none(table):
    assert read(table) == [("A: b", [1]), ("A: c", [2])]


@pytest.mark.parametrize(
    "text",
    [
        TYPED,
        "As in [1] and [P99], <b> is ~~not~~ a tag (see www.example.test/_a_/b).",
        "[1]: https://example.test/a?b=c&d=E.F",
        "Source: https://example.test/x",
    ],
)
def test_a_persons_words_stay_through_later_revisions(text):
    draft = typed(f"{text} [P2]")
    assert [(s.text, s.passages) for s in draft.sentences] == [(text, [2])]
    later = f"{write_manuscript(draft)}\nSee https://example.test/x2 too."
    blocks = parse_manuscript(later, "en", PASSAGES, previous=draft)[1]
    assert [s.text for s in Draft(title="", blocks=blocks).sentences] == [text, "See […] too."]


def test_a_persons_own_sources_and_links_stay():
    draft = typed("## Sources\n\n- [The manual](https://example.test/é)")
    assert [set_as(s) for s in draft.sentences] == [[("link", "https://example.test/é")]]
    assert draft.sentences[0].text == "The manual (https://example.test/é)"


PIECES = ["**", "*", "`", " ", " ", "word", "Two", ".", "|", "(", "中", "。", "[P1]", "\\", "_"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_style_changes_the_words_when_it_is_written_back(line):
    for markdown in (f"A {line}", f"| A |\n|-|\n| {line} |"):
        assert read(write_manuscript(parse(markdown))) == read(markdown)
