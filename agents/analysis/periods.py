"""A table's periods, in the order of time."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from agents.analysis.figures import label
from agents.reading.quantities import are_numbered_periods, are_years
from agents.reading.tables import DataTable, Row
from agents.reading.values import MONTHS

DATE = re.compile(r"\d{4}-\d{2}(?:-\d{2}|$)")
YEAR = re.compile(r"(?:fy ?)?((?:19|20)\d\d)(?:[-/–](?:\d\d){1,2})?|fy ?(\d\d)|(?<=[-' ])(\d\d)$")
NUMBERED = re.compile(r"(?:q|h|m|w|kw|week|quarter|month) ?(\d\d?)|(\d)q")
MOST_PERIODS = 36


def are_periods(name: str, values: set[object]) -> bool:
    if are_years(name, values) or are_numbered_periods(name, values):
        return True
    return all(isinstance(v, str) and (DATE.match(v) or _read(v)) for v in values)


def _read(text: str) -> tuple[int, int] | None:
    """The year and the place in it of "Q1 2024", "FY23" or "Jan", with 0 for what is not said."""
    text = text.lower()
    if found := NUMBERED.fullmatch(text):
        return 0, int(found[1] or found[2])
    year = YEAR.search(text)
    number = int(year[1] or f"20{year[2] or year[3]}") if year else 0
    rest = (text.replace(year[0], "", 1) if year else text).strip(" -/.'")
    if found := NUMBERED.fullmatch(rest):
        return number, int(found[1] or found[2])
    if rest in MONTHS or (year and not rest):
        return number, MONTHS.get(rest, 0)
    return None


@dataclass
class Timeline:
    """The columns that date a row, such as a year and a month, and each period's place."""

    columns: list[str]
    places: dict[str, int]

    def of(self, row: Row) -> str | None:
        cells = [row[column] for column in self.columns]
        return None if None in cells else " ".join(map(label, cells))

    def coarser(self) -> tuple[str, int | None]:
        """The name of the period to gather dates by, and the length of its ISO form."""
        if self.columns[1:] or not all(map(DATE.match, self.places)):
            return " and ".join(map(label, self.columns)), None
        days, months, years = (len({time[:n] for time in self.places}) for n in (10, 7, 4))
        if months == years > 1 or months > MOST_PERIODS:
            return "year", 4
        return ("month", 7) if months > 2 or days == months else ("day", 10)


def timeline_of(table: DataTable, times: list[str]) -> Timeline | None:
    """None if the table does not cover several periods."""
    orders = {name: _order(row[name] for row in table.rows) for name in times}
    dated = [name for name in times if all(DATE.match(str(v)) for v in orders[name])]
    yearly = [name for name in times if all(key >= (1000,) for key in orders[name].values())]
    within = [name for name in times if name not in yearly]
    columns = dated[:1] or [*yearly[:1], *within[:1]]
    timeline = Timeline(columns, {})
    keys = {
        period: [orders[column][row[column]] for column in columns]
        for row in table.rows
        if (period := timeline.of(row))
    }
    ordered = sorted(keys, key=lambda period: (keys[period], period))
    # Without years, a table that runs from July to June has its own order.
    steps = [keys[b] < keys[a] for a, b in pairwise(keys)]
    if (
        not dated
        and not yearly
        and sum(steps) == 1
        and keys[next(reversed(keys))] < keys[next(iter(keys))]
    ):
        ordered = list(keys)
    timeline.places = {period: place for place, period in enumerate(ordered)}
    return timeline if len(ordered) > 1 else None


def _order(values: Iterable[object]) -> dict[object, tuple[float, ...]]:
    def key(value: object) -> tuple[float, ...]:
        if isinstance(value, int | float):
            return (value,)
        if DATE.match(text := str(value)):
            return (int(text[:4]), int(text[5:7]))
        return _read(text) or (0, 0)

    return {value: key(value) for value in set(values) if value is not None}
