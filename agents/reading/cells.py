"""From the cells of a document's table, in any format, to rows that can be quoted alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from agents.reading.outline import UNIT, Table

CURRENCY = re.compile(r"\(?(?:[A-Z]{0,2}[$€£¥₹₽])\(?|\(")
CLOSER = re.compile(r"\)?\s?%\)?|\)|pts?\.?|bps")
FIGURE = re.compile(
    r"[-+−–~<>≈(\s]*(?:[A-Z]{0,2}[$€£¥₹₽])?[-+−–(\s]*(?:\.?\d[\d.,'’\s]*|[-–—−]+|N/?[AM]|n/?[am])"
    r"[)\s]*(?:[%€$£₽x¢]|bps|pts?|[kKmMB]|bn|million|billion)?[)\s*†⁰¹²³⁴-⁹⁽⁾,]*"
)
YEAR = re.compile(r"(?:19|20)\d\d(?:\s?[-–/]\s?\d{2,4})?[\s*⁰¹²³⁴-⁹⁽⁾,]*")
PERIOD = re.compile(r"(?i)\b(?:ended|ending|as of|as at|months|weeks)\b|\b\d\d?,$")
TOTAL = re.compile(r"(?i)(?:sub)?total|summe|gesamt|итого|всего")
MOST_HEAD_ROWS, LONGEST_SECTION = 8, 60


class Cell(NamedTuple):
    """Text over the columns from `start` up to `end`. `is_head` if the file marks it as one."""

    text: str
    start: int
    end: int
    is_head: bool = False
    indent: float = 0


Row = list[Cell]


def is_figure(text: str) -> bool:
    return len(text) < 40 and bool(FIGURE.fullmatch(text))


def is_amount(text: str) -> bool:
    """A figure that is not a year, which may as well name a column."""
    return is_figure(text) and not YEAR.fullmatch(text) and not text.endswith(",")


def table_of(rows: Sequence[Row], caption: str = "") -> Table:
    """For formats that mark their cells, but not always which of them are heads."""
    rows = [row for row in map(_mended, rows) if row]
    titles = []
    # A line across the top, above the column names, is a title.
    while len(rows) > 1 and len(rows[0]) == 1 and rows[0][0].start == 0:
        titles.append(rows.pop(0)[0].text)
    count = head_count(rows)
    return named_rows(rows[:count], rows[count:], "\n".join([caption, *titles]))


def head_count(rows: Sequence[Row]) -> int:
    """How many rows at the top hold column names."""
    if len(rows) < 2:
        return 0
    marked = [all(cell.is_head for cell in row) for row in rows[: MOST_HEAD_ROWS + 1]]
    first = next((n for n, row in enumerate(rows) if _has_amounts(row)), None)
    if marked[0] and not all(marked):
        return marked.index(False)
    if max(map(len, rows)) <= 2 and rows[0][0].start == 0:
        return int(marked[0] or _heads_two_columns(rows))
    if first == 0:
        return int(rows[0][0].start > 0 and rows[1][0].start == 0)  # An empty corner.
    # Names are stacked only where the upper ones span, or the rows have no labels yet.
    count = 1
    while count < min(first or 0, MOST_HEAD_ROWS) and (
        rows[count][0].start > 0
        or (len(rows[count]) > 1 and len(rows[count - 1]) < len(rows[count]))
    ):
        count += 1
    # With no figures to go by, only their capitals tell names from a first row of words.
    are_names = not any(cell.text[0].islower() or cell.text.endswith(":") for cell in rows[0])
    return count if first or are_names else 0


def _has_amounts(row: Row) -> bool:
    return any(is_amount(cell.text) for cell in row if cell.start)


def _heads_two_columns(rows: Sequence[Row]) -> bool:
    """Two columns are labels and values, unless a word stands over nothing but figures."""
    values = [row[1].text for row in rows[1:] if len(row) > 1]
    if _has_amounts(rows[0]) or rows[0][0].text.endswith(":") or not values:
        return False
    name = rows[0][-1].text
    figures = sum(map(is_figure, values))
    return figures >= 0.8 * len(values) and (len(values) > 1 or len(name.split()) == 1)


def _mended(row: Row) -> Row:
    """Statements give "$", "(45" and ")" a cell each, to line the digits up."""
    cells: Row = []
    for cell in row:
        last = cells[-1] if cells else None
        if last and cell.text and belongs_to(last.text, cell.text):
            cells[-1] = last._replace(text=last.text + cell.text, end=cell.end)
        elif cell.text:
            cells.append(cell)
    return cells


def belongs_to(before: str, text: str) -> bool:
    """Whether two pieces are one figure."""
    if CURRENCY.fullmatch(before):
        return is_figure(text)
    return bool(CLOSER.fullmatch(text)) and is_amount(before) and not before.endswith("%")


def named_rows(heads: Sequence[Row], body: Sequence[Row], caption: str = "") -> Table:
    """Each value after the names above it. What holds for all of them goes to the caption."""
    values = {(cell.start, cell.end) for row in body for cell in row if cell.start}
    notes, names = [caption], []
    for number, row in enumerate(heads, 1):
        for cell in row:
            over_all = len(values) > 1 and all(_overlaps(cell, *place) for place in values)
            is_note = cell.start == 0 and (UNIT.search(cell.text) or PERIOD.search(cell.text))
            is_note = is_note or (len(row) == 1 < len(heads) and UNIT.search(cell.text))
            if (over_all and (number < len(heads) or len(heads) > 1)) or (is_note and values):
                notes.append(cell.text)
            else:
                names.append(cell)
    known: dict[tuple[int, int], str] = {}

    def named(cell: Cell) -> str:
        place = (cell.start, cell.end if cell.start else 1)
        if place not in known:
            above = dict.fromkeys(name.text for name in names if _overlaps(name, *place))
            known[place] = " ".join(above).rstrip(":")
        return f"{known[place]}: {cell.text}" if known[place] else cell.text

    lines = []
    for row in _under_sections(body):
        if len(row) == 1 and row[0].start == 0 and values:
            lines.append(row[0].text)
        elif len(row) == 2 and not names:
            lines.append(f"{row[0].text.rstrip(':')}: {row[1].text}")
        else:
            lines.append("; ".join(map(named, row)))
    # A figure that was taken for a name must not be lost with an empty column.
    unused = [name.text for name in names if not any(_overlaps(name, *place) for place in known)]
    notes += [text for text in unused if lines and is_amount(text)]
    return Table(lines or ["; ".join(cell.text for cell in names)], "\n".join(filter(None, notes)))


def _overlaps(cell: Cell, start: int, end: int) -> bool:
    return cell.start < end and start < cell.end


def _under_sections(body: Sequence[Row]) -> Iterator[Row]:
    """Put a line such as "Revenues:" before the label of each row that it stands over."""
    sections: list[tuple[Cell, bool]] = []  # With whether its rows are indented.
    titles = sum(len(row) == 1 and row[0].start == 0 for row in body)
    for row, below in zip_longest(body, body[1:]):
        label = row[0]
        if label.start:
            yield row
            continue
        is_title = len(row) == 1
        while sections and (sections[-1][1] or is_title):
            if label.indent > sections[-1][0].indent:
                break
            sections.pop()
        if label.text.lower().startswith("net cash"):  # It sums up more than the last section.
            sections.clear()
        if not is_title:
            path = [section.text.rstrip(":–— ") for section, _ in sections[-2:]]
            yield [label._replace(text=" > ".join([*path, label.text])), *row[1:]]
            if sections and TOTAL.match(label.text):
                sections.pop()
            continue
        yield row
        if below and len(label.text) <= LONGEST_SECTION:
            step = below[0].indent - label.indent
            # Without an indent, only the next such line shows where a section ends.
            if step > 0 or (step == 0 and titles > 1):
                sections.append((label, step > 0))
