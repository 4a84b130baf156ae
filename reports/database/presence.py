"""Whether another Footnote process is using the database.

Open connections give the answer, and unlike a heartbeat they end the moment a process dies.
"""

import atexit
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

from django.db import connection


def announce() -> None:
    """Stay connected for the life of the process. On PostgreSQL, the pool does so already."""
    if connection.vendor == "sqlite":
        _stay_connected(str(connection.settings_dict["NAME"]))


@cache
def _stay_connected(path: str) -> None:
    # It also spares each request the checkpoint that SQLite runs when its last connection closes.
    idle = sqlite3.connect(path, timeout=30, check_same_thread=False)
    idle.execute("PRAGMA schema_version").fetchall()
    atexit.register(idle.close)


def others_present() -> bool:
    if connection.vendor == "sqlite":
        connection.close()
        return _is_open_elsewhere(Path(connection.settings_dict["NAME"]))
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
                AND starts_with(application_name, 'footnote-')
                AND application_name != current_setting('application_name')"""
        )
        return cursor.fetchone() is not None


def _is_open_elsewhere(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=1)) as probe:
            probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK;")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname.startswith("SQLITE_BUSY")
    return False
