from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from agents.errors import FootnoteError
from reports.database.preparing import explained, prepare, schema_lock
from reports.operations import archive
from reports.operations.backup import back_up, summary


class Command(BaseCommand):
    help = "Save everything to one file. Runs may go on meanwhile."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **options: Any) -> None:
        _refuse_other_files(file)
        with explained(), schema_lock():
            is_new = not MigrationRecorder(connection).has_table()
        # Data that is there is saved unmigrated: this may be the backup before an upgrade.
        if is_new:
            prepare()
        counts = back_up(file)
        self.stdout.write(f"Saved {summary(counts)} to {file}")
        self.stdout.write("It holds your documents and saved keys, so keep it safe.")


def _refuse_other_files(file: Path) -> None:
    if not file.exists() or (file.is_file() and not file.stat().st_size):
        return
    refusal = FootnoteError(f"{file} exists and is not a backup. Give the name of a new file.")
    if not file.is_file():
        raise refusal
    try:
        with archive.reading(file):
            pass
    except archive.BadBackup:
        raise refusal from None
