"""What the commands share that carry out one report in their own process."""

import asyncio
import json
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management.base import BaseCommand

from agents.errors import FootnoteError
from reports.database.preparing import prepare
from reports.models import Report, Status, User

QUIET_EVENTS = ("node", "failed")


class RunningCommand(BaseCommand):
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "--docs", metavar="PATH", action="append", default=[], help="a file or folder to search"
        )
        add("--user", metavar="U", help="the owner; default: the first administrator")
        add("--out", metavar="FILE", type=Path, help="save the report, in the suffix's format")
        add("--json", action="store_true", help="print the API's report object")

    def prepare(self, options: dict[str, Any]) -> User | None:
        """Open the database, check the shared options, and return the owner."""
        prepare()
        owner, self._format = _owner(options["user"]), _format_of(options["out"])
        return owner

    def collections(self, owner: User | None, options: dict[str, Any]) -> list[UUID]:
        from reports.collections.files import collection_for_paths

        return [collection_for_paths(owner, options["docs"]).pk] if options["docs"] else []

    def carry_out(self, file: Callable[..., Report], options: dict[str, Any]) -> None:
        """`file` files the report, given the `worker` that is to run it."""
        from reports.runner.workers import deliver_unless_served

        try:
            report = asyncio.run(self._run(file))
        except KeyboardInterrupt:
            self.progress("Stopped. The run is kept, and `footnote start` carries it on.")
            raise
        deliver_unless_served()
        self.deliver(
            Report.objects.get(pk=report.pk), options["out"], self._format, options["json"]
        )

    async def _run(self, file: Callable[..., Report]) -> Report:
        """Run the report in this process, which takes no other work from the queue."""
        from agents.reading.read import warm_up
        from reports.database.threads import in_database
        from reports.runner.workers import ThisWorker

        warm_up()
        async with ThisWorker().alive() as worker:
            report = await in_database(file, worker=worker.id)
            run, seen = asyncio.create_task(worker.drive(report.pk, report.stretch)), 0
            while True:
                has_ended, _ = await asyncio.wait([run], timeout=0.2)
                for event in await in_database(list, report.events.filter(seq__gt=seen)):
                    seen = event.seq
                    if event.type not in QUIET_EVENTS:
                        self.progress(
                            f"{event.agent}: {event.message}" if event.agent else event.message
                        )
                if has_ended:
                    await run
                    return report

    def deliver(self, report: Report, out: Path | None, format: str, as_json: bool) -> None:
        from reports.workflow.papers import download, edition_of

        if as_json:
            from reports.api.schemas import report_json

            self.stdout.write(
                json.dumps(report_json(report, report.owner), ensure_ascii=False, indent=2)
            )
        if report.status == Status.WAITING:
            self.progress(
                f"Gates are compulsory here, so report {report.pk} is waiting in the inbox."
            )
        elif report.status != Status.DONE:
            raise FootnoteError(report.error or f"The report is {report.status}.")
        elif out:
            try:
                out.write_bytes(download(report, format, report.owner).content)
            except OSError as error:
                raise FootnoteError(
                    f"{out} could not be written: {error.strerror}. The report is in the library."
                ) from None
            self.progress(f"Saved to {out}.")
        elif not as_json:
            self.stdout.write(edition_of(report).text)

    def progress(self, message: str) -> None:
        # Fetched titles must not be able to send commands to a terminal.
        self.stderr.write("".join(c if c.isprintable() else " " for c in message), style_func=str)


def _owner(username: str | None) -> User | None:
    users = User.objects.filter(is_active=True).order_by("pk")
    if username is None:
        return users.filter(is_superuser=True).first()
    if user := users.filter(username=username).first():
        return user
    raise FootnoteError(
        f"There is no active user {username!r}. Make one: footnote token {username} --create"
    )


def _format_of(out: Path | None) -> str:
    """Refuse a bad destination before the run is paid for."""
    from agents.kit.contracts import Exporter
    from reports.configuration.current import current_registry

    if out is None:
        return "txt"
    if not out.parent.is_dir() or out.is_dir():
        raise FootnoteError(f"--out needs the name of a file in a folder that exists, not {out}.")
    return current_registry().get(Exporter, out.suffix.lstrip(".").lower() or "txt").name
