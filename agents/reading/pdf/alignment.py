"""Finding the tables on a PDF page, which has no cells: only words that line up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from agents.reading.cells import CURRENCY, belongs_to, is_amount, is_figure
from agents.reading.pdf.layout import GUTTER, Box, Line, joined

LIST_MARK = re.compile(
    r"[^\w$€£¥%]|[o¨x]|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]+)[.)]|\[\d+\]|\d+(?:\.\d+)+\."
)
LEADER = re.compile(r"[.…_]{3,}|^\.$")
# In line heights: the most between two rows, and the least that is a jump to another column.
WIDEST_STEP, COLUMN_JUMP = 3.6, 12


@dataclass
class Strip:
    """What stands on one level of the page, as cells from left to right."""

    lines: list[Line]
    cells: list[Box]
    top: float
    height: float

    @property
    def has_amounts(self) -> bool:
        return any(is_amount(cell.text) for cell in self.cells[1:])

    @property
    def is_divided(self) -> bool:
        if len(self.cells) == 2 and LIST_MARK.fullmatch(self.cells[0].text):
            return False
        gaps = (b.left - a.right for a, b in pairwise(self.cells))
        return self.has_amounts or any(gap > 1.1 * self.height for gap in gaps)


def tables_in(lines: list[Line]) -> Iterator[list[Strip]]:
    """The strips of each stretch of a page that may be a table."""
    for column in _columns(lines):
        strips = _strips(column)
        start = floor = 0
        while start < len(strips):
            end = _end(strips, start) if strips[start].is_divided else start
            if end > start:
                yield strips[_start(strips, start, end, floor) : end]
                floor = end
            start = max(end, start + 1)


def _columns(lines: list[Line]) -> Iterator[list[Line]]:
    start = 0
    for at, (above, line) in enumerate(pairwise(lines), 1):
        # Some programs draw a table column by column.
        if above.top - line.top > COLUMN_JUMP * line.height and not any(
            is_figure(other.text) for other in lines[at : at + 3]
        ):
            yield lines[start:at]
            start = at
    yield lines[start:]


def _strips(lines: list[Line]) -> list[Strip]:
    # By runs, since the cells of one line may stand half a line apart.
    levels: list[list[tuple[Box, Line]]] = []
    for run, line in sorted(((r, x) for x in lines for r in x.runs), key=lambda r: r[0].baseline):
        if levels and run.baseline - levels[-1][0][0].baseline < 0.3 * run.height:
            levels[-1].append((run, line))
        else:
            levels.append([(run, line)])
    strips = []
    for level in levels:
        first, line = level[0]
        if len(level) == 1 and not is_figure(line.words[-1].text):
            cells = [first]
        else:
            cells = _cells([word for run, line in level for word in line.only([run]).words])
        if cells:
            height = max(first.height, 1)
            strips.append(Strip([x for _, x in level], cells, first.baseline - height, height))
    return strips


def _cells(words: list[Box]) -> list[Box]:
    words = [word for word in words if not LEADER.match(word.text)]
    cells: list[list[Box]] = []
    for word in sorted(words, key=lambda word: word.left):
        last = cells[-1][-1] if cells else None
        if last and belongs_to(last.text, word.text):
            cells[-1][-1] = last._replace(text=last.text + word.text, right=word.right)
        elif last and not _is_apart(last, word, len(cells[-1])):
            cells[-1].append(word)
        else:
            cells.append([word])
    return [joined(cell) for cell in cells]


def _is_apart(last: Box, word: Box, length: int) -> bool:
    gap = (word.left - last.right) / max(word.height, 1)
    if gap > GUTTER:
        return True
    # Figures in narrow columns stand closer than that, but "1 200" is one.
    is_next = CURRENCY.match(word.text) or (gap > 0.4 and is_figure(word.text))
    return length == 1 and is_amount(last.text) and bool(is_next)


def _end(strips: list[Strip], start: int) -> int:
    end, rows = start + 1, [strips[start]]
    for at in range(start + 1, len(strips)):
        above, strip = strips[at - 1], strips[at]
        step = (strip.top - above.top) / max(strip.height, above.height)
        counted = [row for row in rows if row.has_amounts]
        if step > WIDEST_STEP or at - end > 6:
            break
        if strip.is_divided:
            if counted and _names_columns(strip, counted, step > 1.9 or at > end):
                break
            rows.append(strip)
            end = at + 1
        elif _crosses(strip.cells, counted or rows) or (step > 1.6 and _is_sentence(strip)):
            break
        elif at == end and _runs_on(strip, rows, step):
            end = at + 1
    return end


def _is_sentence(strip: Strip) -> bool:
    text = strip.cells[-1].text
    return text.endswith((".", "):")) and len(text.split()) > 7


def _crosses(cells: list[Box], rows: list[Strip]) -> bool:
    """Whether a line runs from the labels into the values, as the text below a table does."""
    fullest = max(rows, key=lambda row: len(row.cells)).cells
    edge = fullest[1] if rows[0].has_amounts or len(fullest) == 2 else fullest[-1]
    return cells[0].left < fullest[0].right and cells[-1].right > (edge.left + edge.right) / 2


def _runs_on(strip: Strip, rows: list[Strip], step: float) -> bool:
    """Whether a lone cell is the end of a wrapped one, or a total with no label."""
    first = strip.cells[0]
    if is_amount(first.text):
        return step < 2.2 and first.right > rows[-1].cells[1].left
    return step < 1.35 and (first.text[0].islower() or first.left > rows[-1].cells[0].right)


def _names_columns(strip: Strip, counted: list[Strip], is_set_off: bool) -> bool:
    """Whether a line among rows of figures is the top of the next table."""
    if any(is_amount(cell.text) for cell in strip.cells):
        return False
    places = [cell for cell in counted[-1].cells[1:] if is_amount(cell.text)]
    over = [cell for cell in strip.cells[1:] if cell.right > places[0].left]
    is_mostly_figures = 2 * len(places) >= len(counted[-1].cells)
    return is_mostly_figures and bool(over) and (is_set_off or len(over) >= max(2, len(places)))


def _start(strips: list[Strip], start: int, end: int, floor: int) -> int:
    """Take in the lines above that stand over the values alone, such as "Year ended"."""
    rows = [strip for strip in strips[start:end] if strip.is_divided]
    fullest = max(rows, key=lambda row: (row.has_amounts, len(row.cells))).cells
    edge = median([fullest[0].right, fullest[1].left, fullest[1].left - 4 * rows[0].height])
    middle = (fullest[0].left + fullest[-1].right) / 2
    while start > floor:
        above, cells = strips[start - 1], strips[start - 1].cells
        is_title = abs((cells[0].left + cells[-1].right) / 2 - middle) < above.height
        step = (strips[start].top - above.top) / above.height
        # A name in the middle column is centred on the table too, but sits on its second line.
        is_stacked = step < 1.3 and any(
            abs(cell.middle - cells[0].middle) < 2 and cell.right - cell.left > cells[0].height
            for cell in strips[start].cells[1:]
        )
        if step > 2.4 or (is_title and not is_stacked):
            break
        if cells[0].left < edge and not is_stacked:
            # "Assets" may stand between the first row and a lone column's name.
            higher = strips[start - 2] if start - 1 > floor else None
            is_first_row = strips[start].has_amounts and cells[-1].right < fullest[1].left
            is_label = is_first_row and cells[-1].text.endswith(":") and cells[-1].right < middle
            if not is_label and not (is_first_row and higher and higher.cells[0].left >= edge):
                break
        start -= 1
    return start
