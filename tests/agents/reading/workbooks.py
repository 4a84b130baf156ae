"""One description of a workbook, saved as XLSX, XLS or ODS."""

import io
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import xlwt

from tests.agents.reading.samples import zipped

OOXML = "http://schemas.openxmlformats.org"
LINKS = f"{OOXML}/officeDocument/2006/relationships"
MAIN = f'xmlns="{OOXML}/spreadsheetml/2006/main" xmlns:r="{LINKS}"'
ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"


class Styled(NamedTuple):
    value: float
    code: str
    text: str


@dataclass
class Sheet:
    """Text such as =A1 is a formula with no stored value. A merge is (top, bottom, left, right)."""

    rows: list
    merged: list = field(default_factory=list)
    is_hidden: bool = False
    hidden_rows: tuple = ()


def _cells(row):
    return ((column, cell) for column, cell in enumerate(row) if cell is not None)


def _is_formula(cell):
    return isinstance(cell, str) and cell.startswith("=")


def xls(**sheets):
    book, saved = xlwt.Workbook(), io.BytesIO()
    for name, sheet in sheets.items():
        page = book.add_sheet(name, cell_overwrite_ok=True)
        page.visibility = int(sheet.is_hidden)
        for merge in sheet.merged:
            page.merge(*merge)
        for line, row in enumerate(sheet.rows):
            page.row(line).hidden = line in sheet.hidden_rows
            for column, cell in _cells(row):
                if isinstance(cell, Styled):
                    page.write(line, column, cell.value, xlwt.easyxf(num_format_str=cell.code))
                else:
                    page.write(line, column, xlwt.Formula(cell[1:]) if _is_formula(cell) else cell)
    book.save(saved)
    return saved.getvalue()


def xlsx(**sheets):
    codes, members, listed, links = ["General"], {}, "", ""

    def at(line, column):
        return f"{chr(65 + column)}{line + 1}"

    def content(cell):
        if isinstance(cell, Styled):
            codes.append(cell.code)
            return f' s="{len(codes) - 1}"><v>{cell.value}</v>'
        if _is_formula(cell):
            return f"><f>{cell[1:]}</f><v/>"
        is_text = isinstance(cell, str)
        return f' t="inlineStr"><is><t>{escape(cell)}</t></is>' if is_text else f"><v>{cell}</v>"

    for number, (name, sheet) in enumerate(sheets.items(), 1):
        rows = "".join(
            f'<row r="{line + 1}" hidden="{int(line in sheet.hidden_rows)}">'
            + "".join(f'<c r="{at(line, n)}"{content(cell)}</c>' for n, cell in _cells(row))
            + "</row>"
            for line, row in enumerate(sheet.rows)
        )
        merges = "".join(f'<mergeCell ref="{at(a, c)}:{at(b, d)}"/>' for a, b, c, d in sheet.merged)
        body = f"<sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells>"
        members[f"xl/worksheets/{name}.xml"] = f"<worksheet {MAIN}>{body}</worksheet>"
        state = "hidden" if sheet.is_hidden else "visible"
        listed += f'<sheet name="{name}" sheetId="{number}" state="{state}" r:id="{name}"/>'
        links += _link(name, "worksheet", f"worksheets/{name}.xml")
    numbered = list(enumerate(codes, 164))
    formats = "".join(f'<numFmt numFmtId="{n}" formatCode={quoteattr(c)}/>' for n, c in numbered)
    styles = "".join(f'<xf numFmtId="{n}"/>' for n, _ in numbered)
    linked = f'<Relationships xmlns="{OOXML}/package/2006/relationships">%s</Relationships>'
    return zipped(
        members
        | {
            "_rels/.rels": linked % _link("book", "officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": linked % links,
            "xl/workbook.xml": f"<workbook {MAIN}><sheets>{listed}</sheets></workbook>",
            "xl/styles.xml": f"<styleSheet {MAIN}><numFmts>{formats}</numFmts>"
            f"<cellXfs>{styles}</cellXfs></styleSheet>",
        }
    )


def _link(key, kind, target):
    return f'<Relationship Id="{key}" Type="{LINKS}/{kind}" Target="{target}"/>'


def _ods_cell(sheet, line, column, cell):
    spans = ""
    for top, bottom, left, right in sheet.merged:
        if (line, column) == (top, left):
            spans = f' table:number-rows-spanned="{bottom - top + 1}"'
            spans += f' table:number-columns-spanned="{right - left + 1}"'
        elif (line, column) in product(range(top, bottom + 1), range(left, right + 1)):
            return "<table:covered-table-cell/>"
    if cell is None or _is_formula(cell):
        return f'<table:table-cell table:formula="of:{cell}"/>' if cell else "<table:table-cell/>"
    value, code, text = cell if isinstance(cell, Styled) else (cell, "", str(cell))
    kind = "percentage" if "%" in code else "float"
    typed = '"string"' if isinstance(value, str) else f'"{kind}" office:value="{value}"'
    inside = f"<text:p>{escape(text)}</text:p>"
    return f"<table:table-cell office:value-type={typed}{spans}>{inside}</table:table-cell>"


def ods(**sheets):
    tables = ""
    for name, sheet in sheets.items():
        tables += f'<table:table table:name="{name}" table:style-name="s{int(sheet.is_hidden)}">'
        for line, row in enumerate(sheet.rows):
            cells = "".join(_ods_cell(sheet, line, n, cell) for n, cell in enumerate(row))
            shown = "collapse" if line in sheet.hidden_rows else "visible"
            tables += f'<table:table-row table:visibility="{shown}">{cells}</table:table-row>'
        tables += "</table:table>"
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    styles = "".join(
        f'<style:style style:name="s{n}" style:family="table">'
        f'<style:table-properties table:display="{shown}"/></style:style>'
        for n, shown in enumerate(["true", "false"])
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:spreadsheet>{tables}"
        "</office:spreadsheet></office:body></office:document-content>"
    )
    manifest = {"META-INF/manifest.xml": "<manifest/>"}
    return zipped({"mimetype": ODS_TYPE, "content.xml": content} | manifest)
