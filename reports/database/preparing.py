"""Making the database ready. Every command that needs it calls `prepare`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from agents.errors import ConfigError
from reports.configuration import environment, logs
from reports.database import presence
from reports.models import StoredSetting

SECRET_KEY = "FOOTNOTE_SECRET_KEY"
SCHEMA_LOCK = int.from_bytes(b"footnote")


def prepare() -> None:
    """Migrate if there is anything to migrate. Any number of processes may do so at once."""
    with explained(), schema_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        presence.announce()
        _share_secret_key()
        logs.conceal(dict(StoredSetting.objects.values_list("name", "value")))


def whereabouts() -> str:
    name = connection.settings_dict["NAME"]
    return str(name) if connection.vendor == "sqlite" else f"the PostgreSQL database {name}"


def _share_secret_key() -> None:
    if not environment.value(SECRET_KEY):
        generated = {"value": settings.SECRET_KEY}
        settings.SECRET_KEY = StoredSetting.objects.get_or_create(generated, name=SECRET_KEY)[
            0
        ].value


@contextmanager
def schema_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(f"{connection.settings_dict['NAME']}.lock"):
            yield
        return
    if connection.connection is None:
        # The pool would retry for half a minute, and then hide the cause.
        connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]
    with connection.cursor() as cursor:
        # A session that blocks on the lock holds a snapshot, which some migrations wait for.
        while not cursor.execute("SELECT pg_try_advisory_lock(%s)", [SCHEMA_LOCK]).fetchone()[0]:
            time.sleep(0.1)
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [SCHEMA_LOCK])


@contextmanager
def explained() -> Iterator[None]:
    """Turn the database's failures into a message that says where to look."""
    try:
        with connection.wrap_database_errors:
            yield
    except (DatabaseError, OSError) as error:
        cause = logs.redact(" ".join(str(error).split())).rstrip(".")
        advice = (
            f"Check that {connection.settings_dict['NAME']} is sound and can be written, "
            "or set FOOTNOTE_HOME to another folder."
            if connection.vendor == "sqlite"
            else "Check DATABASE_URL, and that PostgreSQL is running."
        )
        raise ConfigError(f"The database cannot be used: {cause}. {advice}") from error
