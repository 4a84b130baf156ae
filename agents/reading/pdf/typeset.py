"""A PDF's lines as paragraphs, tables, and the headings that their type marks out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby

from agents.reading.cells import named_rows
from agents.reading.outline import CAPTION, UNIT, Block, Heading, text_in
from agents.reading.pdf.alignment import tables_in
from agents.reading.pdf.gridding import Lattice, lattice_of
from agents.reading.pdf.layout import Line, Sheet, paragraphs_of
from agents.reading.tidy import compounds_in, join_lines

DIVISION = re.compile(r"(?i)(?:part|chapter|appendix|item|exhibit|kapitel|глава)\s+[\dIVX]")
NOTE = re.compile(r"(?i)(?:note|section|article)\s+[\dIVX]")
NUMBERED = re.compile(r"\d{1,2}((?:\.\d{1,2})*)\.?\s")
LONGEST_HEADING = 150
MOST_BETWEEN = 3  # Short lines between two parts of one table.
# Levels are ranks: one band for each size of type, and within it one rank for each style.
RANKS, LARGEST, STACK = 10, 20, 4


def blocks_by_page(pages: Sequence[Sheet]) -> dict[int | None, list[Block]]:
    compounds = compounds_in(line.text for lines, _ in pages for line in lines if "-" in line.text)
    sizes: Counter[float] = Counter()
    for lines, _ in pages:
        for line in lines:
            sizes[round(line.height, 1)] += len(line.text)
    usual = max(sizes, key=sizes.__getitem__, default=1)
    result: dict[int | None, list[Block]] = {}
    previous: list[Block] = []
    open_table, between = None, 0
    for number, page in enumerate(pages, 1):
        blocks: list[Block] = []
        for piece in _pieces(page):
            if isinstance(piece, Lattice):
                # Under heads and a title of its own, it is another table of the same shape.
                may_continue = not piece.heads or not between
                continues = bool(open_table and may_continue and piece.take_heads(open_table))
                blocks.append(named_rows(piece.heads, piece.body)._replace(continues=continues))
                open_table, between = piece, 0
                continue
            text = join_lines((line.text for line in piece), compounds)
            level = _level(text, piece, page.lines, usual)
            blocks.append(Heading(text, level) if level else text)
            between += 1
            if between > MOST_BETWEEN or len(text) > LONGEST_HEADING or CAPTION.match(text):
                open_table = open_table if "continued" in text.lower() else None
        _raise_parents(blocks)
        _join_broken_word(previous, blocks, compounds)
        result[number] = previous = blocks
    _end_cover(result)
    return result


def _pieces(page: Sheet) -> Iterator[Lattice | list[Line]]:
    """Each table, and the lines of each paragraph."""
    owners: dict[Line, int] = {}
    lattices: dict[int, Lattice] = {}
    for number, found in enumerate(tables_in(page.lines), 1):
        strips = list(dropwhile(lambda strip: _opens_division(strip.lines), found))
        if strips and (lattice := lattice_of(strips, page.rules)):
            lattices[number] = lattice
            owners |= {line: number for strip in strips for line in strip.lines}
    for owner, run in groupby(page.lines, key=lambda line: owners.get(line, 0)):
        if not owner:
            for lines in paragraphs_of(list(run)):
                # A title is no heading while the unit under it is taken for a part of it.
                has_unit = lines[1:] and lines[-1].text[0] == "(" and UNIT.search(lines[-1].text)
                yield from [lines[:-1], lines[-1:]] if has_unit else [lines]
        elif owner in lattices:
            yield lattices.pop(owner)


def _opens_division(lines: Sequence[Line]) -> bool:
    """A wide gap after "Item 8." makes such a heading look like the first row of a table."""
    text = " ".join(line.text for line in lines)
    is_bold = all(line.emphasis[0] for line in lines)
    return is_bold and bool(DIVISION.match(text)) and not text[-1].isdigit()


def _level(text: str, own: list[Line], page: list[Line], usual: float) -> int:
    """The level of a paragraph that is set as a heading, or 0."""
    first = own[0]
    bold, italic = (all(flags) for flags in zip(*(line.emphasis for line in own), strict=True))
    size = min(round((first.height / usual - 1) / 0.15 - 0.3), LARGEST - 1)
    is_division = DIVISION.match(text)
    if len(text) > LONGEST_HEADING or not (bold or italic or size > 0) or size < -1:
        return 0
    is_sentence = text.endswith((".", ",", ";")) and not is_division
    if is_sentence or text[0] == "(" or UNIT.search(text) or not re.search(r"[^\W\d_]{2}", text):
        return 0
    if not bold and size <= 0 and (len(text) > 60 or text.endswith(":") or text[0].islower()):
        return 0
    left, right = min(line.left for line in page), max(line.right for line in page)
    margins = first.left - left, right - first.right
    is_centred = margins[0] > 3 * usual and abs(margins[0] - margins[1]) < 2 * usual
    if is_division:
        rank = 1
    elif numbered := NUMBERED.match(text):
        rank = min(2 + numbered[1].count("."), 5)
    elif NOTE.match(text) or is_centred or text.isupper():
        rank = 2
    else:
        rank = 6 + italic + (not bold)
    return ((LARGEST - max(size, 0)) * RANKS + rank) * STACK


def _raise_parents(blocks: list[Block]) -> None:
    """A heading with another of its style right under it stands above all that follow."""
    start = 0
    for level, run in groupby([b.level if isinstance(b, Heading) else 0 for b in blocks]):
        end = start + len(list(run))
        for step, at in enumerate(range(start, end - 1)[1 - STACK :] if level else (), 1):
            blocks[at] = Heading(text_in(blocks[at]), level - STACK + step)
        start = end


def _end_cover(pages: dict[int | None, list[Block]]) -> None:
    """Type that is larger than any after the first page is a title's, and heads no section."""
    later = (block for number in list(pages)[1:] for block in pages[number])
    highest = min((block.level for block in later if isinstance(block, Heading)), default=0)
    if highest and any(isinstance(b, Heading) and b.level < highest for b in pages[1]):
        pages[1].append(Heading("", 0))


def _join_broken_word(previous: list[Block], blocks: list[Block], compounds: set[str]) -> None:
    last, first = previous[-1] if previous else None, blocks[0] if blocks else None
    if (
        isinstance(last, str)
        and isinstance(first, str)
        and last[-1:] == "-"
        and first[:1].islower()
    ):
        ending, _, blocks[0] = first.partition(" ")
        previous[-1] = join_lines([last, ending], compounds)
