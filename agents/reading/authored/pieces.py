"""A document's words and their markup, as plain data that a reading process can send."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

from agents.reading.tidy import INVISIBLE

# A `label`, such as a clause's number, is no part of what its sentence says.
SpanKind = Literal["bold", "italic", "code", "link", "label"]
_GAP = re.compile(r"[^\S\xa0\u202f]+")


@dataclass(frozen=True)
class Span:
    """A link's `target` is as the author gave it. "#name" leads to the piece with that anchor."""

    kind: SpanKind
    start: int
    end: int
    target: str = ""


@dataclass
class Words:
    """Text with single spaces. A line break in it is one that the author made."""

    text: str = ""
    spans: list[Span] = field(default_factory=list)

    @property
    def plain(self) -> str:
        """The text with ordinary spaces, as Word's "p. 4" and "et al." seldom have."""
        return self.text.replace("\xa0", " ").replace("\u202f", " ")

    def add(self, text: str) -> None:
        text = _GAP.sub(" ", unicodedata.normalize("NFC", INVISIBLE.sub("", text)))
        self.text += text.lstrip(" ") if self.text[-1:] in ("", " ", "\n") else text

    def extend(self, other: "Words") -> None:
        """Go on with these words, after a space."""
        self.add(" ")
        by = len(self.text)
        self.spans += (replace(s, start=s.start + by, end=s.end + by) for s in other.spans)
        self.text += other.text

    def break_line(self) -> None:
        self.text = self.text and self.text.rstrip(" \n") + "\n"

    @contextmanager
    def marked(self, kind: SpanKind, target: str = "") -> Iterator[None]:
        """Mark what is added meanwhile."""
        start = len(self.text)
        yield
        self.mark(kind, start, target)

    def mark(self, kind: SpanKind, start: int, target: str = "") -> None:
        words = self.text[start:]
        if words.strip():
            start += len(words) - len(words.lstrip())
            self.spans.append(Span(kind, start, start + len(words.strip()), target))

    def part(self, start: int, end: int | None = None) -> "Words":
        """These characters, without the space around them."""
        words = self.text[start:end]
        start += len(words) - len(words.lstrip())
        end = start + len(words.strip())
        spans = [
            replace(span, start=max(span.start, start) - start, end=min(span.end, end) - start)
            for span in self.spans
            if span.start < end and start < span.end
        ]
        return Words(words.strip(), spans)


@dataclass
class Piece:
    """A block. An `item` of a numbered list has a `number`, and a table's first row is its head.

    A `line` is a table's row from a format that marks no cells.
    """

    kind: Literal["heading", "paragraph", "item", "note", "line", "code", "table"]
    words: Words = field(default_factory=Words)
    level: int = 0
    number: int | None = None
    rows: list[list[Words]] = field(default_factory=list)
    anchors: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join([self.words.text, *(c.text for row in self.rows for c in row)]).strip()


@dataclass
class Authored:
    """`format` is the kind of file, and `warning` says what was left out of it."""

    name: str
    format: str
    pieces: list[Piece]
    warning: str = ""

    @property
    def text(self) -> str:
        return "\n".join(piece.text for piece in self.pieces)


def table_of(rows: list[list[Words]], has_head: bool) -> Piece:
    width = max(map(len, rows), default=0)
    cells = [[cell.part(0) for cell in row] + [Words()] * (width - len(row)) for row in rows]
    return Piece("table", rows=cells if has_head else [[Words()] * width, *cells])
