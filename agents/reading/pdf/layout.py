"""From words placed on a page to lines, columns and paragraphs. Distances grow down the page."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from statistics import median, median_high
from typing import NamedTuple

from agents.reading.tidy import BULLET, SENTENCE_END, UNSPACED

RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff\ufb50-\ufefc]")
DOT_LEADER = re.compile(r"(?: ?\.){5,}")
# In line heights: a gap that may be a gutter, and the narrowest column of prose.
GUTTER, NARROWEST_COLUMN = 0.7, 9


class Box(NamedTuple):
    text: str
    left: float
    right: float
    top: float
    bottom: float
    bold: bool = False
    italic: bool = False
    baseline: float = 0

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


class Line:
    """Words on one baseline, kept as the runs that wide gaps divide them into."""

    __slots__ = ("bottom", "height", "left", "right", "runs", "text", "top", "words")

    def __init__(self, runs: list[Box], words: list[Box]) -> None:
        self.runs, self.words = runs, words
        self.text = DOT_LEADER.sub(" …", " ".join(run.text for run in runs))
        self.left, self.right = min(run.left for run in runs), max(run.right for run in runs)
        longest = max(runs, key=lambda run: len(run.text))
        self.top, self.bottom = longest.top, longest.bottom
        self.height = max(self.bottom - self.top, 1)

    def only(self, runs: list[Box]) -> "Line":
        left, right = min(run.left for run in runs), max(run.right for run in runs)
        return Line(runs, [word for word in self.words if left <= word.left <= right])

    @property
    def emphasis(self) -> tuple[bool, bool]:
        """Whether all of it is bold, and whether all of it is italic."""
        return all(run.bold for run in self.runs), all(run.italic for run in self.runs)

    @property
    def is_table_row(self) -> bool:
        return any(b.left - a.right > 2 * self.height for a, b in pairwise(self.runs))


class Sheet(NamedTuple):
    """A page's lines in reading order, and the level rules that are drawn on it."""

    lines: list[Line]
    rules: list[Box]


def lines_of(words: list[Box]) -> list[Line]:
    rows: list[list[list[Box]]] = []
    last = None
    for word in words:
        height = word.bottom - word.top
        if not last or min(word.bottom, last.bottom) - max(word.top, last.top) < 0.4 * min(
            height, last.bottom - last.top
        ):
            rows.append([[word]])
        elif max(word.left - last.right, last.left - word.right) > GUTTER * height:
            rows[-1].append([word])
        else:
            rows[-1][-1].append(word)
        last = word
    return [Line([joined(run) for run in row], list(chain(*row))) for row in rows]


def joined(words: list[Box]) -> Box:
    texts, lefts, rights, tops, bottoms, bold, italic, baselines = zip(*words, strict=True)
    place = min(lefts), max(rights), median(tops), median(bottoms)
    return Box(" ".join(texts), *place, all(bold), all(italic), median_high(baselines))


def in_reading_order(lines: list[Line]) -> list[Line]:
    """Read columns one after the other. A page without them keeps the order it was drawn in."""
    starts = Counter(round(run.left) for line in lines for run in line.runs)
    edges = sorted(edge for edge, count in starts.most_common(6) if count >= 2)
    divisions = [_divide(lines, edge - 1.5) for edge in edges]
    for left, right, across in sorted(divisions, key=lambda division: len(division[2])):
        if _is_column(left) and _side_by_side(left, right, across) and _starts_a_column(right):
            if len(RIGHT_TO_LEFT.findall(left[0].text)) > len(left[0].text) / 2:
                left, right = right, left
            return _band_by_band(left, right, across)
    return lines


def _divide(lines: list[Line], edge: float) -> tuple[list[Line], list[Line], list[Line]]:
    left, right, across = [], [], []
    for line in lines:
        before = [run for run in line.runs if run.right <= edge]
        after = [run for run in line.runs if run.left >= edge]
        if len(before) + len(after) < len(line.runs):
            across.append(line)
        elif before and after:
            left.append(line.only(before))
            right.append(line.only(after))
        else:
            (left if before else right).append(line)
    return left, right, across


def _is_column(lines: list[Line]) -> bool:
    """Whether lines fill their width and run on, as prose does and a table's cells do not."""
    if len(lines) < 2:
        return False
    width = max(line.right for line in lines) - min(line.left for line in lines)
    full = [
        line
        for line in lines
        if line.right - line.left > max(0.7 * width, NARROWEST_COLUMN * line.height)
        and not line.is_table_row
    ]
    running_on = sum(not line.text[0].isupper() and not line.text[0].isdigit() for line in lines)
    return len(full) >= 0.4 * len(lines) and running_on >= 0.2 * len(lines)


def _starts_a_column(lines: list[Line]) -> bool:
    """Whether the lines are one column, or can be divided into several."""
    return _is_column(lines) or in_reading_order(lines) is not lines


def _side_by_side(left: list[Line], right: list[Line], across: list[Line]) -> bool:
    def level(these: list[Line], those: list[Line], tolerance: float) -> int:
        return sum(any(abs(a.top - b.top) < tolerance * a.height for b in those) for a in these)

    # A line that crosses the gutter with another beside it shows that this is no gutter.
    pairs, crossings = level(right, left, 1), level(across, left + right, 0.5)
    tops = sorted(line.top for line in right)
    between = sum(tops[0] < line.top < tops[-1] for line in across) if tops else 0
    return pairs >= max(2, min(len(left), len(right)) / 2, 5 * crossings, between)


def _band_by_band(left: list[Line], right: list[Line], across: list[Line]) -> list[Line]:
    """A line across the page, such as a title, ends the columns above it."""
    ordered: list[Line] = []
    above = float("-inf")
    for divider in [*sorted(across, key=lambda line: line.top), None]:
        below = divider.top if divider else float("inf")
        for side in (left, right):
            band = sorted((x for x in side if above <= x.top < below), key=lambda x: x.top)
            ordered += in_reading_order(band)
        ordered += [divider] if divider else []
        above = below
    return ordered


def paragraphs_of(lines: list[Line]) -> Iterator[list[Line]]:
    steps = [(b.top - a.top) / a.height for a, b in pairwise(lines) if b.top - a.top > a.height / 2]
    pitch = min(sorted(steps)[len(steps) // 4], 2.3) if len(steps) > 2 else 1.4
    run: list[Line] = []
    margin, in_table = 0.0, False
    for number, line in enumerate(lines):
        if run and _is_next_cell(lines[number - 1], line):
            in_table = True
        elif run and (
            _starts_row(lines[number - 1], line, margin, pitch)
            if in_table
            else _starts_paragraph(lines, number, pitch)
        ):
            yield run
            run = []
        if not run:
            margin, in_table = line.left, False
        in_table = in_table or line.is_table_row
        run.append(line)
    if run:
        yield run


def _is_next_cell(above: Line, line: Line) -> bool:
    """Whether a line stands to the right of a narrow one, as in a table row with wrapped cells."""
    is_narrow = above.right - above.left < 12 * above.height and not above.text.endswith(".")
    return is_narrow and line.left > above.right and -3 < (line.top - above.top) / line.height < 1


def _starts_row(above: Line, line: Line, margin: float, pitch: float) -> bool:
    if above.emphasis[0] and not line.emphasis[0]:  # "Item 2.   Properties" is no row.
        return True
    return line.left < margin + line.height or abs(line.top - above.top) > 1.3 * pitch * line.height


def _starts_paragraph(lines: list[Line], number: int, pitch: float) -> bool:
    above, line = lines[number - 1], lines[number]
    ended, runs_on = bool(SENTENCE_END.search(above.text[-5:])), line.text[0].islower()
    if above.text.endswith("-") and runs_on:
        return False
    if line.is_table_row or (BULLET.match(line.text) and ended):
        return True
    if above.emphasis != line.emphasis and not runs_on and (ended or above.emphasis[0]):
        return True
    height = max(above.height, line.height)
    if abs(above.height - line.height) > 0.15 * height and (ended or not runs_on):
        return True
    if line.top < above.top:  # The top of the next column.
        return ended or above.right - above.left < NARROWEST_COLUMN * height
    if line.top - above.top > 1.2 * pitch * height or line.text[0] in "•◦▪‣●":
        return True
    if runs_on and not ended:
        return False
    if ended and line.left - above.left > 0.7 * height and not BULLET.match(above.text):
        return True
    # A line was wrapped if the next word would not have fitted on it.
    near = [x for x in lines[max(number - 4, 0) : number + 3] if x.left < above.right]
    near = [
        x for x in near if x.right > above.left and x.right - x.left < 1.9 * _widest(above, line)
    ]
    room = max((x.right - x.left for x in near), default=0) - (above.right - above.left)
    letters = 2 if UNSPACED.match(line.text) else len(line.text.split()[0]) + 1
    return room > letters * (line.right - line.left) / len(line.text) + 2 * height


def _widest(*lines: Line) -> float:
    return max(line.right - line.left for line in lines)
