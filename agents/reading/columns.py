"""Giving a table's columns their types, and refusing to guess where a value is ambiguous."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from itertools import islice, zip_longest
from typing import Any

from agents.errors import UnreadableFile
from agents.reading.frames import Frame, frames_of
from agents.reading.grids import Cell, Grid
from agents.reading.job import Job
from agents.reading.quantities import is_rate, names_rows
from agents.reading.summaries import find_summaries, is_summary_label
from agents.reading.values import (
    DAY_FIRST,
    MISSING,
    POINT,
    Shown,
    date_readings,
    is_value,
    number_readings,
)

Value = Cell | None

TRUTH = {"true": True, "false": False, "wahr": True, "falsch": False}
# Leading zeros and very long numbers are identifiers, which arithmetic would spoil.
CODE = re.compile(r"0\d+|\d{16,}|\+\d[\d ]{9,}")
CODE_COLUMN = re.compile(r"(?i)(?:\b|_)(?:id|code|zip|postcode|no|number|sku|ref|version|model)\b")
DATE_COLUMN = re.compile(r"(?i)^(?!.*to.date)(?:.*[ _])?(?:date|datum|дата|fecha)$")
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
READERS: dict[str, Callable[[str], Mapping[str, Cell]]] = {
    "number": lambda text: number_readings(text)[0],
    "date": date_readings,
}
FIXES = {
    "number": "Write the column's numbers with a decimal point and no thousands separator, "
    "in a comma-separated file, or save the table as XLSX.",
    "date": "Write the column's dates as YYYY-MM-DD, or save the table as XLSX.",
}


def typed_tables(grids: list[Grid], job: Job) -> list[dict[str, Any]]:
    found = [(grid, frame) for grid in grids for frame in frames_of(grid) if frame.body]
    tables, names = [], []
    for grid in grids:
        grid.rows = []  # So that each frame's rows can be freed once they are typed.
    for grid, frame in found:
        names.append(f"{job.name}: {grid.sheet}" if grid.sheet and len(found) > 1 else job.name)
        tables.append(_table(grid, frame, job))
    return [table | {"name": name} for table, name in zip(tables, _distinct(names), strict=True)]


class Column:
    """A column's cells, and for one of numbers or dates, the readings that each allows."""

    def __init__(self, name: str, place: int, frame: Frame, where: str) -> None:
        self.name, self.where, self.rows = name, where, frame.body
        self.cells = [row.cells[place] if place < len(row.cells) else "" for row in frame.body]
        texts = dict.fromkeys(cell for cell in self.cells if type(cell) is str)
        self.texts = [text for text in texts if text.lower() not in MISSING]
        self.kind, self.unit, self.is_mixed = "text", "", False
        self.conventions: set[str] = set()
        self._classify(typed=sum(type(cell) is not str and cell != "" for cell in self.cells))

    def _classify(self, typed: int) -> None:
        if any(CODE.fullmatch(text) for text in self.texts):
            return
        if self.texts and all(text.lower() in TRUTH for text in self.texts):
            self.kind = "truth"
            return
        for kind, read in READERS.items():
            strays = dict.fromkeys(text for text in self.texts if not read(text))
            readable = set(self.texts).difference(strays)
            good = sum(type(c) is str and c in readable for c in self.cells)
            good += typed * (kind == "number")
            bad = sum(type(c) is str and c in strays for c in self.cells)
            if good and not bad:
                self.kind = kind
                self._agree()
                return
            if good >= 3 * bad > 0 and not CODE_COLUMN.search(self.name):
                problem = f"is not a {kind}, unlike the rest of the column."
                raise self.error(next(iter(strays)), f"{problem} Correct it or leave it empty.")

    def _agree(self) -> None:
        for text in self.texts:
            readings = READERS[self.kind](text)
            self.conventions = (self.conventions or set(readings)) & set(readings)
            if not self.conventions:
                problem = f"is written in another way than the {self.kind}s above it."
                raise self.error(text, f"{problem} {FIXES[self.kind]}")
        units = set()
        shown = [cell for cell in self.cells if type(cell) is not str and cell != ""]
        for cell in [*self.texts, *shown] if self.kind == "number" else ():
            units.add(unit := _unit(cell))
            is_clash = unit and self.unit and unit != self.unit and "%" not in (unit, self.unit)
            if is_clash and not isinstance(cell, Shown):
                problem = f"is in {unit}, but values above it are in {self.unit}."
                raise self.error(str(cell), f"{problem} Put the unit in a column of its own.")
            self.unit = unit if self.unit in ("", "%") and unit else self.unit
        # A currency sign is often shown on the first row alone, but a percent sign is not.
        self.is_mixed = len(units if "%" in units else units - {""}) > 1
        self.unit = "" if self.is_mixed else self.unit

    def values(self, others: list["Column"], grid: Grid) -> list[Value]:
        if self.kind == "text":
            return [None if cell == "" else str(cell) for cell in self.cells]
        meanings: dict[Cell, Cell]
        if self.kind == "truth":
            meanings = {text: TRUTH[text.lower()] for text in self.texts}
        else:
            conventions = self._conventions(others, grid)
            meanings = {text: self._only_reading(text, conventions) for text in self.texts}
        values = [
            c.value if isinstance(c, Shown) else meanings.get(c) if isinstance(c, str) else c
            for c in self.cells
        ]
        return _from_day_numbers(values) if DATE_COLUMN.search(self.name) else values

    def _conventions(self, others: list["Column"], grid: Grid) -> set[str]:
        """What the column allows, narrowed by what the rest of the table shows."""
        if len(self.conventions) < 2:
            return self.conventions
        kin = [other.conventions for other in others if other.kind == self.kind]
        if shown := set().union(*(each for each in kin if len(each) == 1)):
            return shown
        if self.kind == "date" and all(re.match(r"\d\d?\.", text) for text in self.texts):
            return {DAY_FIRST}  # No country writes the month first with full stops.
        # Spreadsheets separate with commas only where the decimal mark is a point.
        if self.kind == "number" and grid.delimiter == "," and self.unit != "€":
            return {POINT}
        return self.conventions

    def _only_reading(self, text: str, conventions: set[str]) -> Cell:
        readings = READERS[self.kind](text)
        first, *rest = sorted({readings[name] for name in conventions}, key=str)
        if rest:
            raise self.error(text, f"could mean {first} or {rest[0]}. {FIXES[self.kind]}")
        return first

    def error(self, text: str, problem: str) -> UnreadableFile:
        line = self.rows[self.cells.index(text)].line
        place = f'{self.where}, column "{self.name}", line {line}'
        return UnreadableFile(f'{place}: "{text[:80]}" {problem}')


def _unit(cell: Cell) -> str:
    if isinstance(cell, Shown):
        return cell.unit
    return number_readings(cell)[1] if isinstance(cell, str) else ""


def _from_day_numbers(values: list[Value]) -> list[Value]:
    """A date column that has lost its format holds the spreadsheet's count of days."""
    if not all(v is None or (isinstance(v, int) and 20_000 < v < 70_000) for v in values):
        return values
    return [v and (SPREADSHEET_DAY_ZERO + timedelta(int(v))).isoformat() for v in values]


def _table(grid: Grid, frame: Frame, job: Job) -> dict[str, Any]:
    where = f'{job.name}, sheet "{grid.sheet}"' if grid.sheet else job.name
    _check_shape(grid, frame, where)
    labelled = _take_labels(frame)
    places = {n for row in frame.body for n, cell in enumerate(row.cells) if cell != ""}
    used = sorted(places | {place for place, name in enumerate(frame.header) if name})
    names = _distinct(["".join(frame.header[n : n + 1]) or f"Column {n + 1}" for n in used])
    columns = [Column(name, place, frame, where) for name, place in zip(names, used, strict=True)]
    values = [column.values(columns, grid) for column in columns]
    frame.body.clear()
    units = {column.name: column.unit for column in columns if column.unit}
    numeric = [
        n
        for n, (column, own) in enumerate(zip(columns, values, strict=True))
        if column.kind == "number"
        and not names_rows(column.name, {v for v in own if v is not None})
        and not any(isinstance(value, str | bool) for value in own)
    ]
    rates = [n for n in numeric if is_rate(names[n], units.get(names[n], ""))]
    keys = [n for n in range(len(columns)) if n not in numeric]
    if mixed := next((column for column in columns if column.is_mixed), None):
        names = _distinct([*names, "Unit"])
        values.append([_unit(cell) or None for cell in mixed.cells])
    rows: list[Sequence[Value]] = list(zip(*values, strict=True))
    found = find_summaries(rows, keys, [n for n in numeric if n not in rates], rates, {*labelled})
    for position, (place, label) in labelled.items():
        rows[position] = [label if n == place else v for n, v in zip_longest(used, rows[position])]
    kept = [row for n, row in enumerate(rows) if found.is_statement or n not in found.rows]
    return {
        "columns": names,
        "values": [_packed([row[n] for row in kept]) for n in range(len(names))],
        "units": units,
        "summaries": [rows[n] for n in sorted(found.rows)],
        "doubtful": [rows[n] for n in sorted(found.doubtful - found.rows)],
        "additive": [names[n] for n in sorted(found.additive)],
        "is_statement": found.is_statement,
    }


def _packed(values: list[Value]) -> dict[str, Any]:
    """A column for the way to the server, with each label once."""
    if not any(isinstance(value, str) for value in values):
        return {"cells": values}
    numbers: dict[Value, int] = {}
    cells = [numbers.setdefault(value, len(numbers)) for value in values]
    return {"cells": cells, "labels": list(numbers)}


def _check_shape(grid: Grid, frame: Frame, where: str) -> None:
    if grid.open_quote:
        raise UnreadableFile(
            f"{where}, line {grid.open_quote}: a quotation mark is never closed. "
            "Close it or remove it."
        )
    for row in frame.body:
        if any(row.cells[len(frame.header) :]):
            raise UnreadableFile(
                f"{where}, line {row.line}: there are {len(row.cells)} values for "
                f"{len(frame.header)} columns. Put quotation marks around any value that "
                f"contains {grid.delimiter!r}."
            )


def _take_labels(frame: Frame) -> dict[int, tuple[int, str]]:
    """Blank each "Total" that stands in a column of dates or numbers, and say where it stood."""
    labelled = {}
    for place in range(len(frame.header)):
        cells = [row.cells[place] if place < len(row.cells) else "" for row in frame.body]
        distinct = set(cells) - {""}
        labels = {cell for cell in distinct if isinstance(cell, str) and is_summary_label(cell)}
        others = list(islice(distinct - labels, 50))
        if labels and others and all(map(is_value, others)):
            for position, cell in enumerate(cells):
                if cell in labels:
                    labelled[position], frame.body[position].cells[place] = (place, str(cell)), ""
    return labelled


def _distinct(names: list[str]) -> list[str]:
    distinct: dict[str, None] = {}
    for name in names:
        candidate, number = name, 1
        while candidate in distinct:
            number += 1
            candidate = f"{name} ({number})"
        distinct[candidate] = None
    return list(distinct)
