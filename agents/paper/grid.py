"""A table as it is printed: each cell a sentence, and the citations in a place of their own."""

import re
from dataclasses import dataclass

from agents.paper.draft import Row, Sentence, Table

_SIGNS = r"[-−–+±~≈<>≤≥($€£¥₽₹ ]*"
_NUMBER = re.compile(
    rf"(?:US|USD|EUR|GBP|CHF)?{_SIGNS}\d[\d.,'’\s]*(?:e[-+]\d+)?\)?"
    r" ?(?:[%×$€£₽]|[^\W\d]{1,8}\.?)?\)?"
)
_NO_VALUE = re.compile(r"[-–—]?|n[/.]?[am]\.?", re.IGNORECASE)


@dataclass(frozen=True)
class PrintedTable:
    """`numeric` says which columns align right. `source` goes under the table, if it is set."""

    header: list[Sentence]
    rows: list[list[Sentence]]
    numeric: list[bool]
    source: Sentence | None = None

    @property
    def has_header(self) -> bool:
        return any(cell.text for cell in self.header)


def grid_of(table: Table) -> PrintedTable:
    """The table's own cells. One that is doubted by itself carries the row's verdict."""
    header = [
        Sentence(text=name, styles=table.header_styles.get(place, []))
        for place, name in enumerate(table.header)
    ]
    columns = [[row.cells[place] for row in table.rows] for place in range(len(header))]
    return PrintedTable(header, [*map(_cells, table.rows)], [*map(_is_numeric, columns)])


def evidence_of(row: Row) -> Sentence:
    """A row's citations, and the marks that are about all of it."""
    return Sentence(
        text="",
        passages=row.passages,
        verdict=None if _doubted(row) else row.verdict,
        outcome=row.outcome,
        by_person=row.by_person,
        verified_by=row.verified_by,
    )


def _cells(row: Row) -> list[Sentence]:
    return [
        Sentence(
            text=text,
            styles=row.cell_styles.get(place, []),
            verdict=row.verdict if place in _doubted(row) else None,
            outcome=row.outcome,
        )
        for place, text in enumerate(row.cells)
    ]


def _doubted(row: Row) -> set[int]:
    return set(row.doubted) & set(range(len(row.cells))) if row.doubtful else set()


def _is_numeric(column: list[str]) -> bool:
    values = [cell for cell in column if not _NO_VALUE.fullmatch(cell)]
    return bool(values) and all(len(cell) < 40 and _NUMBER.fullmatch(cell) for cell in values)
