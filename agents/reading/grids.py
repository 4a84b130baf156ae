"""Grids of cells, and CSV files as grids."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from agents.reading.tidy import one_line

# Text as it was written, or a value that the workbook itself has typed.
Cell = str | int | float | bool

DELIMITERS = "\t;|,"
STATED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
FORCED_TEXT = re.compile(r'="(.*)"')


class _Covered(str):
    pass


# An empty cell that a merged one to its left reaches over.
COVERED = _Covered()


class Row(NamedTuple):
    line: int
    cells: list[Cell]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass
class Grid:
    """The rows that hold anything. `open_quote` is a line whose quotation mark never closes."""

    rows: list[Row]
    sheet: str = ""
    delimiter: str = ""
    open_quote: int = 0


def csv_grid(text: str) -> Grid:
    # A stray quotation mark makes one field of all that follows. The limit is the whole process's,
    # so it is only ever raised, to the most that every platform takes.
    csv.field_size_limit(2**31 - 1)
    stated = STATED_DELIMITER.match(text)
    if stated:
        text = "\n" + text[stated.end() :]
    delimiter = stated[1] if stated else _delimiter(text[:200_000])
    grid = Grid([], delimiter=delimiter)
    # A stray quotation mark swallows the lines after it, down to this last one.
    reader = csv.reader(io.StringIO(text + "\n\x1e"), delimiter=delimiter, skipinitialspace=True)
    # Most cells repeat another, and can share its string.
    line, tidied = 1, lru_cache(maxsize=20_000)(written)
    for cells in reader:
        if cells and cells[-1].endswith("\n\x1e"):
            grid.open_quote = line
            rest = enumerate(text.split("\n")[line - 1 :], line)
            grid.rows += [Row(n, [*map(tidied, raw.split(delimiter))]) for n, raw in rest]
        else:
            grid.rows.append(Row(line, [*map(tidied, cells)]))
        line = reader.line_num + 1
    grid.rows = [row for row in grid.rows if row.filled]
    return grid


def written(cell: str) -> str:
    text = " ".join(cell.split()) if cell.isascii() and cell.isprintable() else one_line(cell)
    forced = text.startswith("=") and FORCED_TEXT.fullmatch(text)
    return forced[1] if forced else text


def _delimiter(sample: str) -> str:
    def agreeing_rows(delimiter: str) -> int:
        rows = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(rows, 200) if len(row) > 1)
        return max(widths.values(), default=0)

    # One column of decimal commas is not two columns.
    name, *values = sample.strip().split("\n")[:200]
    if "," not in name and all(re.fullmatch(r"-?[\d.]+(,\d+)?|", value) for value in values):
        return ";" if any("," in value for value in values) else ","
    counts = {delimiter: agreeing_rows(delimiter) for delimiter in DELIMITERS}
    # Commas turn up inside values and titles far more than the others do.
    counts[","] -= 0 if counts[","] < 3 else counts[","] // 3
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ","
