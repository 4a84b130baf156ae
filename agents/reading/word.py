"""DOCX files, read from their XML.

python-docx passes over content controls, tracked insertions, text boxes and footnotes.
"""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from agents.reading.cells import Cell, Row, table_of
from agents.reading.job import Extract
from agents.reading.outline import Block, Heading, text_in
from agents.reading.tidy import SUPERSCRIPT, one_line

# Deleted and moved text, the spare copy of a text box, and phonetic guides.
LEFT_OUT = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt")
SIGNS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
MAX_SPAN = 100


def read_docx(archive: ZipFile) -> Extract:
    main = min(name for name in archive.namelist() if name.startswith("word/document"))
    document = _xml(archive, main)
    paragraphs = list(_blocks(document))
    for notes in ("word/footnotes.xml", "word/endnotes.xml"):
        paragraphs += _blocks(_xml(archive, notes))
    title = _xml(archive, "docProps/core.xml").findtext("{*}title") or next(
        (
            _text(paragraph)
            for paragraph in document.iter("{*}p")
            if re.match(r"(?i)tit[le]|heading ?1", _setting(paragraph, "pPr", "pStyle") or "")
        ),
        "",
    )
    return Extract({None: paragraphs}, title=title)


def _xml(archive: ZipFile, name: str) -> Element:
    if name not in archive.namelist():
        return etree.Element("missing")
    with archive.open(name) as stream:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.parse(stream, parser).getroot()
    etree.strip_elements(root, etree.Entity, *LEFT_OUT, with_tail=False)
    return root


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _setting(element: Element, group: str, name: str) -> str | None:
    """The value of a property such as pPr/pStyle: "" if it has none, None if it is absent."""
    found = element.find(f"{{*}}{group}/{{*}}{name}")
    return None if found is None else next(iter(found.values()), "")


def _blocks(parent: Element) -> Iterator[Block]:
    for child in parent:
        if _name(child) == "p":
            boxes = list(child.iter("{*}txbxContent"))
            for box in boxes:
                box.getparent().remove(box)
            style = re.match(r"(?i)heading ?(\d)", _setting(child, "pPr", "pStyle") or "")
            yield Heading(_text(child), int(style[1])) if style else _text(child)
            for box in boxes:
                yield from _blocks(box)
        elif _name(child) == "tbl":
            yield from _table(child)
        else:
            yield from _blocks(child)


def _text(paragraph: Element) -> str:
    pieces = []
    for run in paragraph.iter("{*}r"):
        text = "".join(x.text or "" if _name(x) == "t" else SIGNS.get(_name(x), "") for x in run)
        if text.isdecimal() and _setting(run, "rPr", "vertAlign") == "superscript":
            text = text.translate(SUPERSCRIPT)
        if _setting(run, "rPr", "vanish") in (None, "0", "false"):
            pieces.append(text)
    return "".join(pieces)


def _table(table: Element) -> list[Block]:
    rows: list[Row] = []
    for row in _own(table, "tr", "tbl"):
        cells: Row = []
        for cell in _own(row, "tc", "tr"):
            text, start = (
                one_line(" ".join(map(text_in, _blocks(cell)))),
                cells[-1].end if cells else 0,
            )
            if _setting(cell, "tcPr", "vMerge") in ("", "continue") and rows:
                text = next((above.text for above in rows[-1] if above.start == start), "")
            span = min(int(_setting(cell, "tcPr", "gridSpan") or 1), MAX_SPAN)
            cells.append(Cell(text, start, start + span))
        rows.append(cells)
    return [table_of(rows)]


def _own(parent: Element, name: str, parent_name: str) -> Iterator[Element]:
    """Descendants that do not belong to a nested table, whatever controls wrap them."""
    for element in list(parent.iter(f"{{*}}{name}")):
        if next(element.iterancestors(f"{{*}}{parent_name}"), None) is parent:
            yield element
