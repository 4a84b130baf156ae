"""Tables with typed values, for analysis."""

import asyncio

from pydantic import BaseModel

from agents.config import Config
from agents.errors import UnreadableFile
from agents.reading.read import submit

Row = dict[str, str | int | float | bool | None]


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


async def read_tables(data: bytes, name: str, config: Config) -> list[DataTable]:
    """Raises UnreadableFile if there is no table, or a value could be read in two ways."""
    if tables := await find_tables(data, name, config):
        return tables
    raise UnreadableFile(
        f"{name} holds no table. Use a CSV or XLSX file with column names and rows below them."
    )


async def find_tables(data: bytes, name: str, config: Config) -> list[DataTable]:
    """`read_tables` for a file that may just as well be prose, which gives no tables."""
    reply = await asyncio.wrap_future(submit("tables", data, name, config))
    for table in reply["tables"]:
        shared: dict[str, str] = {}
        for rows in (table["rows"], table["summaries"], table["doubtful"]):
            # In place, and with one copy of each label, since a table may be large.
            for position, row in enumerate(rows):
                cells = (shared.setdefault(c, c) if isinstance(c, str) else c for c in row)
                rows[position] = dict(zip(table["columns"], cells, strict=True))
    return [DataTable.model_construct(**table) for table in reply["tables"]]
