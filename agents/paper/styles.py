"""Bold, italics, code and a person's links, kept beside plain text."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel

StyleKind = Literal["bold", "italic", "code", "link"]
Kinds = frozenset[StyleKind]
PLAIN: Kinds = frozenset()
_SPACING = re.compile(r"\s{2,}|[^\S ]")


class Style(BaseModel):
    """How some words are set. It holds the words, so that it outlasts a rewrite around them.

    A `link` is an address that a person typed, and leads to its own words.
    """

    kind: StyleKind
    start: int
    words: str


class Stretch(NamedTuple):
    """Words that are set alike."""

    text: str
    kinds: Kinds = PLAIN


def stretches(text: str, styles: Iterable[Style]) -> list[Stretch]:
    """All of a text, cut where its style changes. A style whose words are gone is ignored."""
    styled = StyledText.of(text)
    for style in styles:
        start = style.start
        if start < 0 or not text.startswith(style.words, start):
            moved = re.search(rf"(?<!\w){re.escape(style.words)}(?!\w)", text)
            start = moved.start() if moved else len(text)
        if style.kind != "link" or style.words.startswith(("http://", "https://")):
            styled.add(style.kind, start, start + len(style.words))
    pieces, start = [], 0
    for kinds, run in groupby(styled.kinds):
        end = start + len(list(run))
        pieces.append(Stretch(text[start:end], kinds))
        start = end
    return pieces


@dataclass
class StyledText:
    """Text under edit, in which each character keeps its styles."""

    text: str
    kinds: list[Kinds]

    @classmethod
    def of(cls, text: str = "", kinds: Kinds = PLAIN) -> "StyledText":
        return cls(text, [kinds] * len(text))

    def __str__(self) -> str:
        return self.text

    def __getitem__(self, part: slice) -> "StyledText":
        return StyledText(self.text[part], self.kinds[part])

    def extend(self, other: "StyledText") -> None:
        self.text += other.text
        self.kinds += other.kinds

    def cut(self, start: int) -> "StyledText":
        """Take off the end, and return it."""
        end, self.text = self[start:], self.text[:start]
        del self.kinds[start:]
        return end

    def add(self, kind: StyleKind, start: int, end: int) -> None:
        self.kinds[start:end] = [kinds | {kind} for kinds in self.kinds[start:end]]

    def translate(self, table: dict[int, int]) -> "StyledText":
        return StyledText(self.text.translate(table), self.kinds)

    def sub(
        self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], "str | StyledText"]
    ) -> "StyledText":
        """As `re.sub`. New text is set like the first character that it replaces."""
        texts: list[str] = []
        kinds: list[Kinds] = []
        done = 0
        for found in pattern.finditer(self.text):
            piece = new if isinstance(new, str) else new(found)
            if isinstance(piece, str):
                piece = StyledText.of(piece, self.kinds[found.start()] if found[0] else PLAIN)
            texts += [self.text[done : found.start()], piece.text]
            kinds += self.kinds[done : found.start()] + piece.kinds
            done = found.end()
        return StyledText("".join(texts) + self.text[done:], kinds + self.kinds[done:])

    def squeezed(self) -> "StyledText":
        """With single spaces, and none at either end."""
        spaced = self.sub(_SPACING, " ")
        return spaced[spaced.text.startswith(" ") : len(spaced.text.rstrip())]

    @property
    def styles(self) -> list[Style]:
        styles = []
        for kind in get_args(StyleKind) if any(self.kinds) else ():
            marked = "".join("x" if kind in kinds else " " for kinds in self.kinds)
            for run in re.finditer("x+", marked):
                words = self.text[run.start() : run.end()]
                if words.strip():
                    start = run.end() - len(words.lstrip())
                    styles.append(Style(kind=kind, start=start, words=words.strip()))
        return styles
