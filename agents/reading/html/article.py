"""The article on a web page. trafilatura chooses the text; its structure is put back here."""

import re
from copy import deepcopy

from lxml import etree
from lxml.html import HtmlElement

from agents.reading.html.blocks import blocks_of, holds_data, parse_html
from agents.reading.outline import Block, Heading, Table, text_in

HTML_TAGS = {"list": "ul", "item": "li", "lb": "br", "row": "tr", "cell": "td", "quote": "div"}
# trafilatura loses a table's spans and heads, so each table is numbered, and found again.
TABLE_NUMBER = re.compile(r"Tbl(\d+)Mk ?")


def article_in(page: HtmlElement) -> list[Block]:
    from trafilatura import bare_extraction

    root = deepcopy(page)
    tables = [blocks_of(table) for table in root.iter("table") if holds_data(table)]
    for number, table in enumerate(filter(holds_data, list(root.iter("table")))):
        cell = next((c for c in table.iter("td", "th") if c.text_content().strip()), table)
        cell.text = f"Tbl{number}Mk {cell.text or ''}"
    _spare_shares(root)
    found = bare_extraction(root, include_comments=False)
    body = getattr(found, "body", None)
    blocks: list[Block] = []
    for block in blocks_of(_as_html(body)) if body is not None else []:
        mark = TABLE_NUMBER.search(text_in(block))
        if not mark:
            blocks.append(block)
        elif isinstance(block, Table) and int(mark[1]) < len(tables):
            blocks += tables[int(mark[1])]
        else:
            text = TABLE_NUMBER.sub("", text_in(block))
            blocks.append(block._replace(text=text) if isinstance(block, Heading) else text)
    return blocks


def _spare_shares(root: HtmlElement) -> None:
    """Earnings per share and market shares would be taken for buttons that share the page."""
    for element in root.xpath("//*[contains(@class, 'share') or contains(@id, 'share')]"):
        if states_figures(element):
            for name in ("class", "id"):
                element.set(name, element.get(name, "").replace("share", ""))


def states_figures(element: HtmlElement) -> bool:
    has_controls = element.xpath(".//a|.//button|.//script|ancestor-or-self::a")
    return not has_controls and bool(re.search(r"\d[.,]\d|\d ?%|[$€£] ?\d", element.text_content()))


def _as_html(body: etree._Element) -> HtmlElement:
    for element in body.iterdescendants():
        tag, style = element.tag, element.get("rend", "")
        is_block = element.getparent() is body or "\n" in (element.text or "").strip()
        if tag == "head":
            element.tag = style if re.fullmatch("h[1-6]", style) else "h3"
        elif style == "pre" or (tag == "code" and is_block):
            element.tag = "pre"
        elif style[:2] in ("dl", "dt", "dd"):
            element.tag = style[:2]
        else:
            element.tag = HTML_TAGS.get(tag, tag)
    return parse_html(etree.tostring(body, encoding="unicode", method="html"))
