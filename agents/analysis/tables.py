"""A run's tables, and their profile as evidence."""

import asyncio
from typing import Any, get_args
from weakref import WeakKeyDictionary

from agents.analysis.columns import sort_columns
from agents.analysis.comparing import Use
from agents.analysis.profile import names_of, profile
from agents.errors import NoEvidence
from agents.evidence.records import Hit
from agents.evidence.store import bm25
from agents.journal.steps import Step, fingerprint
from agents.reading.tables import DataTable
from agents.research.ranking import in_turns
from agents.run import Run, current_run

MOST_TABLES = 8

_loaded: WeakKeyDictionary[Run, list[DataTable]] = WeakKeyDictionary()


async def load_tables() -> list[DataTable]:
    """The report's tables, the closest to the question first. An ambiguous one raises."""
    return [table.unpacked() for table in await packed_tables(current_run())]


async def packed_tables(run: Run) -> list[DataTable]:
    """The same, for code that only reads their rows."""
    if run not in _loaded:
        tables: dict[str, DataTable] = {}
        for table in await run.ledger.tables():
            # Two collections may each hold a file of one name.
            name = f"{table.name} ({len(tables) + 1})" if table.name in tables else table.name
            if table.rows:
                tables[name] = table.model_copy(update={"name": name})
        about = (" ".join([name, *table.columns]) for name, table in tables.items())
        scores = dict(zip(tables, bm25(run.question, about), strict=True))
        _loaded[run] = sorted(tables.values(), key=lambda table: -scores[table.name])
    return _loaded[run]


async def profile_tables(agent: str) -> dict[str, list[int]]:
    """Store each table's facts as evidence. Returns passage numbers by the section they serve."""
    run = current_run()
    tables = await packed_tables(run)
    if not tables:
        raise NoEvidence(
            "The report's files hold no table. Attach a CSV or XLSX file with column names "
            "and rows below them."
        )
    if left_out := [table.name for table in tables[MOST_TABLES:]]:
        run.note("not_found", topic=", ".join(left_out))
        run.emit("skipped", f"Only the first {MOST_TABLES} tables are profiled.", agent)
    for table in tables[:MOST_TABLES]:
        if table.summaries and not table.is_statement:
            columns = await asyncio.to_thread(sort_columns, table, "")
            names = names_of(table.summaries, table, columns)
            run.note("rows_left_out", table=table.name, rows=names)
    profiles = [await _profile(run, table, agent) for table in tables[:MOST_TABLES]]
    return {use: in_turns(uses[use] for uses in profiles) for use in get_args(Use)}


async def _profile(run: Run, table: DataTable, agent: str) -> dict[str, Any]:
    async def act(_: Step) -> dict[str, Any]:
        uses: dict[str, list[int]] = {use: [] for use in get_args(Use)}
        url = f"profile:{fingerprint(table.name)}/{table.name}"
        for fact in await asyncio.to_thread(profile, table, run.question):
            hit = Hit(url=url, title=f"Profile of {table.name}", text=fact.text)
            uses[fact.use] += [p.number for p in run.research.pages.keep(hit, agent, fact.chart)]
        size = f"{len(table.rows)} rows, {len(table.columns)} columns"
        run.emit("tool", f"Profiled {table.name}: {size}.", agent)
        return uses | {"passages": in_turns(uses.values())}

    return await run.journal.once(Step("tool", "profile_table", agent, {"table": table.name}), act)
