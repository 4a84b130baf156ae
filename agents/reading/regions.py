"""Layouts that hide in a grid: tables side by side, and labels that stand for many rows."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from agents.reading.grids import Cell, Row
from agents.reading.summaries import SUMMARY
from agents.reading.values import is_value, number_readings

SECTION = "Section"
SAMPLED = 200


def is_year(cell: Cell) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", str(cell)))


def side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    """Split at each empty column that has a table with labels of its own to its right."""
    used = sorted({n for row in rows for n, cell in enumerate(row.cells) if cell != ""})
    runs = [[n for _, n in run] for _, run in groupby(enumerate(used), lambda p: p[1] - p[0])]
    start = used[0] if used else 0
    for run in runs[1:]:
        left, right = _slice(rows, start, run[0] - 1), _slice(rows, run[0], run[-1] + 1)
        if _are_apart(left, right):
            yield left
            start = run[0]
    yield _slice(rows, start, None) if start else rows


def _slice(rows: list[Row], start: int, end: int | None) -> list[Row]:
    return [part for row in rows if (part := Row(row.line, row.cells[start:end])).filled]


def _are_apart(left: list[Row], right: list[Row]) -> bool:
    left, right = ([row for row in rows[:SAMPLED] if row.filled > 1] for rows in (left, right))
    if len(left) < 2 or len(right) < 2:
        return False
    labels = [row.cells[0] for row in right[1:]]
    are_words = all(type(c) is str and c and not number_readings(c)[0] for c in labels)
    have_values = all(any(map(is_value, rows[-1].cells)) for rows in (left, right))
    differ = (left[0].line, left[-1].line) != (right[0].line, right[-1].line)
    return (are_words or all(map(is_year, labels))) and (have_values or differ)


def with_sections(header: list[str], body: list[Row]) -> tuple[list[str], list[Row]]:
    """Where lone labels head groups of rows, give each row its group in a column of its own."""
    if len(header) < 2 or not _has_sections(body):
        return header, _filled_down(body)
    path: list[str] = []
    rows: list[Row] = []
    for are_headings, group in groupby(body, _is_lone):
        run = list(group)
        if are_headings:
            path = [*path[: -len(run)], *(str(row.cells[0]).rstrip(":") for row in run)]
            continue
        inner = path
        for above, row in zip([run[0], *run], run, strict=False):
            # A section ends with its total or at a blank line.
            is_total = SUMMARY.search(str(row.cells[0]))
            if row is not above and not is_total:
                has_ended = row.line > above.line + 1 or SUMMARY.search(str(above.cells[0]))
                inner = inner[:-1] if has_ended else inner
            rows.append(Row(row.line, [" > ".join(inner), *row.cells]))
    return [SECTION, *header], rows


def _is_lone(row: Row) -> bool:
    return row.filled == 1 and row.cells[0] != "" and not is_value(row.cells[0])


def _has_sections(body: list[Row]) -> bool:
    """A lone label may just as well be a row whose values are missing."""
    runs = [(lone, list(run)) for lone, run in groupby(body, _is_lone)]
    headings = [str(row.cells[0]) for lone, run in runs if lone for row in run]
    groups = [[str(row.cells[0]) for row in run] for lone, run in runs if not lone]
    if not headings or runs[-1][0]:
        return False
    labels = [label for group in groups for label in group]
    if all(text.endswith(":") for text in headings):
        return True
    if not runs[0][0] or set(headings) & set(labels):
        return False
    if all(map(str.isupper, headings)) and not any(map(str.isupper, labels)):
        return True
    recur = max(Counter(label for group in groups for label in set(group)).values()) > 1
    are_wide = min(row.filled for lone, run in runs if not lone for row in run) > 2
    is_totalled = any(SUMMARY.search(group[-1]) for group in groups[:-1])
    are_full = len(groups) > 1 and min(map(len, groups)) > 1
    return recur or is_totalled or (are_full and are_wide)


def _filled_down(body: list[Row]) -> list[Row]:
    """A pivot table names a group on its first row only, beside labels that recur in each."""
    if not body or body[0].cells[0] == "" or any(len(row.cells) < 3 for row in body):
        return body
    named = [row.cells[0] for row in body if row.cells[0] != ""]
    if not 1 < len(named) == len(set(named)) <= len(body) * 2 / 3:
        return body
    rows, group = [], body[0].cells[0]
    for row in body:
        group = row.cells[0] if row.cells[0] != "" else group
        rows.append(Row(row.line, [group, *row.cells[1:]]))
    inner = [row.cells[1] for row in rows]
    are_labels = all(is_year(cell) or not is_value(cell) for cell in inner)
    pairs = {tuple(row.cells[:2]) for row in rows}
    is_pivot = are_labels and len(set(inner)) <= len(rows) * 2 / 3 and len(pairs) == len(rows)
    return rows if is_pivot else body
