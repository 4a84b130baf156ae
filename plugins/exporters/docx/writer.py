"""Setting a paper's blocks in a Word document."""

import io
import re
import unicodedata
from base64 import b64decode
from collections.abc import Container, Iterator
from typing import Any

from docx.enum.table import WD_TABLE_DIRECTION
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt
from docx.text.paragraph import Paragraph as WordParagraph

from agents.api import (
    Block,
    Bullets,
    Code,
    Figure,
    Heading,
    Origin,
    Paper,
    Paragraph,
    Sentence,
    Table,
)
from plugins.exporters.docx.pictures import chart_png
from plugins.exporters.docx.styles import FIXED_WIDTH, TEXT_WIDTH, blank_document, element

PICTURE_WIDTH, TALLEST_PICTURE = Mm(146), Mm(210)


class Writer:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.document = blank_document(paper.draft.language, paper.right_to_left)
        # python-docx searches all the styles each time that it is given a name.
        self.styles = {style.name: style.style_id for style in self.document.styles}

    def write(self) -> bytes:
        paper = self.paper
        self._page_head()
        self._front_matter()
        for block in paper.body:
            self._block(block)
        if paper.references:
            self._line("Heading 1", paper.label("sources"))
        for number, origin in enumerate(paper.references, 1):
            self._reference(number, origin)
        if paper.sha256:
            self._line("Heading 1", paper.label("sign_offs"))
        for line in paper.sign_off_lines:
            self._line("Sign-off", line)
        file = io.BytesIO()
        self.document.save(file)
        return file.getvalue()

    def _page_head(self) -> None:
        paper, site = self.paper, self.paper.letterhead
        if not (site.name or site.logo or paper.form == "draft"):
            return
        line = self._line("Header", line=self.document.sections[0].header.paragraphs[0])
        if site.logo:
            # It is smaller than on a PDF's first page, since it stands on every page.
            logo = io.BytesIO(b64decode(site.logo))
            picture = line.add_run().add_picture(logo, width=Mm(site.logo_width * 0.7))
            picture._inline.docPr.set("descr", site.name)
            self._runs(line, "  ")
        self._runs(line, site.name, "Strong")
        if paper.form == "draft":
            self._runs(line, " · " * bool(site.name) + paper.label("draft"), "Warning")

    def _front_matter(self) -> None:
        paper = self.paper
        about = self.document.core_properties
        about.title, about.language = paper.title[:255], paper.draft.language[:255]
        about.author = about.comments = ""
        about.created = about.modified = paper.written_at
        self._line("Title", paper.title)
        self._line("Subtitle", " · ".join(paper.dateline))
        if paper.notice:
            self._line("Subtitle", paper.notice)

    def _block(self, block: Block) -> None:
        match block:
            case Heading():
                line = self._line(f"Heading {min(max(block.level - 1, 1), 5)}")
                self._prose(line, [block.sentence])
            case Paragraph():
                self._prose(self._line("Normal"), block.sentences)
            case Bullets():
                self._list(block)
            case Table():
                self._table(block)
            case Code():
                line = self.document.add_paragraph(block.text, "Code")
                line.paragraph_format.left_indent = Mm(6)
            case Figure():
                self._figure(block)

    def _line(self, style: str, text: str = "", line: WordParagraph | None = None) -> WordParagraph:
        line = line or self.document.add_paragraph()
        line._p.style = self.styles[style]
        if self.paper.right_to_left:
            line._p.get_or_add_pPr().append(element("bidi"))
        self._runs(line, text)
        return line

    def _runs(
        self,
        line: WordParagraph,
        text: str,
        style: str = "",
        link: Any = None,
        kinds: Container[str] = (),
    ) -> None:
        # An address reads from left to right in any language.
        for stretch, turned in _stretches(text, self.paper.right_to_left and style != "Hyperlink"):
            run = line.add_run(stretch)
            if style:
                run._r.style = self.styles[style]
            if "bold" in kinds:
                run.font.bold = run.font.cs_bold = True
            if "italic" in kinds:
                run.font.italic = run.font.cs_italic = True
            if "code" in kinds:
                run.font.name = FIXED_WIDTH
            if turned:
                run.font.rtl = True
            if link is not None:
                link.append(run._r)
        if link is not None:
            line._p.append(link)

    def _prose(self, line: WordParagraph, sentences: list[Sentence]) -> None:
        for place, sentence in enumerate(sentences):
            self._runs(line, " " if place else "")
            for text, kinds in sentence.stretches:
                if "link" in kinds:
                    self._address(line, text)
                else:
                    self._runs(line, text, "Doubtful Claim" * sentence.doubtful, kinds=kinds)
            self._evidence(line, sentence)

    def _evidence(self, line: WordParagraph, sentence: Sentence) -> None:
        for citation in self.paper.cite(sentence.passages):
            link = element("hyperlink", anchor=f"source_{citation.number}")
            # Direction marks keep LibreOffice from breaking a line between bracket and number.
            text = f"\u200e{citation}\u200e\u200f" if self.paper.right_to_left else str(citation)
            self._runs(line, text, "Citation" if sentence.text else "Remark", link)
        for mark in self.paper.marks(sentence):
            style = "Warning" if mark == self.paper.mark(sentence) else "Remark"
            self._runs(line, f" [{mark}]", style)

    def _list(self, bullets: Bullets) -> None:
        style = "List Number" if bullets.ordered else "List Bullet"
        # Each list gets a numbering of its own, or the second would count on from the first.
        numberings = self.document.part.numbering_part.element
        shared = numberings.num_having_numId(
            self.document.styles[style].element.pPr.numPr.numId.val
        )
        numbering = numberings.add_num(shared.abstractNumId.val)
        numbering.add_lvlOverride(0).add_startOverride(bullets.start)
        for item in bullets.items:
            line = self._line(style)
            place = line._p.get_or_add_pPr().get_or_add_numPr()
            place.get_or_add_ilvl().val, place.get_or_add_numId().val = 0, numbering.numId
            self._prose(line, item.sentences)
        line.paragraph_format.space_after = Pt(10)

    def _table(self, table: Table) -> None:
        printed = self.paper.grid(table)
        grid = self.document.add_table(0, len(printed.header))
        rules = [("top", 8, "111111"), ("bottom", 8, "111111"), ("insideH", 2, "BBBBBB")]
        borders = (element(side, val="single", sz=size, color=ink) for side, size, ink in rules)
        grid._tbl.tblPr.insert_element_before(element("tblBorders", *borders), "w:tblLook")
        if self.paper.right_to_left:
            grid.table_direction = WD_TABLE_DIRECTION.RTL
        columns = zip(printed.header, *printed.rows, strict=True)
        weights = [min(max(map(self._length, column)), 40) + 6 for column in columns]
        for column, weight in zip(grid.columns, weights, strict=True):
            column.width = Emu(TEXT_WIDTH * weight // sum(weights))
        for cells in [printed.header] * printed.has_header + printed.rows:
            row, is_head = grid.add_row(), cells is printed.header
            if is_head:
                row._tr.get_or_add_trPr().append(element("tblHeader"))
            for box, cell, numeric in zip(row.cells, cells, printed.numeric, strict=True):
                line = self._line(
                    "Table Heading" if is_head else "Table Text", "", box.paragraphs[0]
                )
                line.paragraph_format.keep_with_next = is_head or None
                if numeric:
                    line.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                self._prose(line, [cell])
        # Word joins two tables that have no paragraph between them.
        self._prose(self._line("Table Text"), [printed.source] if printed.source else [])

    def _length(self, cell: Sentence) -> int:
        beside = [*map(str, self.paper.cite(cell.passages)), *self.paper.marks(cell)]
        return len(cell.text + "".join(beside))

    def _address(self, line: WordParagraph, address: str) -> None:
        link = element("hyperlink")
        target = line.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        link.set(qn("r:id"), target)
        self._runs(line, address, "Hyperlink", link)

    def _figure(self, figure: Figure) -> None:
        png = chart_png(figure.chart)
        if png is None:
            self._prose(self._line("Caption"), [self.paper.caption(figure)])
            self._table(self.paper.tabulate(figure))
            return
        line = self._line("Normal")
        line.alignment, line.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
        picture = line.add_run().add_picture(io.BytesIO(png), width=PICTURE_WIDTH)
        if picture.height > TALLEST_PICTURE:
            picture.width = Emu(picture.width * TALLEST_PICTURE // picture.height)
            picture.height = TALLEST_PICTURE
        picture._inline.docPr.set("descr", figure.chart.title)
        caption = self._line("Caption")
        caption.alignment = WD_ALIGN_PARAGRAPH.CENTER
        self._prose(caption, [self.paper.caption(figure)])

    def _reference(self, number: int, origin: Origin) -> None:
        line = self._line("Bibliography")
        line._p.append(element("bookmarkStart", id=number, name=f"source_{number}"))
        self._runs(line, f"[{number}]\t")
        line._p.append(element("bookmarkEnd", id=number))
        if origin.title:
            self._runs(line, origin.title, "Strong")
            line.add_run().add_break()
        self._runs(line, self.paper.describe(origin))
        if origin.is_web:
            line.add_run().add_break()
            self._address(line, origin.url)
        elif origin.location != origin.title:
            self._runs(line, f"\n{origin.location}")


def _stretches(text: str, right_to_left: bool) -> Iterator[tuple[str, bool]]:
    """Cut text where its direction turns. Word must be told which runs go right to left."""
    kinds = {"L": "l", "EN": "n", "R": "r", "AL": "r"}
    classes = "".join(kinds.get(unicodedata.bidirectional(character), " ") for character in text)
    against = r"l(?:[^r]*[ln])?" if right_to_left else r"r(?:[^l]*r)?"
    start = 0
    for place, piece in enumerate(re.split(f"({against})", classes)):
        if piece:
            yield text[start : start + len(piece)], right_to_left != bool(place % 2)
        start += len(piece)
