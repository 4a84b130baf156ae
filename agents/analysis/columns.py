"""What each column of a table is, and so what may be done with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from agents.analysis.figures import is_number
from agents.analysis.periods import Timeline, are_periods, timeline_of
from agents.evidence.store import bm25
from agents.reading.quantities import AMOUNT, LEVEL, is_key, is_quantity, is_rate, spaced
from agents.reading.tables import DataTable, Row, Rows

Kind = Literal["amount", "level", "rate", "number", "period", "id", "label"]

# In a long table, these say what each row's number is, so rows under different ones never mix.
DIVIDER = re.compile(
    r"(?i)(?:units?(?: of measure)?|currency|indicator|metric|measure|series|variable|scenario"
    r"|statistic|einheit|währung|kennzahl|показатель)(?: name| code)?"
)
ORGANISATION = re.compile(r"(?i)dep(?:artmen)?t|team|division|function|category")
MOST_GROUPS, MOST_DISTINCT = 60, 10_000


@dataclass
class Columns:
    """Names by use. Those that the question mentions come first.

    In a panel, the same things are measured once in each period.
    """

    kinds: dict[str, Kind] = field(default_factory=dict)
    measures: list[str] = field(default_factory=list)
    times: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    timeline: Timeline | None = None
    divider: str | None = None
    is_panel: bool = False

    @property
    def labels(self) -> list[str]:
        return [*self.groups, *self.others]


def filled(table: DataTable, column: str) -> list[Any]:
    rows: Sequence[Row] = table.rows
    if isinstance(rows, Rows):
        return [value for value in rows.columns[column] if value is not None]
    return [row[column] for row in table.rows if row[column] is not None]


def distinct(table: DataTable, column: str) -> list[Any]:
    """Its different values in their order, but no more than `MOST_DISTINCT`."""
    seen: dict[Any, None] = {}
    for value in filled(table, column):
        seen[value] = None
        if len(seen) == MOST_DISTINCT:
            break
    return list(seen)


def sort_columns(table: DataTable, question: str) -> Columns:
    columns = Columns()
    scores = dict(zip(table.columns, bm25(question, map(spaced, table.columns)), strict=True))
    for name in sorted(table.columns, key=lambda name: -scores[name]):
        if not (values := set(distinct(table, name))):
            continue
        kind = columns.kinds[name] = _kind(table, name, values)
        if kind == "period":
            columns.times.append(name)
        elif kind not in ("id", "label"):
            columns.measures.append(name)
        else:
            (columns.groups if 1 < len(values) <= MOST_GROUPS else columns.others).append(name)
            if not columns.divider and _divides(table, name, values):
                columns.divider = name
    for names in (columns.groups, columns.others):
        names.sort(key=lambda name: columns.kinds[name] == "id")
    columns.timeline = timeline_of(table, columns.times)
    columns.is_panel = _is_panel(table, columns)
    return columns


def _kind(table: DataTable, name: str, values: set[Any]) -> Kind:
    if are_periods(name, values):
        return "period"
    if is_key(name):
        return "id"
    if not all(map(is_number, values)):
        return "label"
    if is_rate(name, table.units.get(name, "")):
        return "rate"
    if LEVEL.search(spaced(name)):
        return "level"
    if AMOUNT.search(spaced(name)):
        return "amount"
    are_whole = all(isinstance(value, int) for value in values) and name not in table.units
    follow = len(values) > 2 and max(values) - min(values) == len(values) - 1
    leads = name == table.columns[0] and len(table.columns) > 1
    is_id = are_whole and (leads or (follow and len(values) == len(table.rows) > 4))
    return "id" if is_id and name not in table.additive else "number"


def _divides(table: DataTable, name: str, values: set[Any]) -> bool:
    if len(values) < 2 or DIVIDER.fullmatch(spaced(name)):
        return len(values) > 1
    # One total for all of the rows shows that they belong together.
    if ORGANISATION.search(name) or (table.additive and len(table.summaries) == 1):
        return False
    some = sorted(map(str, values))[:MOST_GROUPS]
    return sum(map(is_quantity, some)) >= max(len(some) / 2, 2)


def _is_panel(table: DataTable, columns: Columns) -> bool:
    if not (timeline := columns.timeline):
        return False
    labels, most_things = columns.labels, 3 * len(table.rows) / len(timeline.places)
    periods: dict[tuple[Any, ...], set[str | None]] = {}
    for row in table.rows:
        seen, period = periods.setdefault(tuple(row[n] for n in labels), set()), timeline.of(row)
        if period in seen or len(periods) > most_things:
            return False
        seen.add(period)
    return len(periods) < len(table.rows)
