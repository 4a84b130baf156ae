"""What every reader gives, paragraphs, headings and tables, and the sections that they make."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from agents.reading.tidy import one_line, tidy

UNIT = re.compile(
    r"(?i)\b(?:in|en|em) (?:\S{1,3} ?)?(?:thousands|millions|billions|lakhs|crores|percent|000s"
    r"|tausend|tsd|mio|mrd|millionen|milliers|milliards|miles de|millones|milhares|milhões)\b"
    r"|(?:[$€£¥]|\b(?:usd|eur|gbp|chf)) ?(?:million|billion|thousand|['’]?000|mn?|bn)s?\b(?! ?\d)"
    r"|\b(?:amounts|figures|values) (?:are )?in\b|\bв (?:тыс|млн|млрд)|[单単]位[:：]"
    r"|\((?:thousands|millions|billions)\b"
)
UNIT_SENTENCE = re.compile(r"(?i)\b(?:amounts|figures|values|dollars|euros)\b")
CAPTION = re.compile(r"(?i)(?:tab(?:le|elle|leau|la|ela)?\.?|exhibit|таблица|表)\s?[A-Z]?[.\d]")
SENTENCE_BREAK = re.compile(r"(?<=[a-z\d)]{2}[.!?])\s+(?=[A-Z])")
LONGEST_HEADING, DEEPEST_PATH, LONGEST_CAPTION = 120, 5, 300


class Heading(NamedTuple):
    """Opens a section, and ends those of its level and deeper. Without text it only ends them."""

    text: str
    level: int


class Table(NamedTuple):
    """Rows that each name their columns, under the caption that is the table's own.

    A table that `continues` the one before it, on a new page, shares that one's caption.
    """

    rows: list[str]
    caption: str = ""
    continues: bool = False


Block = str | Heading | Table


def text_in(block: Block) -> str:
    if isinstance(block, Table):
        return "\n".join(filter(None, [block.caption, *block.rows]))
    return block if isinstance(block, str) else block.text


def parts_of(pages: Mapping[int | None, Sequence[Block]]) -> list[dict[str, Any]]:
    """The fields of a `Part` for each table, and for each section's prose on each page."""
    outline = _Outline()
    for number, blocks in pages.items():
        outline.page = number
        for block in blocks:
            outline.add(block)
        outline.end_part()
    return outline.parts


class _Outline:
    def __init__(self) -> None:
        self.parts: list[dict[str, Any]] = []
        self.page: int | None = None
        self.path: list[Heading] = []
        self.paragraphs: list[str] = []
        self.lead: list[str] = []  # The paragraphs since the last table.
        self.caption = ""
        # A unit that was stated for all that follows, and the level of the heading above it.
        self.unit, self.unit_level = "", 0

    def add(self, block: Block) -> None:
        if isinstance(block, Heading):
            self._open(Heading(one_line(block.text), block.level))
        elif isinstance(block, Table):
            self._add_table(block)
        elif text := tidy(block):
            if len(text) > LONGEST_HEADING or text.endswith("."):
                self._note_unit()
            self.paragraphs.append(text)
            self.lead = [*self.lead[-3:], text]

    def end_part(self, caption: str | None = None) -> None:
        if self.paragraphs:
            names = [_shortened(heading.text) for heading in self.path[-DEEPEST_PATH:]]
            text, heading = "\n\n".join(self.paragraphs), " > ".join(dict.fromkeys(names))
            self.parts.append(
                {"text": text, "page": self.page, "heading": heading, "caption": caption}
            )
        self.paragraphs = []

    def _open(self, heading: Heading) -> None:
        self.end_part()
        if heading.level < self.unit_level:
            self.unit, self.unit_level = "", 0
        self._note_unit()
        self.path = [above for above in self.path if above.level < heading.level]
        self.lead = []
        if heading.text:
            self.path.append(heading)
            self.paragraphs, self.lead = [heading.text], [heading.text]

    def _note_unit(self) -> None:
        """A unit that no table has followed is meant for all that comes after it."""
        for statement in filter(_is_unit, self.lead[-2:]):
            # It may not hold for a table far below, so the reader is told where it stands.
            self.unit = f"Stated {f'on page {self.page}' if self.page else 'above'}: {statement}"
            self.unit_level = self.path[-1].level if self.path else 0

    def _add_table(self, table: Table) -> None:
        self.end_part()
        own = list(filter(None, map(one_line, table.caption.split("\n"))))
        self.paragraphs = [*own, *filter(None, map(tidy, table.rows))]
        if not table.continues:
            caption = [*self._introduction(), *own]
            has_money = any(re.search("[$€£¥]", row) for row in table.rows[:50])
            if (
                self.unit
                and (has_money or not self.unit_level)
                and not any(map(UNIT.search, caption))
            ):
                caption.append(self.unit)
            self.caption = "\n\n".join(dict.fromkeys(caption))
        self.end_part(self.caption)
        self.lead = []

    def _introduction(self) -> list[str]:
        """What the text just above a table says of it: its title, its unit, what it shows."""
        found: list[str] = []
        for paragraph in reversed(self.lead):
            is_label = len(paragraph) <= LONGEST_HEADING and not paragraph.endswith(".")
            if is_label or _is_unit(paragraph) or (CAPTION.match(paragraph) and not found):
                found.insert(0, paragraph[:LONGEST_CAPTION])
                continue
            *others, last = SENTENCE_BREAK.split(paragraph[-3 * LONGEST_CAPTION :])
            said = [sentence for sentence in others if UNIT.search(sentence)][-1:]
            if last.endswith((":", "：")) or UNIT.search(last) or "table" in last:
                said.append(last)
            return [sentence[-LONGEST_CAPTION:] for sentence in said] + found
        return found


def _is_unit(paragraph: str) -> bool:
    """Whether a paragraph only states a unit, as "Sales are in millions of homes." does not."""
    stated = UNIT.search(paragraph) if len(paragraph) <= LONGEST_HEADING else None
    return bool(stated) and (paragraph[-1] != "." or bool(UNIT_SENTENCE.search(paragraph)))


def _shortened(heading: str) -> str:
    if len(heading) <= LONGEST_HEADING:
        return heading
    return heading[:LONGEST_HEADING].rsplit(" ", 1)[0] + "…"
