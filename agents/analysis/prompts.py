"""What the agent that writes programs is told."""

from collections.abc import Sequence

from agents.analysis.columns import MOST_DISTINCT, Columns, Kind, distinct, sort_columns
from agents.analysis.profile import names_of
from agents.reading.tables import DataTable

INSTRUCTIONS = """You analyse tables by calling run_python with a short program.
Plain Python only, with math and statistics: no pandas, numpy, files or yield.
`rows` is the first table, already loaded: a list of dicts. `tables[name]` is any table.
Empty cells are None. Dates are ISO strings. Each call starts afresh.
Before you add or average a column, decide whether the result means anything. Never add rates, \
prices, ages or ids, a level such as a population over several periods, or a total to its parts.
Print each result as a whole sentence that names its period and unit. Never type a result: \
compute it.
chart(kind, title, x, y) draws two lists; kind is 'bar', 'line' or 'scatter'.
After an error, mend the code. When the output answers the request, stop."""
ADDING = """Example:
totals = {{}}
for r in rows:
    if r[{measure!r}] is not None:
        totals[r[{group!r}]] = totals.get(r[{group!r}], 0) + r[{measure!r}]
for key, total in totals.items():
    print('The total', {measure!r}, 'for', key, 'is', round(total, 2))
chart('bar', {title!r}, list(totals), list(totals.values()))"""
LISTING = """Example:
for r in rows[:12]:
    print('The', {measure!r}, 'for', {names}, 'is', r[{measure!r}])"""
KINDS: dict[Kind, str] = {
    "amount": "an amount",
    "level": "a level, not to be added across periods",
    "rate": "a rate, not to be added",
    "number": "a number: judge whether it can be added",
    "period": "a period",
    "id": "an id",
    "label": "a label",
}
TABLES_SHOWN, COLUMNS_SHOWN, EXAMPLES_SHOWN = 4, 25, 4


def describe(tables: Sequence[DataTable], question: str) -> str:
    """Each table's profile, and a program that would be sound for the first."""
    shown = [(table, sort_columns(table, question)) for table in tables[:TABLES_SHOWN]]
    return "\n".join([*(_table(*pair) for pair in shown), _example(*shown[0])]).strip()


def _table(table: DataTable, columns: Columns) -> str:
    lines = [f"tables[{table.name!r}] has {len(table.rows)} rows. Its columns:"]
    for name in [name for name in table.columns if name in columns.kinds][:COLUMNS_SHOWN]:
        values = distinct(table, name)
        some = [v[:30] if isinstance(v, str) else v for v in values[:EXAMPLES_SHOWN]]
        unit = f", in {table.units[name]}" if name in table.units else ""
        kind = KINDS[columns.kinds[name]]
        count = len(values) if len(values) < MOST_DISTINCT else "very many"
        lines.append(f"- {name!r} seems {kind}{unit}; {count} values, like {some}")
    if table.is_statement:
        lines.append("Some rows are sums or differences of others. Look rows up; never add them.")
    elif table.summaries:
        names = names_of(table.summaries, table, columns)
        lines.append(f"Its summary rows are apart, in summaries[{table.name!r}]: {names}.")
    if table.doubtful:
        names = names_of(table.doubtful, table, columns)
        lines.append(f"These rows equal the sum of the others, and may be totals: {names}.")
    if columns.divider:
        lines.append(f"Rows with a different {columns.divider!r} measure different things.")
    return "\n".join(lines)


def _example(table: DataTable, columns: Columns) -> str:
    if not columns.measures or not (groups := columns.groups or columns.times or columns.others):
        return ""
    measure, is_mixed = columns.measures[0], table.is_statement or table.doubtful or columns.divider
    if columns.kinds[measure] == "amount" and not is_mixed:
        return ADDING.format(measure=measure, group=groups[0], title=f"{measure} by {groups[0]}")
    names = ", ".join(f"r[{name!r}]" for name in [*columns.labels[:2], *columns.times[:2]])
    return LISTING.format(measure=measure, names=names)
