"""One full-text index over the `terms` of chunks and reports, on SQLite and PostgreSQL.

The terms come ready-made from `agents.text.words.terms`, so the database only splits at spaces.
It also keeps the index in step by itself, through cascading deletes and bulk writes alike.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from django.db import connection
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import BooleanField, Model, QuerySet
from django.db.models.expressions import RawSQL

from agents.text.words import fold, terms

M = TypeVar("M", bound=Model)

MAX_QUERY_TERMS = 48

POSTGRESQL = [
    # The planner takes splitting for free and would do it to every row; this states its cost.
    """CREATE FUNCTION fulltext_terms(text) RETURNS text[] LANGUAGE plpgsql IMMUTABLE COST 400
        AS $$ BEGIN RETURN string_to_array($1, ' '); END $$""",
    # Every search reads through the list of new entries, so that is kept short.
    *(
        f"""CREATE INDEX {table}_terms ON {table} USING gin (fulltext_terms(terms))
            WITH (gin_pending_list_limit = 512)"""
        for table in ("reports_chunk", "reports_report")
    ),
]

_ADD_CHUNK = "INSERT INTO fulltext_chunk (rowid, terms) VALUES (new.id, new.terms);"
_DROP_CHUNK = """INSERT INTO fulltext_chunk (fulltext_chunk, rowid, terms)
    VALUES ('delete', old.id, old.terms);"""
_REPORT_ROW = "rowid = (SELECT number FROM fulltext_key WHERE report = old.id)"

SQLITE_TABLES = [
    """CREATE VIRTUAL TABLE fulltext_chunk USING fts5
        (terms, content=reports_chunk, content_rowid=id, tokenize=ascii, detail=none)""",
    "INSERT INTO fulltext_chunk (fulltext_chunk) VALUES ('rebuild')",
    # FTS5 wants integer keys, and a report's own rowid may change in a VACUUM.
    "CREATE TABLE fulltext_key (number INTEGER PRIMARY KEY, report TEXT NOT NULL UNIQUE)",
    "INSERT INTO fulltext_key (report) SELECT id FROM reports_report",
    "CREATE VIRTUAL TABLE fulltext_report USING fts5 (terms, tokenize=ascii, detail=none)",
    """INSERT INTO fulltext_report (rowid, terms)
        SELECT number, terms FROM fulltext_key JOIN reports_report ON id = report""",
]
SQLITE_TRIGGERS = {
    "fulltext_chunk_insert": f"AFTER INSERT ON reports_chunk BEGIN {_ADD_CHUNK} END",
    "fulltext_chunk_delete": f"AFTER DELETE ON reports_chunk BEGIN {_DROP_CHUNK} END",
    "fulltext_chunk_update": f"""AFTER UPDATE OF terms ON reports_chunk
        BEGIN {_DROP_CHUNK} {_ADD_CHUNK} END""",
    "fulltext_report_insert": """AFTER INSERT ON reports_report BEGIN
        INSERT INTO fulltext_key (report) VALUES (new.id);
        INSERT INTO fulltext_report (rowid, terms) VALUES (last_insert_rowid(), new.terms); END""",
    "fulltext_report_delete": f"""AFTER DELETE ON reports_report BEGIN
        DELETE FROM fulltext_report WHERE {_REPORT_ROW};
        DELETE FROM fulltext_key WHERE report = old.id; END""",
    "fulltext_report_update": f"""AFTER UPDATE OF terms ON reports_report
        WHEN old.terms != new.terms
        BEGIN UPDATE fulltext_report SET terms = new.terms WHERE {_REPORT_ROW}; END""",
}


def install(apps: Any, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Build the index afresh, as a migration's `RunPython`.

    SQLite loses a table's triggers when Django rebuilds it, so a migration that alters Report
    or Chunk must end by running this again.
    """
    uninstall(apps, schema_editor)
    triggers = [f"CREATE TRIGGER {name} {body}" for name, body in SQLITE_TRIGGERS.items()]
    on_sqlite = schema_editor.connection.vendor == "sqlite"
    for statement in SQLITE_TABLES + triggers if on_sqlite else POSTGRESQL:
        schema_editor.execute(statement)


def uninstall(apps: Any, schema_editor: BaseDatabaseSchemaEditor) -> None:
    if schema_editor.connection.vendor == "sqlite":
        objects = [("TRIGGER", name) for name in SQLITE_TRIGGERS]
        objects += [("TABLE", f"fulltext_{name}") for name in ("chunk", "key", "report")]
    else:
        objects = [("INDEX", f"reports_{name}_terms") for name in ("chunk", "report")]
        objects += [("FUNCTION", "fulltext_terms")]
    for kind, name in objects:
        schema_editor.execute(f"DROP {kind} IF EXISTS {name}")


def query_terms(text: str) -> list[str]:
    return list(dict.fromkeys(terms(text)))[:MAX_QUERY_TERMS]


def report_terms(title: str, question: str, draft: Mapping[str, Any]) -> str:
    """What the library finds a report by. `draft` is a revision's stored content."""
    text = " ".join([title, question, draft.get("title", ""), *_texts(draft.get("blocks"))])
    return " ".join(dict.fromkeys(terms(text) + _acronyms(text)))


def _texts(part: Any) -> Iterator[str]:
    if isinstance(part, list):
        for item in part:
            yield from _texts(item)
    elif isinstance(part, dict):
        yield from (part[name] for name in ("text", "title") if name in part)
        for name in ("sentences", "items", "rows", "chart"):
            yield from _texts(part.get(name))


def _acronyms(text: str) -> list[str]:
    """Those that `terms` takes for common words and leaves out, such as WHO, US and IT."""
    words = re.findall(r"\b[^\W\d_]{2,6}\b", text)
    return [fold(word) for word in words if word.isupper() and not terms(word)]


def matching(reports: QuerySet[M], text: str) -> QuerySet[M]:
    """The reports that hold every term of `text`. Blank text leaves them all."""
    # Capitals mark an acronym only among lower case. A common word alone can be nothing else.
    wanted = query_terms(text)
    if not wanted:
        wanted = _acronyms(text.upper())
    elif not text.isupper():
        wanted += _acronyms(text)
    wanted = wanted[:MAX_QUERY_TERMS]
    if not wanted:
        return reports.none() if text.strip() else reports
    if connection.vendor == "sqlite":
        ids = """SELECT report FROM fulltext_key
            WHERE number IN (SELECT rowid FROM fulltext_report(%s))"""
        return reports.filter(pk__in=RawSQL(ids, [_all_of(wanted)]))
    holds_all = "fulltext_terms(reports_report.terms) @> %s::text[]"
    return reports.filter(RawSQL(holds_all, [wanted], output_field=BooleanField()))


def chunks_holding(term: str, any_of: Sequence[str]) -> list[int]:
    """The ids of the chunks that hold `term` and at least one of `any_of`."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            query = f"{_quoted(term)} AND ({' OR '.join(map(_quoted, any_of))})"
            cursor.execute("SELECT rowid FROM fulltext_chunk(%s)", [query])
        else:
            cursor.execute(
                """SELECT id FROM reports_chunk WHERE fulltext_terms(terms) @> %s::text[]
                    AND fulltext_terms(terms) && %s::text[]""",
                [[term], list(any_of)],
            )
        return [row[0] for row in cursor.fetchall()]


def _all_of(wanted: Sequence[str]) -> str:
    return " AND ".join(map(_quoted, wanted))


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'
