"""What each format that holds the whole report promises, read back as its readers would."""

import io
import subprocess
import sys

import docx
import lxml.html
import pypdfium2
import pytest
from markdown_it import MarkdownIt

from agents.api import Bullets, Chart, Code, Figure, Heading, Row, Table
from plugins.exporters.docx import Docx
from plugins.exporters.html import Html
from plugins.exporters.markdown import Markdown
from plugins.exporters.pdf import Pdf
from plugins.exporters.text import Text
from tests.plugins.exporters.papers import (
    ARTICLE,
    PATENT,
    claim,
    export,
    paper_of,
    paragraph,
    row,
    saying,
    signed,
    whitepaper,
)


def read_html(page):
    page = lxml.html.fromstring(page)
    return page.text_content(), page.xpath("//@href")


def read_pdf(content):
    pages = pypdfium2.PdfDocument(content)
    links = [part.split(b")")[0].decode() for part in content.split(b"/URI(")[1:]]
    return " ".join(page.get_textpage().get_text_range() for page in pages), links


def read_docx(content):
    document = docx.Document(io.BytesIO(content))
    links = [link.target_ref for link in document.part.rels.values() if link.is_external]
    return "".join(document.element.xpath("//w:t/text()")), links


READERS = {
    Text: lambda content: (content.decode(), content.decode().split()),
    Markdown: lambda content: read_html(MarkdownIt().enable("table").render(content.decode())),
    Html: lambda content: read_html(content.decode()),
    Pdf: read_pdf,
    Docx: read_docx,
}


class Reading:
    def __init__(self, exporter, paper):
        self.text, self.links = READERS[exporter](export(exporter, paper))

    def shows(self, words):
        """Formats differ in their spacing and line breaks."""
        return "".join(words.split()) in "".join(self.text.split())


@pytest.fixture(params=READERS, ids=lambda exporter: exporter.name)
def read(request, no_system_fonts):
    return lambda paper: Reading(request.param, paper)


def test_a_numbered_list_keeps_its_numbers(no_system_fonts):
    steps = [paragraph(claim(text, 1)) for text in ("Etch.", "Rinse.")]
    paper = paper_of(Bullets(ordered=True, start=7, items=steps))

    for exporter in (Text, Pdf):
        assert Reading(exporter, paper).shows("8. Rinse.")
    assert b"8. Rinse." in export(Markdown, paper)
    assert b'<ol start="7">' in export(Html, paper)


def test_the_whole_report_survives(read):
    reading = read(signed(whitepaper()))
    expected = [
        "Semiconductor development",
        "7 of 9 claims supported",
        "Nanosheets cut leakage by 30%. [1] That is not all.",
        "behind. [1][2]",
        "partly supported",
        "worded by a reviewer",
        "Nanosheet",
        "6% [3, p. 3]",
        "unsupported",
        "Wafer starts by year (Thousands) [3, p. 12]",
        "etch(wafer)",
        "The sources give different yields. [1][3, p. 3]",
        "No evidence was found on: export rules",
        "Patent US11234567B2 · Example Fab · 2022-02-01",
        "p. 3, 12",
        "Annual report.pdf",
        "Approved by reviewer (legal)",
        "ab" * 32,
    ]
    assert [words for words in expected if not reading.shows(words)] == []
    assert {link for link in reading.links if link.startswith("http")} == {ARTICLE, PATENT}
    assert not any(map(reading.shows, ["Costs fell", "Never cited", "Unsigned", "Extractive"]))


def test_a_report_says_if_it_is_extractive_or_unsigned(read):
    paper = paper_of(paragraph(claim("Quoted.", 1)), extractive=True)
    assert not read(paper).shows("Sign-off")
    reading = read(paper.model_copy(update={"sha256": "0" * 64}))
    assert reading.shows("Extractive brief")
    assert reading.shows("Unsigned: no person has approved this report.")


def test_markup_stays_text(read):
    text = '<img src=x> *a* [b](c) #panic("d") $e$ &amp; `f` | \\'
    reading = read(paper_of(paragraph(claim(f"Start {text} end.", 3)), title="Title"))
    assert reading.shows(f"Start {text} end.")
    assert read(saying(text)).shows(f"{text} [1]")


def test_characters_that_no_file_may_hold_are_left_out(read):
    assert read(saying("be\x00\x08\x1b\ud800\uffff\u202efore")).shows("before [1]")


def test_only_web_addresses_become_links(read):
    paper = paper_of(paragraph(claim("Claim.", 1)))
    paper.origins[4] = paper.origins[4].model_copy(update={"url": "javascript:x/alert(1)"})
    assert not [link for link in read(paper).links if "javascript" in link]


def test_a_very_long_address_does_not_break_it(read):
    paper = paper_of(paragraph(claim("Claim.", 1)))
    paper.origins[4] = paper.origins[4].model_copy(update={"url": ARTICLE + "i" * 8000 + "END"})
    assert read(paper).shows("iEND")


def test_malformed_blocks_do_not_break_it_and_lose_nothing(read):
    reading = read(
        paper_of(
            Table(header=[], rows=[]),
            Table(header=["Lonely"], rows=[]),
            Table(header=["A", "B"], rows=[row("short"), row("1", "2", "surplus"), row("", "")]),
            Table(header=[], rows=[row("headless"), Row(text="cellless", cells=[])]),
            Bullets(items=[]),
            Bullets(items=[paragraph()]),
            paragraph(),
            Code(text=""),
            Heading(text="Deep", level=40),
            Heading(text="Shallow", level=0),
            Figure(chart=Chart(type="line", title="", x=(), series={}), passage=3),
            title="",
        )
    )
    for word in ("Lonely", "short", "surplus", "headless", "cellless", "Deep", "Shallow", "How"):
        assert reading.shows(word)


def test_listing_the_exporters_loads_no_typesetter():
    code = (
        "import sys, plugins.exporters.pdf, plugins.exporters.docx;"
        "sys.exit(bool({'typst', 'docx'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
