"""Formats whose readers give bare text, such as PDF and plain text, with the links put back."""

import re
from collections.abc import Sequence

from agents.reading.authored.pieces import Piece, Span, Words
from agents.reading.job import Extract
from agents.reading.outline import Block, Heading, Table
from agents.reading.tidy import raised

ITEM = re.compile(r"(?:[-*+–]\s|[•◦▪‣●○■]|(\d{1,3})[.)]\s)\s*")
# Words that cite the same thing wherever they stand, unlike "here" or a product's name.
CITATION = re.compile(r"\b(?:19|20)\d\d|n\.d\.|^\[\d+\]$")
# Some fonts give their raised figures as ordinary ones: "built in stone.1" and "1Bell, 2020".
FLAT_NOTE = re.compile(r"(?m)^\d{1,2}(?=[A-Z][a-z]|https?:)")


def pieces_of(extract: Extract) -> list[Piece]:
    pieces: list[Piece] = []
    for block in (block for page in extract.pages.values() for block in _with_notes(page)):
        if isinstance(block, Heading):
            pieces.append(Piece("heading", _words(block.text), max(block.level, 1)))
        elif isinstance(block, Table):
            pieces.append(Piece("paragraph", _words(block.caption)))
            pieces += (Piece("line", _words(row)) for row in block.rows)
        elif item := ITEM.match(block.strip()):
            number = int(item[1]) if item[1] else None
            pieces.append(Piece("item", _words(block.strip()[item.end() :]), number=number))
        else:
            pieces.append(Piece("paragraph", _words(block)))
    pieces = [piece for piece in pieces if piece.words.text]
    if pieces and pieces[0].words.text == extract.title:
        pieces[0].kind, pieces[0].level = "heading", 1
    _link(pieces, extract.anchors)
    return pieces


def _with_notes(page: Sequence[Block]) -> Sequence[Block]:
    """Raise a footnote's number, where both the note and its mark are on the page."""
    for label in FLAT_NOTE.findall("\n".join(b for b in page if isinstance(b, str))):
        mark = re.compile(rf"(?:(?<=[^\W\d]{{2}}[.,;”)])|(?<=[a-z]{{3}})){label}(?=\s|[.,;]\s|$)")
        both = re.compile(rf"{mark.pattern}|^{label}(?=[A-Z][a-z]|https?:)", re.MULTILINE)
        if any(isinstance(block, str) and mark.search(block) for block in page):
            page = [both.sub(raised(label), b) if isinstance(b, str) else b for b in page]
    return page


def _words(text: str) -> Words:
    words = Words()
    for line in text.splitlines():
        words.break_line()
        words.add(line)
    return words.part(0)


def _link(pieces: list[Piece], anchors: list[tuple[str, str]]) -> None:
    """Links come in reading order, so each one's words are looked for after the last one's."""
    last = (0, 0)
    for address, said in anchors:
        # A link's box takes in whole words, with the punctuation around them.
        if not (words := said.strip("().,;: ")):
            continue
        pattern = re.compile(rf"(?<![^\W_]){re.escape(words)}(?![^\W_])")
        found = [
            (at, match.start(), match.end())
            for at, piece in enumerate(pieces)
            for match in pattern.finditer(piece.words.text)
        ]
        first = [place for place in found if place[:2] >= last][:1] or found[:1]
        is_unique = sum(other == said for _, other in anchors) == 1
        for at, start, end in found if is_unique and CITATION.search(words) else first:
            pieces[at].words.spans.append(Span("link", start, end, address))
        last = (first[0][0], first[0][2]) if first else last
