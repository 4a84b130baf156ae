"""Cutting a page into passages: short enough to quote, and whole in what they say."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from agents.evidence.records import Page, Segment
from agents.text.sentences import split_sentences
from agents.text.words import count_words

MOST_WORDS = 180
# A table or a list of up to this many words is worth more whole than short.
MOST_WHOLE = 300
SHORT_ITEM, LEAD_IN = 12, 60
# Text with no sentence ends, such as a log, is cut by length.
MOST_CHARS = 1800
CHARS_PER_WORD = MOST_CHARS // MOST_WORDS
# In the text itself, so that it is stored, shown and quoted wherever the passage is.
OCR_MARK = "[Read by OCR]"
LONGEST_KEPT = 100_000
# Finding sentences in one endless paragraph would take minutes.
SLICE = re.compile(r".{1,50000}(?:\s|$)|.{1,50000}", re.DOTALL)
ENDED = re.compile(r"[.!?。！？؟][\"'”’»)\]]*$")


class _Piece(NamedTuple):
    """Text that is not cut further, and what joins it to the text before."""

    text: str
    size: int
    joint: str = "\n\n"


def cut(page: Page) -> list[Segment]:
    """Passages of about 100 to 180 words, in reading order, each with its heading.

    None spans two sections or two pages of a PDF, so a short section is a short passage.
    """
    return list(passages(page))


def cut_shared(page: Page) -> list[Segment]:
    """The same for a web page, which runs on one subject read alike and then hold only once."""
    return list(_cut_kept(page)) if len(page.text) < LONGEST_KEPT else cut(page)


_cut_kept = lru_cache(maxsize=128)(cut)


def passages(page: Page) -> Iterator[Segment]:
    """`cut`, a passage at a time."""
    lead = ""
    held: Segment | None = None  # The last passage, to which a table's footnotes may yet be added.
    for before, part, following in zip(
        [None, *page.parts], page.parts, [*page.parts[1:], None], strict=False
    ):
        is_table = part.caption is not None
        texts = list(_table(part, lead) if is_table else _prose(f"{lead}\n\n{part.text}"))
        is_lead = texts and not is_table and _leads_into(texts[-1], part, following)
        lead = texts.pop() if is_lead else ""
        if held and texts and not is_table and _is_note(texts[0], part, before):
            held = held.model_copy(update={"text": f"{held.text}\n\n{texts.pop(0)}"})
        for text in texts:
            if held:
                yield held
            marked = f"{OCR_MARK}\n\n{text}" if part.ocr else text
            held = Segment(text=marked, page=part.page, heading=part.heading, ocr=part.ocr)
    if held:
        yield held


def _is_note(text: str, part: Segment, before: Segment | None) -> bool:
    """Whether text is a short remark under a table."""
    if not before or before.caption is None or _size(text) > LEAD_IN:
        return False
    return (before.page, before.heading) == (part.page, part.heading)


def _leads_into(text: str, part: Segment, following: Segment | None) -> bool:
    """Whether text says too little alone: a bare heading, or the lines above a table."""
    if not following or following.page != part.page or _size(text) > LEAD_IN:
        return False
    if following.caption is not None and following.heading == part.heading:
        return True
    last = text.rpartition("\n\n")[2]
    return last == part.text and bool(part.heading) and part.heading.endswith(last)


def _table(part: Segment, lead: str) -> Iterator[str]:
    caption = _paragraphs(part.caption or "")
    rows = [piece for row in _paragraphs(part.text) for piece in _pieces(row)]
    is_small = sum(row.size for row in rows) <= MOST_WHOLE
    for text in _grouped(rows, MOST_WHOLE if is_small else MOST_WORDS):
        missing = [line for line in caption if line not in text and line not in lead]
        yield "\n\n".join(filter(None, [lead, *missing, text]))
        lead = ""


def _prose(text: str) -> Iterator[str]:
    pieces: list[_Piece] = []
    last = _Piece("", 0)
    for paragraph in _paragraphs(text):
        first, *rest = _pieces(paragraph)
        # A term stays with its definition, "as follows:" with what follows, an item with its list.
        opens = last.text.endswith((":", "：")) or (
            last.size <= SHORT_ITEM and not ENDED.search(last.text)
        )
        is_listed = last.size <= SHORT_ITEM and first.size <= SHORT_ITEM
        if pieces and (opens or is_listed) and pieces[-1].size + first.size <= MOST_WHOLE:
            above = pieces.pop()
            pieces.append(
                _Piece(f"{above.text}\n\n{first.text}", above.size + first.size, above.joint)
            )
        else:
            pieces.append(first)
        pieces += rest
        last = rest[-1] if rest else first
    return _grouped(pieces, MOST_WORDS)


def _grouped(pieces: list[_Piece], most: int) -> Iterator[str]:
    """Passages of even length, so that no scrap is left over at the end."""
    left = sum(piece.size for piece in pieces)
    text, size, aim = "", 0, 0.0
    for piece in pieces:
        is_scrap = size < most / 5 or left < most / 5
        is_full = size + piece.size > (1.25 * most if is_scrap else most)
        if text and (is_full or (size + piece.size / 2 > aim and not is_scrap)):
            yield text
            text, size = "", 0
        if not text:
            aim = left / math.ceil(left / most)
        text = f"{text}{piece.joint}{piece.text}" if text else piece.text
        size, left = size + piece.size, left - piece.size
    if text:
        yield text


def _paragraphs(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split("\n\n"))))


def _size(text: str) -> int:
    return max(count_words(text), math.ceil(len(text) / CHARS_PER_WORD))


def _pieces(paragraph: str) -> Iterator[_Piece]:
    """A paragraph whole, or else by lines, sentences or length."""
    if len(paragraph) <= MOST_CHARS and (size := _size(paragraph)) <= MOST_WORDS:
        yield _Piece(paragraph, size)
        return
    joint = "\n\n"
    for line in filter(str.strip, paragraph.split("\n")):
        for text in [line] if _size(line) <= LEAD_IN else _sentences(line):
            yield _Piece(text, _size(text), joint)
            joint = " "
        joint = "\n"


def _sentences(line: str) -> Iterator[str]:
    for stretch in SLICE.findall(line):
        for sentence in split_sentences(stretch):
            start = 0
            while len(sentence) - start > MOST_CHARS:
                space = sentence.rfind(" ", start + 1, start + MOST_CHARS)
                end = space if space > 0 else start + MOST_CHARS
                yield sentence[start:end].strip()
                start = end
            if rest := sentence[start:].strip():
                yield rest
