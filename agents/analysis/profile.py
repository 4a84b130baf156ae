"""The facts of a table, computed by fixed code. Each sentence can be read on its own."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from agents.analysis.columns import MOST_DISTINCT, Columns, distinct, filled, sort_columns
from agents.analysis.comparing import TOLD, Fact, Measure, by_group, over_time
from agents.analysis.figures import MOST_POINTS, label, make_chart
from agents.evidence.store import bm25
from agents.reading.tables import DataTable, Row

DESCRIBED, NAMED, MEASURES, GROUPINGS, CORRELATED, SLICES = 12, 30, 3, 2, 6, 2
QUOTED, ROWS_A_FACT, SEARCHED = 20, 4, 5000
FEWEST_PAIRS, STRONG, MODERATE = 5, 0.7, 0.4


def profile(table: DataTable, question: str) -> list[Fact]:
    """The most useful first, as far as the question's words tell."""
    columns = sort_columns(table, question)
    texts = [_shape(table), *_left_out(table, columns)]
    if timeline := columns.timeline:
        first, *_, last = timeline.places
        names = " and ".join(map(label, timeline.columns))
        texts.append(f"The column {names} runs from {first} to {last}.")
    is_mixed = table.is_statement or columns.divider
    texts += [] if is_mixed else _spreads(table, columns)
    texts += [_frequent(table, name) for name in columns.labels[:DESCRIBED]]
    facts = [Fact("data_description", text) for text in texts]
    quoted = _quoted(table.rows, table, columns, question)
    if not table.is_statement:
        summaries = _quoted(table.summaries, table, columns, question)
        facts += [Fact("data_conclusions", text) for text in summaries[:1]]
        facts += _comparisons(table, columns, question)
        facts += [Fact("data_patterns", text) for text in summaries[1:]]
    if is_mixed or not any(fact.use == "data_conclusions" for fact in facts):
        facts += [Fact("data_conclusions", text) for text in quoted[:1]]
        return [*facts, *(Fact("data_patterns", text) for text in quoted[1:] or quoted)]
    is_short = len(table.rows) <= QUOTED and len(columns.measures) > 1
    return [*facts, *(Fact("data_patterns", text) for text in quoted if is_short)]


def names_of(rows: list[Row], table: DataTable, columns: Columns) -> str:
    """What a reader would call these rows."""
    named = [name for name in table.columns if name not in columns.measures]
    names = list(
        dict.fromkeys(
            " ".join(label(row[n]) for n in named if isinstance(row[n], str)) or "(no label)"
            for row in rows
        )
    )
    return ", ".join([*names[:DESCRIBED], *["…"] * bool(names[DESCRIBED:])])


def _comparisons(table: DataTable, columns: Columns, question: str) -> Iterator[Fact]:
    if columns.divider:
        for part in _slices(table, columns, columns.divider, question):
            own = sort_columns(part, question)
            yield from _comparisons(part, own, question)
        return
    for name in columns.measures[:MEASURES] or (None,):
        measure = Measure(table, columns, name)
        for group in columns.groups[:GROUPINGS] or columns.others[: bool(name)]:
            if len(distinct(table, group)) < MOST_DISTINCT:
                yield from by_group(measure, group)
        if columns.timeline:
            yield from over_time(measure, columns.timeline)
    yield from _correlations(table, columns.measures[:CORRELATED])


def _slices(table: DataTable, columns: Columns, divider: str, question: str) -> Iterator[DataTable]:
    """A table for each of the things measured that the question is closest to."""
    slices: dict[str, list[Row]] = defaultdict(list)
    for row in table.rows:
        if row[divider] is not None:
            slices[label(row[divider])].append(row)
    scores = dict(zip(slices, bm25(question, slices), strict=True))
    for thing in sorted(slices, key=lambda thing: -scores[thing])[:SLICES]:
        names = {n: f"{n} ({thing})" if n in columns.measures else n for n in table.columns}
        del names[divider]
        yield DataTable.model_construct(
            name=table.name,
            columns=list(names.values()),
            rows=[{new: row[old] for old, new in names.items()} for row in slices[thing]],
            units={names[name]: unit for name, unit in table.units.items() if name in names},
            doubtful=table.doubtful,
        )


def _quoted(rows: list[Row], table: DataTable, columns: Columns, question: str) -> list[str]:
    """Rows as they stand, the closest to the question first."""
    named = [name for name in table.columns if name not in columns.measures][:DESCRIBED]
    measures = [Measure(table, columns, name) for name in columns.measures[:DESCRIBED]]
    texts = []
    for row in rows[:SEARCHED]:
        name = ", ".join(f"{label(n)} {label(row[n])}" for n in named if row[n] is not None)
        values = [
            f"the value under {measure} is {measure.show(value)}"
            for measure in measures
            if isinstance(value := row[measure.column or ""], int | float)
        ]
        texts += [f"For {name or 'one row'}, {'; '.join(values)}."] if values else []
    scores = dict(zip(texts, bm25(question, texts), strict=True))
    best = sorted(scores, key=lambda text: -scores[text])[:QUOTED]
    return [" ".join(best[n : n + ROWS_A_FACT]) for n in range(0, len(best), ROWS_A_FACT)]


def _left_out(table: DataTable, columns: Columns) -> Iterator[str]:
    if table.is_statement:
        yield f"Some rows of {table.name} are computed from others, so its rows are not added up."
    elif table.summaries:
        names = names_of(table.summaries, table, columns)
        yield f"These rows sum up others, and are left out of totals and rankings: {names}."
    if table.doubtful:
        names = names_of(table.doubtful, table, columns)
        yield f"No rows are added up, since these equal the sum of the others: {names}."


def _shape(table: DataTable) -> str:
    names = ", ".join(map(label, table.columns[:NAMED]))
    names += " and others" if table.columns[NAMED:] else ""
    size = len(table.rows)
    gaps = {name: size - len(filled(table, name)) for name in table.columns}
    missing = [
        f"The column {label(name)} is empty in {count} of the {size} rows."
        for name, count in Counter(gaps).most_common(TOLD)
        if count
    ]
    opening = f"The table {table.name} has {size} rows and {len(table.columns)} columns: {names}."
    return " ".join([opening, *(missing or [f"No value is missing in {table.name}."])])


def _spreads(table: DataTable, columns: Columns) -> Iterator[str]:
    for name in columns.measures[:DESCRIBED]:
        values, measure = filled(table, name), Measure(table, columns, name)
        low, mean, median, high, total = (
            measure.show(compute(values))
            for compute in (min, statistics.fmean, statistics.median, max, math.fsum)
        )
        text = f"The column {label(name)} ranges from a minimum of {low} to a maximum of {high}"
        if measure.adds_up(across_time=columns.timeline is not None):
            span = " and all periods" if columns.timeline else ""
            text += f", with a mean of {mean} and a median of {median}"
            text += f". The total {label(name)} of all rows{span} is {total}"
        elif not columns.is_panel and not table.doubtful:
            text += f", with a mean of {mean} and a median of {median} over its rows"
        yield f"{text}."


def _frequent(table: DataTable, name: str) -> str:
    if len(distinct(table, name)) == MOST_DISTINCT:
        return f"The column {label(name)} has at least {MOST_DISTINCT} different values."
    counts = Counter(filled(table, name))
    text = f"The number of different values in the column {label(name)} is {len(counts)}."
    top = [f"{label(value)} ({count} rows)" for value, count in counts.most_common(4) if count > 1]
    return f"{text} The most frequent in {label(name)}: {', '.join(top)}." if top else text


def _correlations(table: DataTable, measures: list[str]) -> Iterator[Fact]:
    found, step = [], math.ceil(len(table.rows) / MOST_POINTS)
    for a, b in combinations(measures, 2):
        x: list[Any] = []
        y: list[Any] = []
        for row in table.rows:
            if row[a] is not None and row[b] is not None:
                x.append(row[a])
                y.append(row[b])
        if len(x) >= FEWEST_PAIRS and min(x) < max(x) and min(y) < max(y):
            r = statistics.correlation(x, y)
            found.append((r, label(a), label(b), len(x), x[::step], y[::step]))
    for r, a, b, size, x, y in sorted(found, key=lambda item: -abs(item[0]))[:MEASURES]:
        strength = "strong" if abs(r) >= STRONG else "moderate" if abs(r) >= MODERATE else "weak"
        text = (
            f"The correlation between {a} and {b} is {strength} and "
            f"{'negative' if r < 0 else 'positive'}, at {r:.2f} over {size} rows."
        )
        title = f"{b} against {a}{f' (one row in {step})' if step > 1 else ''}"
        chart = make_chart("scatter", title, x, y, a, b)
        yield Fact("data_patterns", text, chart if abs(r) >= MODERATE else None)
