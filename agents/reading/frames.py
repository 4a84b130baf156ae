"""Finding the tables in a grid: what is title, column names, data and notes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from statistics import median_high

from agents.reading.grids import COVERED, Cell, Grid, Row
from agents.reading.job import Extract
from agents.reading.outline import Block, Heading, Table
from agents.reading.regions import is_year, side_by_side, with_sections
from agents.reading.tidy import table_lines
from agents.reading.values import MISSING, UNIT, date_readings, is_value

NOTE = re.compile(
    r"(?i)[*#©†]|(?:sources?|notes?|quelle|источник|generated|exported|printed|end of|page \d)\b"
    r"|\(?\d+ (?:rows?|records?)\b"
)
UNIT_NAME = re.compile(rf"{UNIT}|[(\[].+[)\]]|k?g|[ck]?m|pcs|units?")
LOOKAHEAD = 30
# A long table is handed on in pieces, so that no later step holds copies of all of it.
ROWS_A_BLOCK = 2000


@dataclass
class Frame:
    titles: list[Row]
    header: list[str]
    body: list[Row]
    notes: list[Row]


def frames_of(grid: Grid) -> Iterator[Frame]:
    for rows in side_by_side(grid.rows):
        while rows:
            frame, rows = _first_frame(rows)
            yield frame


def _first_frame(rows: list[Row]) -> tuple[Frame, list[Row]]:
    """The first table, and the rows that follow it."""
    start = _header_position(rows[:LOOKAHEAD])
    titles, first, body = rows[:start], rows[start], rows[start + 1 :]
    header = [str(cell) for cell in first.cells]
    if _is_data(first, body):
        header, body = [""] * len(header), [first, *body]
    else:
        heads = [first]
        while body and _completes(heads[-1], body[0], body[1:4]):
            heads.append(body.pop(0))
        while titles and _names_groups(titles[-1], heads):
            heads.insert(0, titles.pop())
        header = _column_names(heads)
        if len(body) > 1 and _gives_units(body[0], body[1]):
            units = [str(cell).strip("()[]") for cell in body.pop(0).cells] + [""] * len(header)
            header = [
                f"{a} ({b})" if b.strip("-–") else a for a, b in zip(header, units, strict=False)
            ]
        repeated = [head.cells for head in heads]
        body = [row for row in body if row.cells not in repeated]
    end = _next_table(body)
    body, rest = body[:end], body[end:]
    notes: list[Row] = []
    while len(body) > 1 and _is_note(body, header):
        notes.insert(0, body.pop())
    if rest and notes:  # They are the next table's title.
        rest, notes = [notes[-1], *rest], notes[:-1]
    return Frame(titles, *with_sections(header, body), notes), rest


def grids_as_text(grids: list[Grid], warning: str = "") -> Extract:
    """Each row with its column names. Values stay as written, so none can be misread."""
    blocks: list[Block] = []
    for grid in grids:
        blocks += [Heading(grid.sheet, 1)] if len(grids) > 1 else []
        for frame in frames_of(grid):
            blocks += map(_as_sentence, frame.titles)
            for start in range(0, len(frame.body) or 1, ROWS_A_BLOCK):
                rows = ([*map(str, row.cells)] for row in frame.body[start : start + ROWS_A_BLOCK])
                blocks.append(Table(table_lines(frame.header, rows), continues=start > 0))
            blocks += map(_as_sentence, frame.notes)
    return Extract({None: blocks}, warning=warning)


def _as_sentence(row: Row) -> str:
    return " ".join(str(cell) for cell in row.cells if cell != "")


def _values(row: Row) -> list[bool]:
    return [is_value(cell) for cell in row.cells]


def _is_names(row: Row) -> bool:
    words = sum(str(cell).lower() not in MISSING for cell in row.cells)
    return words > 1 and not any(_values(row))


def _header_position(rows: list[Row]) -> int:
    counts = [row.filled for row in rows if row.filled > 1]
    if not counts:  # One column: its name is the last line before the values.
        return max(next((n for n, row in enumerate(rows) if any(_values(row))), 0) - 1, 0)
    width = max(median_high(counts), *(row.filled * _is_names(row) for row in rows))
    for position, row in enumerate(rows[:-1]):
        # The corner above a column of row labels is often blank.
        has_corner = row.cells[0] == "" and row.filled + 1 == len(row.cells)
        is_wide = row.filled + has_corner >= 0.6 * width
        if is_wide and not _is_preamble(row, rows[position + 1 :]):
            return position
    return len(rows) - 1 if _is_names(rows[-1]) else 0


def _is_preamble(row: Row, below: list[Row]) -> bool:
    """Whether a wide row is still only a line such as "Exported:, 2024-03-01" above the table."""
    label, after = str(row.cells[0]), below[0]
    if label.startswith("# ") and after.filled != row.filled:
        return True
    if any(_values(row)) or label.endswith(":"):
        names = next(filter(_is_names, below), None)
        return names is not None and (
            names.filled > row.filled or (names.filled == row.filled and names is after)
        )
    names = next((other for other in below[:5] if _is_names(other)), None)
    if names is None or not any(any(_values(other)) for other in below[below.index(names) :]):
        return False
    is_set_apart = names is after and after.line > row.line + 1 and after.filled >= row.filled
    return is_set_apart or names.filled > len(row.cells)


def _is_data(first: Row, body: list[Row]) -> bool:
    """Whether a table starts without column names. Years and dates do serve as names."""
    if not body or not any(_values(first)) or _values(first) != _values(body[0]):
        return False
    named = [cell for cell in first.cells[1:] if is_value(cell)]
    periods = all(re.search(r"^(19|20)\d\d\b|\D(19|20)\d\d$", str(cell)) for cell in named)
    return is_value(first.cells[0]) or not periods


def _is_periods(row: Row) -> bool:
    """Whether a row names its columns by year or date."""
    named = [cell for cell in row.cells if is_value(cell)]
    are_years = all(map(is_year, named))
    are_dates = all(isinstance(cell, str) and date_readings(cell) for cell in named)
    if are_years and len(named) > 1:
        years = sorted({int(str(cell)) for cell in named})
        are_years = len({later - year for year, later in pairwise(years)}) <= 1 and (
            years[-1] - years[0] <= 5 * (len(years) - 1)
        )
    return len(named) > 1 and (are_years or are_dates)


def _has_twins(names: Sequence[Cell]) -> bool:
    named = [name for name in names if name != ""]
    return len(set(named)) < len(named)


def _completes(first: Row, second: Row, rest: list[Row]) -> bool:
    """Whether the second row holds the names under the first one's group names."""
    has_groups = "" in first.cells[1 : len(second.cells)] or _has_twins(first.cells)
    if not has_groups or not any(any(_values(row)) for row in rest):
        return False
    shares_corner = second.cells[0] in ("", first.cells[0])
    if _is_periods(second):
        return not any(_values(first)) and (shares_corner or _has_twins(second.cells))
    gaps = [n for n, cell in enumerate(second.cells) if str(cell).lower() in MISSING and n]
    is_full = not gaps and second.filled >= first.filled
    return _is_names(second) and (is_full or (shares_corner and second.filled > len(gaps)))


def _names_groups(row: Row, heads: list[Row]) -> bool:
    """Whether the row above the column names gives their groups, and is no title."""
    over = [cell for cell in row.cells[1:] if cell != ""]
    if not over or row.line < heads[0].line - 1 or str(row.cells[0]).endswith(":"):
        return False
    if _has_twins(_column_names(heads)):
        return row.filled > 1
    shares_corner = row.cells[0] in ("", heads[0].cells[0]) or heads[0].cells[0] == ""
    is_merged = any(cell is COVERED for cell in row.cells)
    return shares_corner and (len(over) > 1 or is_merged or _is_periods(heads[0]))


def _column_names(heads: list[Row]) -> list[str]:
    """Each column's name from all rows of the header, as in "Actual Imports Grain"."""
    width = max(len(head.cells) for head in heads)
    paths: list[list[str]] = [[] for _ in range(width)]
    starts = {1}  # A group ends where one above it does, and the corner is none.
    for head in heads:
        cells, label = [*head.cells, *[""] * (width - len(head.cells))], ""
        is_merged = any(cell is COVERED for cell in cells)
        has_corner = cells[0] == "" or any(o.cells[0] in ("", cells[0]) for o in heads if o != head)
        for place, cell in enumerate(cells):
            is_open = (
                not is_merged and head is not heads[-1] and heads[-1].cells[place:][:1] != [""]
            )
            is_start = place in starts and (
                place > 1 or has_corner or not _has_twins(heads[-1].cells)
            )
            if cell != "" or not (cell is COVERED or (is_open and not is_start)):
                label = str(cell)
            if label and label not in paths[place][-1:]:
                paths[place].append(label)
        starts |= {place for place, cell in enumerate(cells) if cell != ""}
    return [" ".join(path) for path in paths]


def _gives_units(row: Row, below: Row) -> bool:
    over_values = [cell for cell in compress(row.cells, _values(below)) if cell != ""]
    return not any(_values(row)) and any(UNIT_NAME.fullmatch(str(cell)) for cell in over_values)


def _next_table(body: list[Row]) -> int:
    """Where, after a blank line, column names stand in place of this table's numbers."""
    usual = next((row for row in body if row.filled > 1), None)
    if usual is None:
        return len(body)
    for position in range(body.index(usual) + 1, len(body) - 1):
        row, above = body[position], body[position - 1]
        if row.line == above.line + 1 and above.filled > 1:
            continue
        places = zip(row.cells, _values(usual), strict=False)
        displaced = [cell for cell, is_number in places if is_number]
        named = all(len(str(cell)) > 1 and str(cell).lower() != "n/a" for cell in displaced)
        is_head = (_is_names(row) and named) or (_is_periods(row) and not _is_periods(usual))
        has_values = any(any(_values(below)) for below in body[position + 1 : position + 3])
        is_other_shape = row.filled != usual.filled and row.line > above.line + 1
        if is_head and has_values and (any(_values(usual)) or is_other_shape):
            return position
    return len(body)


def _is_note(body: list[Row], header: list[str]) -> bool:
    """Whether the last row is a remark under the table, and not a row with missing values."""
    last = body[-1]
    text, width = _as_sentence(last), sum(map(bool, header)) or len(header)
    if last.filled < width and NOTE.match(text):
        return True
    if last.filled > 1 or width == 1 or is_value(text):
        return False
    full = next((row for row in reversed(body[-LOOKAHEAD:]) if row.filled > 1), None)
    if full is None:
        return False
    column = next(place for place, cell in enumerate(last.cells) if cell != "")
    set_apart = last.line - full.line > len(body) - 1 - body.index(full, max(len(body) - 30, 0))
    in_place_of_value = any(_values(full)[column : column + 1])
    return set_apart or in_place_of_value or len(last.cells) == 1 or len(text.split()) > 5
