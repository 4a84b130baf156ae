"""Tables with typed values, for analysis."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from pydantic import BaseModel

from agents.config import Config
from agents.errors import UnreadableFile
from agents.reading.read import submit

Row = dict[str, str | int | float | bool | None]


class Rows(Sequence[Row]):
    """Rows that are kept by column, in a tenth of the memory, and made when they are read."""

    def __init__(self, columns: dict[str, list[Any]]) -> None:
        self.columns = columns

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __iter__(self) -> Iterator[Row]:
        names = list(self.columns)
        return map(dict, map(partial(zip, names), zip(*self.columns.values(), strict=True)))

    def __getitem__(self, place: Any) -> Any:
        cells = {name: values[place] for name, values in self.columns.items()}
        return list(Rows(cells)) if isinstance(place, slice) else cells


class DataTable(BaseModel):
    """One table of a CSV file or a workbook.

    Dates are ISO strings, "12%" is the number 12, and an empty cell is None. `units` has the
    percent or currency sign that was taken off a column's values.

    `summaries` are the rows that sum up others, and `additive` the columns that they add up.
    They are not among the `rows`, except in a statement, such as a profit and loss account,
    whose rows must never be added. `doubtful` rows are among them, but may be totals too.
    """

    name: str
    columns: list[str]
    rows: list[Row]
    units: dict[str, str] = {}
    summaries: list[Row] = []
    doubtful: list[Row] = []
    additive: list[str] = []
    is_statement: bool = False

    def unpacked(self) -> "DataTable":
        """A copy whose rows are a real list, for code that may change or serialise them."""
        return self.model_copy(update={"rows": list(self.rows)})


async def read_tables(data: bytes, name: str, config: Config) -> list[DataTable]:
    """Raises UnreadableFile if there is no table, or a value could be read in two ways."""
    if tables := await find_tables(data, name, config):
        return [table.unpacked() for table in tables]
    raise UnreadableFile(
        f"{name} holds no table. Use a CSV or XLSX file with column names and rows below them."
    )


async def find_tables(data: bytes, name: str, config: Config) -> list[DataTable]:
    """`read_tables` with packed `Rows`, for a file that may be prose and then gives none."""
    reply = await asyncio.wrap_future(submit("tables", data, name, config))
    return list(map(table_from, reply["tables"]))


def table_from(sent: dict[str, Any]) -> DataTable:
    """A table as a reading process sends it."""
    names = sent["columns"]
    columns = {}
    for name, own in zip(names, sent.pop("values"), strict=True):
        columns[name] = cells = own["cells"]
        if "labels" in own:
            cells[:] = map(own["labels"].__getitem__, cells)
    for key in ("summaries", "doubtful"):
        sent[key] = [dict(zip(names, row, strict=True)) for row in sent[key]]
    return DataTable.model_construct(**sent | {"rows": Rows(columns)})
