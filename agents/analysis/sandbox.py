"""Running a model's Python in a process that reaches no file, socket or environment."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from agents.analysis.figures import make_chart
from agents.errors import FootnoteError
from agents.evidence.records import Chart

if TYPE_CHECKING:
    from pydantic_monty import AsyncMonty

SECONDS, MEMORY = 10.0, 512 * 2**20
MOST_OUTPUT, MOST_TRACEBACK, MOST_CHARTS = 3000, 700, 4
ROWS_AT_A_TIME = 2000
AS_ROWS = """[
    dict(zip(_columns, [_shared.setdefault(c, c) if isinstance(c, str) else c for c in cells]))
    for cells in _piece
]"""

# In `Data`, the summary rows of a table go under its name with this in front.
SUMMARIES = "\0"

Row = dict[str, Any]
Data = Mapping[str, Sequence[Row]]


@dataclass
class Execution:
    """What a program printed and drew, and its traceback if it failed."""

    output: str = ""
    charts: list[Chart] = field(default_factory=list)
    error: str = ""
    was_cut: bool = False

    def write(self, stream: str, text: str) -> None:
        room = MOST_OUTPUT - len(self.output)
        self.output += text[:room]
        self.was_cut |= len(text) > room

    def draw(self, *arguments: Any, **named: Any) -> None:
        if len(self.charts) == MOST_CHARTS:
            raise ValueError(f"chart: draw at most {MOST_CHARTS} charts")
        self.charts.append(make_chart(*arguments, **named))

    @property
    def lines(self) -> list[str]:
        """Whole lines only: one that was cut might end in half a number."""
        lines = self.output.split("\n")[: -1 if self.was_cut else None]
        return [line.strip() for line in lines if line.strip()]


class Sandbox:
    """The clock stands still and random numbers repeat, so output depends on the data alone."""

    def __init__(self, pool: "AsyncMonty") -> None:
        self._pool, self._now = pool, datetime.now(UTC)

    async def run(self, code: str, data: Data) -> Execution:
        from pydantic_monty import MontyError, MontyRuntimeError, MontySyntaxError

        execution = Execution()
        session = self._pool.checkout(
            limits={"max_feed_duration_secs": SECONDS, "max_memory": MEMORY},
            os_policy={"datetime": self._now, "sleep": "zero", "random_start": {"seed": 0}},
        )
        try:
            async with session:
                await session.feed_run("tables, summaries = {}, {}")
                for name, rows in data.items():
                    await _load(session, name, rows)
                await session.feed_run("rows = list(tables.values())[0]")
                value = await session.feed_run(
                    code,
                    external_lookup={"chart": execution.draw},
                    print_callback=execution.write,
                )
            if value is not None:
                execution.write("stdout", f"{value}\n")
        except (MontyRuntimeError, MontySyntaxError) as error:
            execution.error = _shortened(error.display())
        except MontyError as error:
            execution.error = _shortened(f"The sandbox stopped: {error}")
        return execution


@asynccontextmanager
async def sandbox() -> AsyncIterator[Sandbox]:
    """Leaving the block, by cancellation too, ends the process."""
    from pydantic_monty import AsyncMonty

    try:
        async with AsyncMonty(max_processes=1, request_timeout=SECONDS + 20) as pool:
            yield Sandbox(pool)
    except FileNotFoundError as error:
        raise FootnoteError(f"The sandbox could not start: {error}") from None


async def _load(session: Any, name: str, rows: Sequence[Row]) -> None:
    """A piece at a time, and as bare values: sent whole, a table takes many times its size."""
    place = f"{'summaries' if name.startswith(SUMMARIES) else 'tables'}[_name]"
    columns = list(rows[0]) if rows else []
    named = {"_name": name.removeprefix(SUMMARIES), "_columns": columns}
    await session.feed_run(f"{place} = []\n_shared = {{}}", inputs=named)
    for start in range(0, len(rows), ROWS_AT_A_TIME):
        piece = [[row[c] for c in columns] for row in rows[start : start + ROWS_AT_A_TIME]]
        await session.feed_run(f"{place}.extend({AS_ROWS})", inputs={"_piece": piece})
    await session.feed_run("_shared = _piece = None")


def _shortened(traceback: str) -> str:
    half = MOST_TRACEBACK // 2
    if len(traceback) <= MOST_TRACEBACK:
        return traceback
    return f"{traceback[:half]}\n…\n{traceback[-half:]}"
