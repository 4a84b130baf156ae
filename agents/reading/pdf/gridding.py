"""Sorting the lined-up words of a PDF table into columns, heads and rows."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean as mean
from statistics import median

from agents.reading.cells import (
    MOST_HEAD_ROWS,
    PERIOD,
    YEAR,
    Cell,
    Row,
    head_count,
    is_amount,
    is_figure,
)
from agents.reading.outline import UNIT
from agents.reading.pdf.alignment import Strip
from agents.reading.pdf.layout import Box
from agents.reading.tidy import join_lines

Span = tuple[float, float]


@dataclass
class Lattice:
    """A table's columns from left to right, with its cells sorted into them."""

    columns: list[Span]
    heads: list[Row]
    body: list[Row]

    def take_heads(self, earlier: "Lattice") -> bool:
        """Go on under the heads on the page before, if the columns are the same."""
        if self.heads:
            return _texts(self.heads) == _texts(earlier.heads)
        if not earlier.heads:
            return False
        places = [_under(Box("", *column, 0, 0), earlier.columns) for column in self.columns]
        if len(places) == len(earlier.columns) and all(places[1:]):
            places = [[at] for at in range(len(places))]
        if any(len(place) != 1 for place in places) or len({p[0] for p in places}) < len(places):
            return False
        self.body = [
            [c._replace(start=places[c.start][0], end=places[c.end - 1][0] + 1) for c in row]
            for row in self.body
        ]
        self.columns, self.heads = earlier.columns, earlier.heads
        return True


def lattice_of(strips: list[Strip], rules: list[Box]) -> Lattice | None:
    """None if the lines prove not to be a table."""
    divided = [strip for strip in strips if strip.is_divided]
    counted = [strip for strip in divided if strip.has_amounts]
    has_figures = 3 * len(counted) >= len(divided) or len(counted) > 2
    count = _head_count(strips) if has_figures else 0
    columns = _columns([strip for strip in strips[count:] if strip.is_divided])
    if len(columns) < 2:
        return None
    columns = _with_empty(columns, strips[:count])
    body = _rows(strips[count:], columns)
    if has_figures:
        is_row = len(counted) > 1 or count or sum(is_amount(c.text) for c in body[0]) > 1
        heads = _heads(strips[:count], columns, rules)
        heads[-1:] = [_over_percentages(names, body) for names in heads[-1:]]
        return Lattice(columns, heads, body) if is_row else None
    full = [row for row in body if len(row) > 1]
    labels = [strip.cells[0].text for strip in divided]
    runs_on = mean(label[0].islower() for label in labels) > 0.3
    is_prose = mean(len(label.split()) for label in labels) > (3 if runs_on else 6)
    # A form's or a cover's scattered words line up too, but leave most places empty.
    if len(full) < 3 or is_prose or mean(map(len, full)) < 0.7 * len(columns):
        return None
    are_names = all(re.search(r"[^\W\d]", c.text) or YEAR.fullmatch(c.text) for c in body[0])
    count = head_count(body) if are_names else 0
    return Lattice(columns, body[:count], body[count:])


def _texts(rows: list[Row]) -> list[str]:
    return [cell.text for row in rows for cell in row]


def _head_count(strips: list[Strip]) -> int:
    counted = [at for at, strip in enumerate(strips) if _is_data(strip)]
    if not counted:
        return 0
    edge = min(strips[at].cells[0].right for at in counted[:3])
    first = next((at for at in counted if not _may_be_names(strips[at], edge)), counted[-1])
    above = [at for at in range(first) if strips[at].is_divided or strips[at].cells[0].left > edge]
    # Rows of words may come before the first figure. They have labels, as the row above has.
    for upper, at in pairwise(above):
        cells = strips[at].cells
        if (
            all(strips[n].cells[0].left < edge for n in (upper, at))
            and strips[at].top - strips[upper].top > 1.3 * strips[at].height
            and len(strips[upper].cells) >= len(cells)
            and not all(cell.bold for cell in cells)
            and not UNIT.search(" ".join(cell.text for cell in cells))
        ):
            return upper + 1
    return above[-1] + 1 if above and len(above) <= MOST_HEAD_ROWS else 0


def _may_be_names(strip: Strip, edge: float) -> bool:
    """Numbers can be names, such as an aircraft's, if they are plain and have no label."""
    amounts = "".join(cell.text for cell in strip.cells if is_amount(cell.text))
    return strip.cells[0].left >= edge and not re.search(r"[$€£¥.,]", amounts)


def _is_data(strip: Strip) -> bool:
    """Whether a line has amounts, and not only a footnote's mark among column names."""
    amounts = [cell.text for cell in strip.cells[1:] if is_amount(cell.text)]
    has_names = not all(is_figure(cell.text) for cell in strip.cells[1:])
    is_mark = (
        has_names
        and (len(strip.cells) > 3 or strip.cells[0].bold)
        and re.fullmatch(r"\(\d\)", "".join(amounts))
    )
    return bool(amounts) and not is_mark


def _columns(strips: list[Strip]) -> list[Span]:
    fullest = sorted(strips, key=lambda strip: -len(strip.cells))[:3]
    guides = [[(cell.left, cell.right) for cell in strip.cells] for strip in fullest]
    columns: list[Span] = []
    for cell in sorted((c for strip in strips for c in strip.cells), key=lambda c: c.left):
        if any(len(_under(cell, guide)) > 1 for guide in guides):
            continue
        if columns and cell.left < columns[-1][1]:
            columns[-1] = columns[-1][0], max(columns[-1][1], cell.right)
        else:
            columns.append((cell.left, cell.right))
    return columns


def _with_empty(columns: list[Span], heads: list[Strip]) -> list[Span]:
    """Add the columns that have a name and no values, lest the name go to a neighbour."""
    names = heads[-1].cells if heads else []
    taken = {at for name in names for at in _under(name, columns)}
    empty = [n for n in names if not _under(n, columns) and _nearest(n, columns) in taken | {0}]
    return sorted(columns + [(n.left, n.right) for n in empty if n.left > columns[0][1]])


def _under(cell: Box, columns: list[Span]) -> list[int]:
    return [
        at for at, (left, right) in enumerate(columns) if cell.left < right and left < cell.right
    ]


def _nearest(cell: Box, columns: list[Span]) -> int:
    gaps = [max(left - cell.right, cell.left - right) for left, right in columns]
    return gaps.index(min(gaps))


def _rows(strips: list[Strip], columns: list[Span]) -> list[Row]:
    steps = [below.top - above.top for above, below in pairwise(strips)]
    # Rows stand further apart than the lines within one, if the table has any padding.
    between = [s for s, strip in zip(steps, strips[1:], strict=True) if strip.is_divided]
    pitch = median(between) if between else 0
    if steps and not any(strip.has_amounts for strip in strips):
        pitch = sorted(steps)[-1 - len(steps) // 8]
    rows: list[Row] = []
    for at, strip in enumerate(strips):
        row = [_placed(cell, columns, strip.height) for cell in strip.cells]
        step = steps[at - 1] if at else 0
        is_tight = step < 0.87 * pitch and step < 1.35 * strip.height
        is_full = at > 0 and strips[at - 1].cells[0].right > columns[0][1] - 3 * strip.height
        if rows and _continues(rows[-1], row, is_tight, is_full and step < 1.35 * strip.height):
            row = rows.pop() + row
        rows.append(_merged(row))
    return rows


def _placed(cell: Box, columns: list[Span], height: float) -> Cell:
    under = _under(cell, columns) or [_nearest(cell, columns)]
    start = under[-1] if is_figure(cell.text) else under[0]
    indent = round((cell.left - columns[0][0]) / (0.4 * height))
    return Cell(cell.text, start, start + 1, cell.bold and not is_amount(cell.text), indent)


def _continues(above: Row, row: Row, is_tight: bool, is_full: bool) -> bool:
    """Whether a line belongs to the row above, whose cells have wrapped."""
    figures = {cell.start for cell in above if is_figure(cell.text)}
    if any(cell.start in figures for cell in row):
        return False
    if len(above) == 1 and above[0].start == 0:
        if above[0].text.endswith(":") or (above[0].is_head and not row[0].is_head):
            return False
        runs_on = above[0].text.endswith((",", " and", " of", " in", " to", " for", " from", "-"))
        return is_tight or runs_on or row[0].start > 0 or row[0].text[0].islower() or is_full
    if row[0].start > 0:
        return not any(is_amount(cell.text) for cell in row) or is_tight
    if figures and (len(row) > 1 or row[0].text.endswith(":")):
        return above[0].start > 0 and is_tight
    if figures and (row[0].indent < above[0].indent or YEAR.fullmatch(row[0].text)):
        return False
    return is_tight or (row[0].text[0].islower() and len(row) < len(above))


def _merged(cells: Row) -> Row:
    by_column: dict[int, Cell] = {}
    for cell in cells:
        known = by_column.get(cell.start)
        text = join_lines([known.text, cell.text], set()) if known else cell.text
        by_column[cell.start] = (known or cell)._replace(text=text)
    return [by_column[start] for start in sorted(by_column)]


def _heads(strips: list[Strip], columns: list[Span], rules: list[Box]) -> list[Row]:
    """Work upwards, since what a head spans shows in the heads below it."""
    heads: list[Row] = []
    below: list[list[Box]] = [[] for _ in columns]
    for strip in reversed(strips):
        corner = [cell for cell in strip.cells[:1] if _is_corner(cell, columns)]
        cells = strip.cells[len(corner) :]
        # Heads that are all alike tell no groups apart: they are the first lines of names.
        groups = _repeats(below, len(cells)) if len({cell.text for cell in cells}) > 1 else []
        spans = groups or [
            _underlined(cell, strip, columns, rules)
            or _reach(cell, [other for other in cells if other is not cell], columns, below)
            for cell in cells
        ]
        row = [Cell(cell.text, 0, 1) for cell in corner]
        for cell, span in zip(cells, spans, strict=True):
            row.append(Cell(cell.text, span.start, span.stop))
            for at in span:
                below[at].append(cell)
        heads.insert(0, row)
    return heads


def _over_percentages(names: Row, body: list[Row]) -> Row:
    """One name often stands for two columns: a change in money, and in percent."""
    named = {at for name in names for at in range(name.start, name.end)}
    shares = {cell.start for row in body for cell in row if "%" in cell.text} - named
    return [name._replace(end=name.end + bool(name.start and name.end in shares)) for name in names]


def _underlined(cell: Box, strip: Strip, columns: list[Span], rules: list[Box]) -> range | None:
    """The columns along the rule under a head, if that rule is the head's alone."""
    for rule in rules:
        if 0 < rule.top - cell.baseline < cell.height and rule.left < cell.middle < rule.right:
            shared = sum(rule.left < other.middle < rule.right for other in strip.cells) > 1
            along = [at for at, span in enumerate(columns) if rule.left < mean(span) < rule.right]
            if along and along[0] and not shared:
                return range(along[0], along[-1] + 1)
    return None


def _is_corner(cell: Box, columns: list[Span]) -> bool:
    return cell.left < columns[0][1] and cell.middle < columns[1][0]


def _repeats(below: list[list[Box]], count: int) -> list[range]:
    """The groups of columns, if the same names come once for each of `count` heads."""
    names = [" ".join(cell.text for cell in cells) for cells in below]
    first = next((name for name in names[1:] if name and names.count(name) > 1), None)
    starts = [at for at, name in enumerate(names) if name == first]
    if count < 2 or len(starts) != count or starts[1] - starts[0] < 2:
        return []
    size = starts[1] - starts[0]
    if starts[0] > 1 and len(names) - 1 == count * size:
        starts = list(range(1, len(names), size))
    return [range(a, b) for a, b in pairwise([*starts, min(starts[-1] + size, len(names))])]


def _reach(cell: Box, others: list[Box], columns: list[Span], below: list[list[Box]]) -> range:
    """The columns that a head stands over: its own, or the most that it is centred on."""
    under = [at for at in _under(cell, columns) if at] or [_nearest(cell, columns[1:]) + 1]
    if not any(below[at] for at in under):
        shares = [min(cell.right, columns[at][1]) - max(cell.left, columns[at][0]) for at in under]
        own = [at for at in under if not any(at in _under(other, columns) for other in others)]
        under = own or [under[shares.index(max(shares))]]
        return range(under[0], under[-1] + 1)
    names = below[under[0]]
    is_stacked = len(under) == 1 and _is_aligned(cell, names[-1])
    is_period = PERIOD.search(cell.text) or YEAR.fullmatch(cell.text)
    if is_stacked and (not is_period or len(others) + 2 >= len(columns)):
        return range(under[0], under[0] + 1)
    # A column is as wide as its values and its name together.
    wide = [
        (min(left, cells[0].left), max(right, cells[0].right)) if cells else (left, right)
        for (left, right), cells in zip(columns, below, strict=True)
    ]
    taken = {at for other in others for at in _under(other, columns)} - set(under)
    options = [
        (abs((wide[start][0] + wide[end][1]) / 2 - cell.middle), range(start, end + 1))
        for start in range(1, under[0] + 1)
        for end in range(under[-1], len(columns))
        if taken.isdisjoint(range(start, end + 1))
    ]
    centred = [span for error, span in options if error < 2 * cell.height]
    return max(centred, key=len, default=range(under[0], under[-1] + 1))


def _is_aligned(a: Box, b: Box) -> bool:
    left, right = a.left - b.left, a.right - b.right
    return min(abs(left), abs(right), abs(left + right) / 2) < 0.4 * a.height
