"""What a sheet shows beyond its values, which is all that calamine reads."""

import io
import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import product
from typing import IO, Any
from zipfile import ZipFile

from lxml import etree

from agents.reading.formats import formatted
from agents.reading.values import Shown, number_readings

Place = tuple[int, int]
Show = Callable[[float], str | float]

BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%"}
BUILT_IN |= dict.fromkeys((37, 38), "#,##0") | dict.fromkeys((39, 40), "#,##0.00")
ADDRESS = re.compile(r"([A-Z]+)(\d+)")
ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
TABLE, OFFICE, TEXT = ODF % "table", ODF % "office", ODF % "text"


@dataclass
class Look:
    """Rows and columns count from 0. `unsaved` are the formulas that have no stored value."""

    shows: dict[Place, Show] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    unsaved: list[Place] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)


@cache
def _show(code: str) -> Show:
    return partial(formatted, code=code)


def _elements(stream: IO[bytes], *tags: str) -> Iterator[Any]:
    """Each is emptied after its turn, so that a large sheet is never in memory whole."""
    for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False, huge_tree=True):
        yield element
        element.clear()


def xlsx_looks(archive: ZipFile) -> dict[str, Look]:
    def each(name: str, tag: str) -> Iterator[Any]:
        return _elements(archive.open(name), f"{{*}}{tag}") if name in members else iter(())

    members, book = set(archive.namelist()), "xl/workbook.xml"
    codes = BUILT_IN | {
        int(e.get("numFmtId")): e.get("formatCode", "") for e in each("xl/styles.xml", "numFmt")
    }
    styles = {
        str(number): _show(code)
        for styled in each("xl/styles.xml", "cellXfs")
        for number, style in enumerate(styled.iterchildren("{*}xf"))
        if (code := codes.get(int(style.get("numFmtId", 0))))
    }
    paths = {
        link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target")))[1:]
        for link in each("xl/_rels/workbook.xml.rels", "Relationship")
    }
    recalculates = any(e.get("fullCalcOnLoad") in ("1", "true") for e in each(book, "calcPr"))
    looks = {}
    for sheet in each(book, "sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if (path := paths.get(link)) in members:
            looks[sheet.get("name")] = _xlsx_look(archive.open(path), styles, recalculates)
    return looks


def _xlsx_look(stream: IO[bytes], styles: dict[str, Show], recalculates: bool) -> Look:
    look, row = Look(), -1
    results: dict[Place, str] = {}
    for element in _elements(stream, "{*}row", "{*}col"):
        is_hidden = element.get("hidden") in ("1", "true")
        if element.tag.endswith("col"):
            first, last = int(element.get("min")), min(int(element.get("max")), 2**14)
            look.hidden_columns.update(range(first - 1, last) if is_hidden else ())
            continue
        row, column = int(element.get("r", row + 2)) - 1, -1
        if is_hidden:
            look.hidden_rows.add(row)
        for cell in element:
            address = cell.get("r", "").rstrip("0123456789")
            column = _column(address) if address else column + 1
            if show := styles.get(cell.get("s")):
                look.shows[row, column] = show
            if len(cell) and cell[0].tag.endswith("}f"):
                if result := cell.findtext("{*}v"):
                    results[row, column] = result
                elif cell.get("t") != "str":
                    look.unsaved.append((row, column))
    # Programs that cannot calculate store 0 for every formula, and ask Excel to do it.
    if recalculates and set(results.values()) == {"0"}:
        look.unsaved += results
    return look


@cache
def _column(letters: str) -> int:
    return sum(26**n * (ord(letter) - 64) for n, letter in enumerate(reversed(letters))) - 1


def xls_looks(data: bytes) -> dict[str, Look]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, logfile=io.StringIO(), ragged_rows=True
    )
    codes = {key: form.format_str or "General" for key, form in book.format_map.items()}
    # The built-in currency formats take the sign of whoever opens the file.
    codes |= {key: BUILT_IN[3 + (key > 6)] for key in range(5, 9) if "$#" in codes.get(key, "")}
    styles = [_show(codes.get(style.format_key, "General")) for style in book.xf_list]
    looks = {}
    for sheet in book.sheets():
        look = looks[sheet.name] = Look()
        look.hidden_rows = {n for n, row in sheet.rowinfo_map.items() if row.hidden}
        look.hidden_columns = {n for n, column in sheet.colinfo_map.items() if column.hidden}
        computed = set()
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.ctype == xlrd.XL_CELL_NUMBER:
                    look.shows[row, column] = styles[cell.xf_index]
                    computed.add(column)
                elif cell.ctype == xlrd.XL_CELL_TEXT and not cell.value:
                    look.unsaved.append((row, column))
        # Here a formula without a value looks like one that gave empty text.
        filled = {c: sum(map(bool, _values(sheet, c))) for _, c in set(look.unsaved)}
        look.unsaved = [p for p in look.unsaved if p[1] not in computed and filled[p[1]] < 2]
    return looks


def _values(sheet: Any, column: int) -> Iterator[Any]:
    return (sheet.cell_value(n, column) for n in range(sheet.nrows) if column < sheet.row_len(n))


def ods_looks(archive: ZipFile) -> dict[str, Look]:
    looks, look, row, column = {}, Look(), 0, 0
    tags = (f"{TABLE}{name}" for name in ("table", "table-row", "table-column"))
    for element in _elements(archive.open("content.xml"), *tags):
        is_hidden = element.get(f"{TABLE}visibility", "visible") != "visible"
        if element.tag.endswith("}table"):
            looks[element.get(f"{TABLE}name")], look, row, column = look, Look(), 0, 0
        elif element.tag.endswith("column"):
            columns = range(column, min(column + _count(element, "columns-repeated"), 2**14))
            look.hidden_columns.update(columns if is_hidden else ())
            column = columns.stop
        else:
            rows = range(row, row + _count(element, "rows-repeated"))
            if _ods_row(element, rows, look) and is_hidden:
                look.hidden_rows.update(rows)
            row = rows.stop
    return looks


def _ods_row(element: Any, rows: range, look: Look) -> bool:
    """Note the looks of a row's cells, and say whether it holds anything."""
    column, is_filled = 0, False
    for cell in element:
        columns = range(column, column + _count(cell, "columns-repeated"))
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height * width > 1:
            look.merged.append(
                ((rows.start, column), (rows.start + height - 1, column + width - 1))
            )
        kind = cell.get(f"{OFFICE}value-type")
        text = " ".join("".join(p.itertext()) for p in cell.iterchildren(f"{TEXT}p"))
        if cell.get(f"{OFFICE}value") is not None:
            show = partial(_ods_number, text, kind, cell.get(f"{OFFICE}currency", ""))
            look.shows.update(dict.fromkeys(product(rows, columns), show))
        elif cell.get(f"{TABLE}formula") and not len(cell) and kind in (None, "float"):
            look.unsaved.append((rows.start, column))
        column, is_filled = columns.stop, is_filled or bool(kind)
    return is_filled


def _count(element: Any, name: str) -> int:
    return int(element.get(f"{TABLE}number-{name}", 1))


def _ods_number(text: str, kind: str, currency: str, value: float) -> str | float:
    """OpenDocument stores the text that each cell shows."""
    text = " ".join(text.split())
    if kind == "percentage":
        share = float(f"{value * 100:.15g}")
        return Shown(text if "%" in text else f"{share:g}%", share, "%")
    if re.fullmatch(r"0\d+", text):
        return text
    if not re.search(r"\d", text):
        return Shown(f"{value} {currency}", value, currency) if currency else value
    return Shown(text, value, number_readings(text)[1] or currency)
