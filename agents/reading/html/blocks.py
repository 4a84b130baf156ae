"""An HTML tree as paragraphs, headings and tables of plain text."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from agents.reading.cells import Cell, Row, is_amount, table_of
from agents.reading.outline import Block, Heading, Table, text_in

BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3"),
    *("h4", "h5", "h6", "header", "hr", "li", "main", "nav", "ol", "p", "section", "summary"),
    *("table", "td", "th", "tr", "ul"),
}
# Not "head": where a page leaves out its body tag, libxml2 puts the article there.
UNSEEN = {
    *("title", "script", "style", "template", "svg", "canvas", "iframe", "object"),
    *("video", "audio", "button", "select", "textarea", "annotation", "annotation-xml", "rt", "rp"),
}
WRAPPED_CJK = re.compile(
    "(?<=[\u3001-\u30ff\u3400-\u9fff])\n[ \t]*(?=[\u3001-\u30ff\u3400-\u9fff])"
)
WRAPPER = re.compile(r"(?i)</?(div|section|blockquote|center|font|span|b|i|u)\b[^<>]*+>")
BREAK = "\u2028"
MAX_SPAN = 100
LEVELS = {f"h{level}": level for level in range(1, 7)}
# A definition's term is a heading below all others, if this many characters stand under it.
TERM_LEVEL, SHORTEST_DEFINITION = 7, 80
ASIDE = re.compile(r"\b(?:note|tip|warning|caution|important|admonition|sidebar)\b")
BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)")
INDENT = re.compile(r"(?:padding|margin)-left\s*:\s*(\d+(?:\.\d+)?)")


def parse_html(markup: str) -> HtmlElement:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Browsers show what follows a premature closing tag; libxml2 would drop it.
    markup = re.sub(r"(?i)</(?:body|html)\s*>|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "", markup)
    root = etree.fromstring(markup.encode(errors="replace") or b" ", parser)
    if any("depth" in error.message for error in parser.error_log):
        # libxml2 stops at tags nested too deep, so try again without those that only wrap.
        flat = WRAPPER.sub(lambda tag: "<hr>" if tag[1].lower() in BLOCKS else "", markup)
        root = etree.fromstring(flat.encode(errors="replace") or b" ", parser)
    return parser.makeelement("html") if root is None else root


def blocks_of(root: HtmlElement) -> list[Block]:
    blocks: list[Block] = []
    pieces: list[str] = []
    depth = 0  # Of definition lists.

    def end_paragraph(level: int = 0) -> None:
        if pieces:
            lines = WRAPPED_CJK.sub("", "".join(pieces)).split(BREAK)
            text = "\n".join(" ".join(line.split()) for line in lines)
            for paragraph in filter(None, map(str.strip, text.split("\n\n"))):
                blocks.append(Heading(paragraph, level) if level else paragraph)
            pieces.clear()

    # No recursion: unclosed tags can nest thousands deep.
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        if event == "end":
            if tag in BLOCKS or tag == "pre":
                end_paragraph(_level(element, depth))
            if tag == "dd" and _defines(element):
                blocks.append(Heading("", TERM_LEVEL + depth))
            depth -= tag == "dl"
            if element.tail and element is not root:
                pieces.append(element.tail)
            continue
        if tag in BLOCKS or tag == "pre":
            end_paragraph()
        depth += tag == "dl"
        if tag in UNSEEN:
            walker.skip_subtree()
        elif tag == "pre":
            for line_break in element.iter("br"):
                line_break.text = "\n"
            blocks.append(element.text_content())
            walker.skip_subtree()
        elif tag == "table" and holds_data(element):
            blocks.append(_table(element))
            walker.skip_subtree()
        elif tag == "br":
            pieces.append(BREAK)
        elif element.text:
            pieces.append(element.text)
    end_paragraph()
    return blocks


def text_of(element: HtmlElement) -> str:
    if not len(element):
        return " ".join((element.text or "").split())
    return " ".join(" ".join(map(text_in, blocks_of(element))).split())


def _level(element: HtmlElement, depth: int) -> int:
    """The level of the section that an element opens, or 0."""
    if element.tag == "dt":
        definition = next(element.itersiblings("dd"), None)
        return TERM_LEVEL + depth if definition is not None and _defines(definition) else 0
    if element.tag not in LEVELS:
        return 0
    # "Note" heads its box, and not the text that goes on below.
    box = element.getparent()
    is_boxed = box is not None and ASIDE.search(box.get("class", ""))
    return 0 if is_boxed else LEVELS[element.tag]


def _defines(definition: HtmlElement) -> bool:
    is_contents = definition.find("dl") is not None and definition.find("p") is None
    return not is_contents and len(definition.text_content()) >= SHORTEST_DEFINITION


def holds_data(table: HtmlElement) -> bool:
    """Whether a table has rows of values, as opposed to laying out a page."""
    if table.get("role") == "presentation" or table.xpath("*//table|.//h1|.//h2"):
        return False
    if "simplelist" in table.get("class", "") or "hlist" in table.get("class", ""):
        return False
    return bool(table.xpath("(tr|*/tr)[count(td|th) > 1]")) and bool(
        table.xpath(".//th") or all(len(cell.text_content()) < 1000 for cell in table.iter("td"))
    )


def _table(table: HtmlElement) -> Table:
    rows: list[Row] = []
    reaching: dict[int, tuple[Cell, int]] = {}  # Cells from above, with the row they end before.
    for number, row in enumerate(table.iter("tr")):
        reaching = {start: held for start, held in reaching.items() if held[1] > number}
        cells, column = [cell for cell, _ in reaching.values()], 0
        for element in row.iterchildren("td", "th"):
            while column in reaching:
                column = reaching[column][0].end
            text, end = text_of(element), column + _span(element, "colspan")
            indent = INDENT.search(element.get("style", ""))
            cell = Cell(text, column, end, _is_head(element), float(indent[1]) if indent else 0)
            cells.append(cell)
            reaching[column], column = (cell, number + _span(element, "rowspan")), end
        rows.append(sorted(cells, key=lambda cell: cell.start))
    return table_of(rows, "\n".join(map(text_of, table.iterchildren("caption"))))


def _is_head(cell: HtmlElement) -> bool:
    if cell.tag == "th" or cell.getparent().getparent().tag == "thead":
        return True
    text = cell.text_content().strip()
    bold = (x for x in cell.iter() if x.tag in ("b", "strong") or BOLD.search(x.get("style", "")))
    return not is_amount(text) and any(x.text_content().strip() == text for x in bold)


def _span(cell: HtmlElement, attribute: str) -> int:
    value = cell.get(attribute, "")[:4]
    return min(max(int(value), 1), MAX_SPAN) if value.isdecimal() else 1
