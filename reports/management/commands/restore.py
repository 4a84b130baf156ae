from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from reports.database.preparing import whereabouts
from reports.operations.backup import summary
from reports.operations.restore import restore


class Command(BaseCommand):
    help = "Bring everything back from a backup. Stop Footnote first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="replace the data that is there, after saving a safety copy of it",
        )

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        restored = restore(file, replace=replace)
        self.stdout.write(f"Restored {summary(restored.counts)} to {whereabouts()}")
        if restored.safety_copy:
            self.stdout.write(f"What was there before is in {restored.safety_copy}")
        self.stdout.write("Unfinished runs carry on after `footnote start`.")
