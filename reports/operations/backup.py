"""Saving the whole database as it was at one moment, while others go on writing to it."""

import os
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader

from agents.errors import FootnoteError
from reports.database.preparing import explained
from reports.operations import archive

Migrations = Collection[tuple[str, str]]

# Heartbeats say which processes are alive, and none will be when the backup is restored.
LEFT_OUT = {"reports.worker"}


def models_after(migrations: Migrations) -> dict[str, type[models.Model]]:
    """The models as these migrations left them, the tables of many-to-many fields included."""
    loader = MigrationLoader(None)
    squashed = {key for found in loader.disk_migrations.values() for key in found.replaces}
    if unknown := set(migrations) - set(loader.disk_migrations) - squashed:
        raise FootnoteError(
            f"This data comes from a newer Footnote (migration {'.'.join(min(unknown))}). "
            "Upgrade Footnote, then try again."
        )
    state = loader.project_state([key for key in migrations if key in loader.graph.nodes])
    found = state.apps.get_models(include_auto_created=True)
    return {m._meta.label_lower: m for m in found if m._meta.managed and not m._meta.proxy}


def back_up(path: Path) -> Counter[str]:
    """Return the rows saved for each model. The file appears whole, or not at all."""
    try:
        # Only its owner can read what this makes, and a backup holds the service keys.
        handle, partial = tempfile.mkstemp(dir=path.parent, prefix=".footnote-backup-")
        try:
            with os.fdopen(handle, "wb") as file:
                counts = _write(file)
                file.flush()
                os.fsync(handle)
            Path(partial).replace(path)
        finally:
            Path(partial).unlink(missing_ok=True)
    except OSError as error:
        raise FootnoteError(f"{path} could not be written: {error.strerror}.") from None
    return counts


def _write(file: IO[bytes]) -> Counter[str]:
    counts: Counter[str] = Counter()
    with explained(), _snapshot():
        applied = list(MigrationLoader(connection).applied_migrations)
        with archive.writing(file, applied) as writer:
            for label, model in models_after(applied).items():
                if label not in LEFT_OUT:
                    counts[label] = _write_table(writer, model)
    return counts


def _write_table(writer: archive.ArchiveWriter, model: type[models.Model]) -> int:
    fields = model._meta.concrete_fields
    table = archive.TableHeader(
        model=model._meta.label_lower,
        columns=[field.attname for field in fields],
        binary=[n for n, field in enumerate(fields) if isinstance(field, models.BinaryField)],
    )
    rows = model._base_manager.order_by("pk").values_list(*table.columns)
    return writer.table(table, rows.iterator(chunk_size=1 if table.binary else 200))


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            # Django's own transactions take the write lock, which would stall every run.
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                connection.connection.rollback()
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
                yield


def summary(counts: Counter[str]) -> str:
    nouns = ("report", "file", "user")
    parts = [f"{(n := counts[f'reports.{noun}']):,} {noun}{'s' * (n != 1)}" for noun in nouns]
    return f"{parts[0]}, {parts[1]} and {parts[2]}"
