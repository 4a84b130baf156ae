"""Comparing a column's values between groups and over time, adding only what is known to add."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from agents.analysis.columns import Columns
from agents.analysis.figures import MOST_POINTS, MOST_SERIES, figure, label, make_chart
from agents.analysis.periods import Timeline
from agents.evidence.records import Chart
from agents.reading.tables import DataTable, Row

Use = Literal["data_description", "data_patterns", "data_conclusions"]
Points = list[tuple[str, float]]

TOLD, DRAWN = 6, 20


@dataclass(frozen=True)
class Fact:
    """`use` is the label of the section that it serves."""

    use: Use
    text: str
    chart: Chart | None = None


@dataclass(frozen=True)
class Measure:
    """A column, or without one the count of rows. `how` is what is made of several values."""

    table: DataTable
    columns: Columns
    column: str | None
    how: Literal["", "total", "mean"] = ""
    when: str = ""

    def __str__(self) -> str:
        name = f"{self.how} {label(self.column)}" if self.column else "number of rows"
        return f"{name} {self.when}".strip()

    @property
    def is_rate(self) -> bool:
        return self.columns.kinds.get(self.column or "") == "rate"

    def adds_up(self, *, across_time: bool) -> bool:
        kind = self.columns.kinds[self.column] if self.column else "amount"
        is_shown_to = kind == "number" and self.column in self.table.additive
        adds = kind == "amount" or (not across_time and (kind == "level" or is_shown_to))
        return adds and not self.table.doubtful

    def show(self, value: float) -> str:
        unit = self.table.units.get(self.column or "", "")
        return f"{figure(value)}{unit if unit == '%' else f' {unit}'}".strip()

    def by(self, rows: Iterable[Row], key: Callable[[Row], Any]) -> dict[str, list[Any]]:
        groups: dict[str, list[Any]] = defaultdict(list)
        for row in rows:
            value = row[self.column] if self.column else 1
            if value is not None and (name := key(row)) is not None:
                groups[label(name)].append(value)
        return groups

    def suited_to(self, groups: dict[str, list[Any]], *, across_time: bool) -> "Measure | None":
        """How each group's values become one figure. None if no figure would mean anything."""
        if self.column and all(len(values) == 1 for values in groups.values()):
            return self
        if self.adds_up(across_time=across_time):
            return replace(self, how="total")
        # A mean of countries' rates is not the rate of all; one of customers' ages is an age.
        if self.columns.is_panel or self.table.doubtful:
            return None
        return replace(self, how="mean")

    def of(self, values: list[float]) -> float:
        return statistics.fmean(values) if self.how == "mean" else math.fsum(values)

    def chart(self, kind: str, axis: str, x: Iterable[str], y: Any) -> Chart:
        title = f"{str(self)[:1].upper()}{str(self)[1:]} by {axis}"
        return make_chart(kind, title, list(x), y, axis, str(self))


def by_group(measure: Measure, column: str) -> Iterator[Fact]:
    rows, timeline, name = measure.table.rows, measure.columns.timeline, label(column)
    across_time = timeline is not None
    if timeline and measure.column and measure.columns.is_panel:
        periods = measure.by(rows, timeline.of)
        shared = [period for period, values in periods.items() if len(values) > 1]
        if shared and (not measure.adds_up(across_time=True) or _is_yearly(timeline)):
            last = max(shared, key=timeline.places.__getitem__)
            rows = [row for row in rows if timeline.of(row) == last]
            measure, across_time = replace(measure, when=f"in {last}"), False
    groups = measure.by(rows, lambda row: row[column])
    if len(groups) < 2 or not (suited := measure.suited_to(groups, across_time=across_time)):
        return
    ranked = sorted(((key, suited.of(v)) for key, v in groups.items()), key=lambda p: -p[1])
    told = [f"For {name} {key}, the {suited} is {suited.show(v)}." for key, v in ranked[:TOLD]]
    x, y = zip(*ranked[:DRAWN], strict=True)
    yield Fact("data_patterns", " ".join(told), suited.chart("bar", name, x, y))
    text = _extremes(suited, name, ranked)
    has_lead = ranked[-1][1] >= 0 < ranked[0][1] != ranked[1][1]
    if has_lead and suited.adds_up(across_time=across_time):
        share = figure(round(100 * ranked[0][1] / math.fsum(v for _, v in ranked), 1))
        whole = replace(suited, how="total")
        text += f" {ranked[0][0]} accounts for {share}% of the {whole} of rows that name a {name}."
    yield Fact("data_conclusions", text)


def _is_yearly(timeline: Timeline) -> bool:
    return all(period.isdecimal() and len(period) == 4 for period in timeline.places)


def _extremes(measure: Measure, name: str, points: Points) -> str:
    values = [value for _, value in points]
    if max(values) == min(values):
        return f"The {measure} is the same for every {name}: {measure.show(values[0])}."
    texts = []
    for word, extreme in (("highest", max(values)), ("lowest", min(values))):
        first, *tied = [key for key, value in points if value == extreme]
        tie = f", tied with {', '.join(tied[:3])}{' and others' * bool(tied[3:])}" if tied else ""
        texts.append(
            f"The {name} with the {word} {measure} is {first}, at {measure.show(extreme)}{tie}."
        )
    return " ".join(texts)


def over_time(measure: Measure, timeline: Timeline) -> Iterator[Fact]:
    name, length = timeline.coarser()
    is_amount, is_panel = measure.adds_up(across_time=True), measure.columns.is_panel
    if is_panel and measure.column and (not is_amount or _is_yearly(timeline)):
        yield from _each_over_time(measure, timeline)
    if is_panel and not is_amount and length:
        name, length = "date", None
    groups = measure.by(measure.table.rows, lambda row: (timeline.of(row) or "")[:length] or None)
    across_time = not is_panel or length is not None
    if len(groups) < 2 or not (suited := measure.suited_to(groups, across_time=across_time)):
        return
    order = sorted(groups) if length else sorted(groups, key=timeline.places.__getitem__)
    points = [(key, suited.of(groups[key])) for key in order]
    x, y = zip(*points[-MOST_POINTS:], strict=True)
    yield Fact("data_patterns", _extremes(suited, name, points), suited.chart("line", name, x, y))
    text, sizes = _change(suited, points), (len(groups[order[0]]), len(groups[order[-1]]))
    if measure.column and sizes[0] != sizes[1]:
        # A period that the table covers only in part would pass for a trend.
        text += f"; the rows behind these figures number {sizes[0]} and {sizes[1]}"
    yield Fact("data_conclusions", f"{text}.")


def _each_over_time(measure: Measure, timeline: Timeline) -> Iterator[Fact]:
    """A panel's own values, one series for each thing, those that ended highest first."""
    labels = measure.columns.labels
    series: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in measure.table.rows:
        if (value := row[measure.column or ""]) is not None and (period := timeline.of(row)):
            series[", ".join(label(row[n]) for n in labels if row[n] is not None)][period] = value
    lines = {
        thing: sorted(values.items(), key=lambda point: timeline.places[point[0]])
        for thing, values in series.items()
        if len(values) > 1 < len(series)
    }
    if not (things := sorted(lines, key=lambda thing: -lines[thing][-1][1])):
        return
    told = [f"{_change(replace(measure, when=f'of {t}'), lines[t])}." for t in things[:TOLD]]
    periods = list(timeline.places)[-MOST_POINTS:]
    whole = [thing for thing in things if series[thing].keys() >= set(periods)][:MOST_SERIES]
    drawn = {thing: [series[thing][period] for period in periods] for thing in whole}
    chart = measure.chart("line", label(timeline.columns[-1]), periods, drawn) if drawn else None
    yield Fact("data_patterns", " ".join(told), chart)


def _change(measure: Measure, points: Points) -> str:
    (start, first), (end, last) = points[0], points[-1]
    verb = "rose" if last > first else "fell" if last < first else "went"
    text = f"The {measure} {verb} from {measure.show(first)} in {start}"
    text += f" to {measure.show(last)} in {end}"
    if first > 0 and last != first and not measure.is_rate:
        text += f", a change of {figure(round(100 * abs(last - first) / first, 1))}%"
    return text
