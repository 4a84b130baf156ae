import io

import pypdfium2
import pytest

from agents.errors import LimitExceeded, UnreadableFile
from tests.agents.reading.samples import PICTURE, drawn, paragraphs, partly_scanned, pdf, read

PROSE = [
    f"Paragraph {name} describes how international semiconductor manufacturers reorganised their "
    "extraordinarily complicated distribution arrangements, notwithstanding considerable "
    "uncertainty about environmental responsibilities and telecommunications infrastructure."
    for name in ("one", "two", "three", "four", "five", "six")
]


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize("justify", ["true", "false"])
def test_columns_read_in_order_with_their_words_rejoined(columns, justify):
    each = len(PROSE) // columns
    body = "\n#colbreak()\n".join("\n\n".join(PROSE[n : n + each]) for n in range(0, 6, each))
    data = pdf(
        f"#set text(hyphenate: true)\n#set par(justify: {justify})\n"
        f"= A title that runs across all of the columns on the page\n#columns({columns})[{body}]"
    )
    page = read(data, "no suffix")
    assert page.text.split("\n\n") == [page.title, *PROSE]


@pytest.mark.parametrize("matrix", ["1 0 0 1 0 0", "0 1 -1 0 800 0"])
def test_columns_drawn_row_by_row_are_untangled(matrix):
    left = [
        "The first column tells of a",
        "plant that makes new semi-",
        "conductors for small cars.",
    ]
    right = [
        "The second column is about",
        "prices that kept rising in",
        "the course of last winter.",
    ]
    content = " ".join(
        f"BT /F 10 Tf {x} {700 - 12 * row} Td ({side[row]}) Tj ET"
        for row in range(3)
        for x, side in ((50, left), (230, right))
    )
    assert paragraphs(drawn(f"{matrix} cm {content}")) == [
        "The first column tells of a plant that makes new semiconductors for small cars.",
        " ".join(right),
    ]


def test_a_table_is_read_by_rows():
    table = "#table(columns: (6cm, 6cm), [City], [Staff], [Dresden], [1200], [Graz], [300])"
    assert paragraphs(pdf(table)) == ["City: Dresden; Staff: 1200", "City: Graz; Staff: 300"]


@pytest.mark.parametrize("count", [2, 5])
def test_pages_keep_their_numbers_and_lose_their_running_heads(count):
    setup = '#set page(header: [Annual review], numbering: "1 of 1")\n'
    page = read(pdf(setup + "\n#pagebreak()\n".join(PROSE[:count])))
    assert [(part.page, part.text) for part in page.parts] == list(enumerate(PROSE[:count], 1))


def test_a_sentence_that_recurs_in_the_body_stays():
    text = "Each site reports its figures to the board."
    assert paragraphs(pdf("\n#pagebreak()\n".join([text] * 4))) == [text] * 4


def test_a_scan_asks_for_text_recognition():
    with pytest.raises(UnreadableFile, match=r"scan\.pdf is scanned.*OCR"):
        read(drawn(PICTURE), "scan.pdf")


@pytest.mark.parametrize(
    ("kinds", "listed"),
    [("tt", None), ("tsts", "2, 4"), ("t" + "s" * 12, "2, 3, 4, 5, 6, 7, 8, 9, 10, 11 and 2 more")],
)
def test_scanned_pages_among_text_pages_are_listed(kinds, listed):
    page = read(partly_scanned(kinds), "mixed.pdf")

    assert len(page.parts) == kinds.count("t")
    assert page.warning.partition(". If")[0] == (
        f"mixed.pdf was read without its pages that are pictures: {listed}" if listed else ""
    )


def test_a_password_is_named_as_the_cause():
    lock = f"5 0 obj <</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>> endobj"
    with pytest.raises(UnreadableFile, match=r"locked\.pdf is encrypted"):
        read(drawn("", "/Encrypt 5 0 R/ID[(a)(a)]", lock), "locked.pdf")


def test_blank_pages_are_empty_and_too_many_are_refused():
    document, buffer = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(3):
        document.new_page(100, 100)
    document.save(buffer)
    with pytest.raises(UnreadableFile, match="is empty"):
        read(buffer.getvalue())
    with pytest.raises(LimitExceeded, match=r"has 3 pages.*FOOTNOTE_MAX_FILE_PAGES"):
        read(buffer.getvalue(), max_file_pages=2)


def test_headings_make_a_path_even_where_they_share_a_style():
    source = f"= Results\n*Freight*\n\n*Outlook*\n\n{PROSE[0]}\n\n*Revenues*\n\n{PROSE[1]}"
    headings = [part.heading for part in read(pdf(source)).parts]
    assert headings[-2:] == ["Results > Freight > Outlook", "Results > Freight > Revenues"]


@pytest.mark.parametrize(
    ("cover", "title"),
    [
        (
            "FORM 10-K\n\nFor the fiscal year ended June 30, 2023\n\nALDER PLC\n\n"
            "(Exact name of registrant as specified in its charter)",
            "ALDER PLC, Form 10-K, June 30, 2023",
        ),
        (f"#text(20pt)[Freight review]\n\n{PROSE[0]}", "Freight review"),
        (PROSE[0], "alder annual report 2023"),
    ],
)
def test_a_machine_s_title_gives_way_to_one_that_people_know(cover, title):
    data = pdf(f'#set document(title: "0000012927-23-000007")\n{cover}')
    assert read(data, "alder_annual-report_2023.pdf").title == title


def test_links_keep_their_words():
    page = read(pdf('Sales rose, says #link("https://a.example/q1")[the first report] of May.'))
    assert page.anchors == (("https://a.example/q1", "the first report"),)


def test_underlined_words_stay():
    assert paragraphs(pdf("The fee is #underline[not] due.")) == ["The fee is not due."]
