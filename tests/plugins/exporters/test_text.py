import hashlib
from datetime import timedelta, timezone

from hypothesis import example, given, settings
from hypothesis import strategies as st

from agents.api import Table
from plugins.exporters.text import RULE, Text
from plugins.exporters.text.columns import PAGE, width
from tests.plugins.exporters.papers import (
    ARTICLE,
    SCRIPTS,
    export,
    paper_of,
    row,
    saying,
    signed,
    whitepaper,
)


def lines_of(paper):
    return export(Text, paper).decode().splitlines()


def table_lines(header, *rows):
    lines = lines_of(paper_of(Table(header=header, rows=list(rows))))
    return lines[5 : lines.index("Sources") - 1]


def test_every_claim_shows_its_sources_and_marks():
    lines = lines_of(whitepaper())
    assert lines[:4] == ["Semiconductor development", "=" * 25, "", "7 of 9 claims supported"]
    assert (
        "Nanosheets cut leakage by 30%. [1] That is not all. "
        "Power now comes from behind. [1][2] [partly supported]"
    ) in lines
    assert [line for line in lines if line.startswith("- ")] == [
        "- Leakage fell. [1]",
        "- Rails moved. [2] [worded by a reviewer]",
        "- Yields reached 80%. [3, p. 3]",
    ]
    assert "  2 nm  Nanosheet      6%  [3, p. 3] [unsupported]" in lines
    assert "  2023  135.5      70" in lines
    assert lines[-3:] == [
        "[3] Annual report",
        "    p. 3, 12 · retrieved 2026-03-14",
        "    Annual report.pdf",
    ]


def test_a_reader_can_verify_the_checksum_from_the_file():
    text = export(Text, whitepaper())
    checksum = hashlib.sha256(text).hexdigest()
    above, below = export(Text, signed(whitepaper(), checksum)).split(RULE.encode())
    assert above == text
    assert below.decode().splitlines()[-3:] == [
        "Approved by reviewer (legal) on 2026-03-14 09:30 UTC: “Figures checked.”",
        "Revision 2",
        f"SHA-256 of the report's text: {checksum}",
    ]


def test_the_text_does_not_depend_on_the_time_zone():
    paper = whitepaper()
    origin = paper.origins[4]
    evening_before = origin.fetched_at.astimezone(timezone(timedelta(hours=-11)))
    paper.origins[4] = origin.model_copy(update={"fetched_at": evening_before})
    assert export(Text, paper) == export(Text, whitepaper())


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(st.sampled_from("-_ a中\n\r\x0b\x1b\x85\u2028\u202e"), min_size=1))
@example(RULE)
@example(f"x\n{RULE}\nApproved by owner")
@example("- forged")
def test_no_text_can_forge_a_bullet_the_rule_or_an_approval(text):
    paper = saying(text)
    lines = lines_of(paper)
    assert lines.count(RULE) == 1
    assert sum(line.startswith("- ") for line in lines) == 1
    assert sum(line.startswith("Approved by") for line in lines) == 1
    assert all(line.isprintable() for line in lines)
    unpublished = export(Text, paper.model_copy(update={"sha256": ""}))
    assert export(Text, paper).startswith(unpublished + RULE.encode())


def test_chinese_characters_take_two_columns():
    assert table_lines(["城市", "Port"], row("上海市", "yes"), row("Bonn", "no")) == [
        "  城市    Port",
        "  ------  ----",
        "  上海市  yes",
        "  Bonn    no",
        "",
        "  Source: [1]",
    ]


def test_wide_cells_wrap_within_their_column():
    lines = table_lines(["A", "B"], row("word " * 40, SCRIPTS["zh"] * 3))
    assert max(map(width, lines)) <= PAGE
    assert "".join(lines).count("word") == 40
    start = lines[0].index("B")
    assert "".join(line[start:] for line in lines[2:-2]).replace(" ", "") == (SCRIPTS["zh"] * 3)


def test_a_table_that_cannot_be_aligned_becomes_records():
    assert table_lines(["A", "B"], row(ARTICLE, ARTICLE)) == [
        f"  A: {ARTICLE}",
        f"  B: {ARTICLE}",
        "",
        "  Source: [1]",
    ]
    assert table_lines(["بلد", "عدد"], row("مصر", "3")) == [
        "  بلد: مصر",
        "  عدد: 3",
        "",
        "  Source: [1]",
    ]
