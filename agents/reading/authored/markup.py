"""HTML, and Markdown by way of it."""

import re
from html import escape
from typing import Any

from lxml import etree
from lxml.html import HtmlElement
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from agents.reading.authored.pieces import Piece, SpanKind, Words, table_of
from agents.reading.html.blocks import BLOCKS, LEVELS, UNSEEN, holds_data, parse_html
from agents.reading.html.spelling import spell_out
from agents.reading.markdown import FRONT_MATTER
from agents.reading.tidy import raised

STYLES: dict[str, SpanKind] = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em", "cite"), "italic"),
    **dict.fromkeys(("code", "kbd", "tt", "samp"), "code"),
    "a": "link",
}
# `spell_out` writes a list's numbers into its items.
NUMBER = re.compile(r"(\d{1,6})\. ")
MOST_SPANNED = 50
# Text copied from a web page may have a no-break space after the sign of a heading or a list.
UNBROKEN_SIGN = re.compile(r"(?m)^( *(?:#{1,6}|[-*+]|\d+\.))\xa0")


def read_markdown(text: str) -> list[Piece]:
    """Tags stay text, footnote marks stay as they were typed, and definitions stay in sight."""
    text = UNBROKEN_SIGN.sub(r"\1 ", text)
    front = FRONT_MATTER.match(text)
    options = {"html": False, "breaks": True, "store_labels": True, "inline_definitions": True}
    markdown = MarkdownIt("commonmark", options).enable("table")
    markdown.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    for name in ("footnote_ref", "footnote_reference_open", "footnote_reference_close"):
        markdown.add_render_rule(name, _footnote)
    markdown.add_render_rule("definition", _definition)
    markdown.add_render_rule("link_open", _link)
    pieces = read_html(markdown.render(text[front.end() :] if front else text))
    return [Piece("code", Words(front[1])), *pieces] if front else pieces


def _footnote(_: Any, tokens: Any, at: int, *rest: Any) -> str:
    token = tokens[at]
    if token.nesting < 0:
        return "</div>"
    mark = f"[^{escape(token.meta['label'])}]"
    if not token.nesting:
        return mark
    if tokens[at + 1].type == "paragraph_open":
        tokens[at + 1].hidden = tokens[at + 3].hidden = True
    return f'<div class="note">{mark}: '


def _definition(_: Any, tokens: Any, at: int, *rest: Any) -> str:
    meta = tokens[at].meta
    words = escape(f"[{meta['label']}]: {meta['url']} {meta['title']}")
    return f'<div class="note">{words}</div>'


def _link(renderer: Any, tokens: Any, at: int, options: Any, env: Any) -> str:
    # Without its brackets, the number of a reference would pass for a figure.
    words, before = tokens[at + 1], tokens[at - 1].content if at else ""
    if words.content.isdecimal() and not before.endswith("["):
        is_reference = tokens[at].meta.get("label") == words.content
        words.content = f"[{words.content}]" if is_reference else words.content
    return str(renderer.renderToken(tokens, at, options, env))


def read_html(markup: str) -> list[Piece]:
    root = parse_html(markup)
    for element in root.xpath("//nav|//*[@hidden]|//a[contains(@class, 'back')]"):
        if element.tag != "a" or element.get("href", "").startswith("#"):
            element.drop_tree()
    for mark in root.xpath("//sup[.//a[@href]]"):
        # `spell_out` would keep the mark's text and lose its link.
        for part in mark.iter():
            part.text = part.text and raised(part.text)
        mark.tag = "span"
        mark.attrib.clear()
    spell_out(root)
    return _Walk(root).pieces


class _Walk:
    def __init__(self, root: HtmlElement) -> None:
        self.pieces: list[Piece] = []
        self._piece = Piece("paragraph")
        self._open: list[tuple[HtmlElement, int]] = []
        # No recursion: unclosed tags can nest thousands deep.
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            if event == "end":
                self._leave(element)
                self._piece.words.add(element.tail or "" if element is not root else "")
            elif not self._enter(element):
                walker.skip_subtree()
        self._end()

    def _enter(self, element: HtmlElement) -> bool:
        """Say whether its children are still to be read."""
        tag = element.tag
        if tag in BLOCKS or tag == "pre":
            self._end()
        if name := element.get("id") or (tag == "a" and element.get("name")):
            self._piece.anchors.append(name)
        if tag == "pre":
            self.pieces.append(Piece("code", Words(element.text_content().strip("\n"))))
        elif tag == "table" and holds_data(element):
            self.pieces += [p for title in element.iter("caption") for p in _Walk(title).pieces]
            self.pieces.append(_table(element))
        elif tag not in UNSEEN:
            self._begin(element)
            return True
        return False

    def _begin(self, element: HtmlElement) -> None:
        tag, piece = element.tag, self._piece
        names = f"{element.get('class', '')} {element.get('role', '')}".split()
        if tag in LEVELS:
            piece.kind, piece.level = "heading", LEVELS[tag]
        elif tag == "li":
            piece.kind = "item"
        elif tag in BLOCKS and {"note", "footnote", "doc-footnote"}.intersection(names):
            piece.kind = "note"
        elif tag == "br":
            piece.words.break_line()
        elif tag == "img":
            with piece.words.marked("label"):
                piece.words.add(element.get("alt", ""))
        elif tag in STYLES:
            self._open.append((element, len(piece.words.text)))
        piece.words.add(element.text or "")

    def _leave(self, element: HtmlElement) -> None:
        if self._open and self._open[-1][0] is element:
            self._mark(*self._open.pop())
        elif element.tag in BLOCKS:
            self._end()
            self._piece.kind = "paragraph"

    def _mark(self, element: HtmlElement, start: int) -> None:
        if element.tag != "a" or element.get("href"):
            self._piece.words.mark(STYLES[element.tag], start, element.get("href", "").strip())

    def _end(self) -> None:
        piece = self._piece
        if not piece.words.text.strip():
            return
        for opened in self._open:
            self._mark(*opened)
        self._open = [(element, 0) for element, _ in self._open]
        numbered = NUMBER.match(piece.words.text) if piece.kind == "item" else None
        piece.number = int(numbered[1]) if numbered else None
        piece.words = piece.words.part(numbered.end() if numbered else 0)
        self.pieces.append(piece)
        self._piece = Piece("paragraph")


def _table(table: HtmlElement) -> Piece:
    rows: list[list[Words]] = []
    reaching: dict[tuple[int, int], Words] = {}
    for number, line in enumerate(table.iter("tr")):
        row: list[Words] = []
        for cell in line.iterchildren("td", "th"):
            while (number, len(row)) in reaching:
                row.append(reaching[number, len(row)])
            words = _cell(cell)
            reaching |= {(number + n, len(row)): words for n in range(1, _span(cell, "rowspan"))}
            row += [words, *[Words()] * (_span(cell, "colspan") - 1)]
        rows.append(row)
    return table_of(rows, bool(table.xpath("thead|(.//tr)[1][th and not(td[normalize-space()])]")))


def _cell(cell: HtmlElement) -> Words:
    words = Words()
    for piece in _Walk(cell).pieces:
        words.extend(piece.words)
    return words


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "")[:4]
    return min(max(int(value), 1), MOST_SPANNED) if value.isdecimal() else 1
