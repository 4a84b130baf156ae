import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.errors import UnreadableFile
from tests.agents.reading.samples import paragraphs, read

FRENCH = "Le café coûte 3 € à Genève, et l’été y est « très » agréable."
RUSSIAN = "Выручка компании выросла на 12% за прошлый год."
JAPANESE = "売上高は前年より十二パーセント増加しました。"
CHINESE = "公司去年的收入增长了百分之十二，员工人数也有所增加，这是一个很好的结果。"
POLISH = "Przychody spółki wzrosły w zeszłym roku, a koszty były niższe niż się spodziewano."


@pytest.mark.parametrize("text", [FRENCH, RUSSIAN, JAPANESE, CHINESE, "Plain words."])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_reads_the_same_with_or_without_a_mark(text, encoding):
    assert read(f"{text}\r\n".encode(encoding)).text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FRENCH, "cp1252"),
        ("Zürich", "cp1252"),
        ("It cost £5 – the firm’s “best” price, in São Paulo.", "cp1252"),
        (RUSSIAN, "cp1251"),
        ("Office: Москва", "cp1251"),
        ("ГОДОВОЙ ОТЧЕТ. " + RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8_r"),
        (JAPANESE, "shift_jis"),
        ("Office: 東京", "shift_jis"),
        (JAPANESE, "euc_jp"),
        (CHINESE, "gb18030"),
        (POLISH, "cp1250"),
    ],
)
def test_legacy_encodings_are_recognised(text, encoding):
    assert read(text.encode(encoding)).text == text


def test_one_bad_byte_does_not_spoil_utf8():
    assert read(RUSSIAN.encode() + b" \xff").text.startswith(RUSSIAN)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_wrapped_lines_are_joined_and_lists_are_not(ending):
    lines = [
        "Annual report",
        "=============",
        "A well-known maker of semiconductors opened its plant in",
        "Dresden last year. It is well-",
        "known for power semi-",
        "conductors.",
        "",
        "- first point",
        "- second point",
    ]
    page = read(ending.join(lines), "REPORT 2024 é.TXT")
    assert page.title == "Annual report"
    assert page.text.split("\n\n")[1:] == [
        "A well-known maker of semiconductors opened its plant in Dresden last year. "
        "It is well-known for power semiconductors.",
        "- first point",
        "- second point",
    ]


def test_markdown_becomes_plain_text():
    source = (
        "---\ntitle: Prices\n---\n# Fees\nThe **base** fee is [low](https://a.example/x)\nhere.\n\n"
        "| Plan | Fee |\n|---|---|\n| Small | 5 |\n\n```\nif a < b:\n    go()\n```\n"
    )
    assert read(source, "a.MD").title == "Prices"
    assert paragraphs(source, "a.MD") == [
        "Fees",
        "The base fee is low here.",
        "Plan: Small; Fee: 5",
        "if a < b:\n    go()",
    ]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv"])
def test_padding_and_terminal_colours_leave_no_trace(name):
    assert read("\x1b[32mSales\x1b[0m rose.\0\n", name).text == "Sales rose."


def test_content_counts_for_more_than_the_suffix():
    assert read("<!DOCTYPE html><p>Hello <b>there</b>", "page.pdf").text == "Hello there"


PIECES = st.sampled_from(
    ["<p>", "<table><tr><td>", "<pre>", "&#0;", "&#xD800;", "\n", "\n\n", "-\n", ",", '"', "# "]
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(PIECES | st.text(max_size=8), max_size=20).map(lambda x: "".join(x).encode())
    | st.binary(max_size=60),
    st.sampled_from(["a.txt", "a.md", "a.html", "a.csv"]),
)
def test_anything_gives_clean_text_or_a_named_cause(data, name):
    try:
        text = read(data, name).text
    except UnreadableFile as error:
        text = str(error)
        assert "could not be read" not in text
    assert text.strip()
    assert "\n\n\n" not in text
    assert not {unicodedata.category(sign) for sign in text.replace("\n", "")} & {"Cc", "Cs"}
