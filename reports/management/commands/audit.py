from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from agents.errors import FootnoteError
from reports.management.running import RunningCommand


class Command(RunningCommand):
    help = "Check a document against what it cites. Progress goes to stderr, the audit to stdout."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", metavar="FILE", type=Path, help="the document, in any format that is read")
        add(
            "--source",
            metavar="S",
            action="append",
            default=[],
            help="search it for claims that cite nothing; default: none",
        )
        add("--no-links", action="store_true", help="do not read the pages that it cites")
        super().add_arguments(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        from agents.reading.read import load_file
        from reports.configuration.current import current_config
        from reports.workflow.audits import AuditOrder, file_audit

        owner = self.prepare(options)
        content, out = load_file(file, current_config()), options["out"]
        if out and out.exists() and out.samefile(file):
            raise FootnoteError(f"--out would overwrite {file}. Give the audit another name.")
        order = AuditOrder(
            name=file.name,
            sources=options["source"],
            collections=self.collections(owner, options),
            follow_links=not options["no_links"],
            gates=[],
        )
        self.carry_out(partial(file_audit, owner, order, content), options)
