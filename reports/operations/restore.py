"""Bringing a backup back. Until it has loaded whole, the present data stays as it is."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management.color import no_style
from django.db import DatabaseError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from agents.errors import FootnoteError
from reports.database.preparing import explained, prepare, schema_lock, whereabouts
from reports.database.presence import others_present
from reports.operations import archive
from reports.operations.backup import Migrations, back_up, models_after

BATCH_ROWS = 200


@dataclass
class Restored:
    counts: Counter[str]
    safety_copy: Path | None


def restore(path: Path, *, replace: bool) -> Restored:
    with archive.reading(path) as reader:
        models_after(reader.migrations)
        counts = Counter(table.model for table, _ in reader.rows())
    # Holding the lock makes a server that starts meanwhile wait.
    with explained(), schema_lock():
        if others_present():
            raise FootnoteError(
                "Footnote is running on this database. Stop every `footnote start`, `worker` "
                "and `research` that uses it, then restore."
            )
        safety_copy = None
        if _holds_data():
            if not replace:
                raise FootnoteError(
                    f"There is data in {whereabouts()} already. Add --replace to replace it; "
                    "a safety copy is made first."
                )
            safety_copy = _save_present_data()
        staged = _fresh_file if connection.vendor == "sqlite" else _fresh_tables
        with staged(), archive.reading(path) as reader:
            _migrate_to(reader.migrations)
            _load(reader)
    prepare()
    return Restored(counts, safety_copy)


def _holds_data() -> bool:
    """Whether people have put anything here. A first start alone leaves nothing to lose."""
    own_work: dict[str, dict[str, Any]] = {
        "reports.user": {},
        "reports.report": {},
        "reports.collection": {"is_sample": False},
    }
    try:
        present = models_after(list(MigrationLoader(connection).applied_migrations))
        return any(
            present[label]._base_manager.filter(**only).exists()
            for label, only in own_work.items()
            if label in present
        )
    except (DatabaseError, FootnoteError):
        return True


def _save_present_data() -> Path:
    stem = f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}"
    try:
        back_up(copy := settings.HOME / f"{stem}.backup")
    except FootnoteError:
        if connection.vendor != "sqlite":
            raise
        # A damaged database is the usual reason to restore. Its files are kept as they are.
        connection.close()
        copy = settings.HOME / f"{stem}.sqlite3"
        for suffix in ("", "-wal"):
            if (file := Path(f"{connection.settings_dict['NAME']}{suffix}")).exists():
                shutil.copy(file, f"{copy}{suffix}")
    return copy


@contextmanager
def _fresh_file() -> Iterator[None]:
    """Work in a new SQLite file, which takes the old one's place only if all goes well."""
    live = Path(connection.settings_dict["NAME"])
    with TemporaryDirectory(dir=live.parent, prefix=".restore-") as folder:
        staged = Path(folder) / live.name
        connection.close()
        connection.settings_dict["NAME"] = staged
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = live
        for suffix in ("-wal", "-shm"):
            Path(f"{live}{suffix}").unlink(missing_ok=True)
        staged.replace(live)


@contextmanager
def _fresh_tables() -> Iterator[None]:
    """Work in one PostgreSQL transaction, which starts by dropping Footnote's tables."""
    present = models_after(list(MigrationLoader(connection).applied_migrations))
    tables = ["django_migrations", *(model._meta.db_table for model in present.values())]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        names = ", ".join(map(connection.ops.quote_name, tables))
        cursor.execute(f"DROP TABLE IF EXISTS {names} CASCADE")
        yield


def _migrate_to(migrations: Migrations) -> None:
    """Build the tables as they were. `prepare` then migrates the data like any other."""
    executor = MigrationExecutor(connection)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [step for step in whole if (step[0].app_label, step[0].name) in migrations]
    executor.migrate([], plan)


@transaction.atomic
def _load(reader: archive.ArchiveReader) -> None:
    known = models_after(reader.migrations)
    tables = [model._meta.db_table for model in known.values()]
    # Rows that a migration made are in the backup too.
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    if connection.vendor == "postgresql":
        # Tables come in any order, and migrating made some foreign keys immediate.
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
    for table, group in groupby(reader.rows(), key=lambda pair: pair[0]):
        _load_table(known[table.model], table, (row for _, row in group))
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(known.values())):
            cursor.execute(statement)


def _load_table(
    model: type[models.Model], table: archive.TableHeader, rows: Iterable[list[Any]]
) -> None:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    for field in fields.values():
        if isinstance(field, models.DateField):
            field.auto_now = field.auto_now_add = False
    batch = []
    for row in rows:
        pairs = zip(table.columns, row, strict=True)
        batch.append(model(**{name: _revive(fields[name], value) for name, value in pairs}))
        if table.binary or len(batch) == BATCH_ROWS:
            model._base_manager.bulk_create(batch)
            batch.clear()
    model._base_manager.bulk_create(batch)


def _revive(field: "models.Field[Any, Any]", value: Any) -> Any:
    if value is not None:
        return field.to_python(value)
    is_json_null = isinstance(field, models.JSONField) and not field.null
    return models.Value(None, models.JSONField()) if is_json_null else None
