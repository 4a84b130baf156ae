import asyncio
import json
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from agents.errors import FootnoteError
from agents.run.depth import EFFORTS
from reports.models import Report, Status, User
from reports.operations.database import prepare

QUIET_EVENTS = ("node", "failed")


class Command(BaseCommand):
    help = "Write one report on a question. Progress goes to stderr, and the report to stdout."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("question")
        add("--strategy", metavar="S", help="default: hierarchical with a model, else digest")
        add("--depth", choices=list(EFFORTS), help="how far research goes; default: standard")
        add("--words", metavar="N", type=int, help="default: what the question says, else 800")
        add("--language", metavar="L", help="a code or a name; default: the question's")
        add("--source", metavar="S", action="append", default=[], help="a source to search")
        add(
            "--docs", metavar="PATH", action="append", default=[], help="a file or folder to search"
        )
        add("--option", metavar="KEY=VALUE", action="append", default=[], help="for the strategy")
        add("--user", metavar="U", help="the owner; default: the first administrator")
        add("--out", metavar="FILE", type=Path, help="save the report, in the suffix's format")
        add("--json", action="store_true", help="print the API's report object")

    def handle(self, *, question: str, out: Path | None, **options: Any) -> None:
        from reports.collections.files import collection_for_paths
        from reports.runner.workers import deliver_unless_served
        from reports.workflow.orders import Order

        prepare()
        owner, format = _owner(options["user"]), _format_of(out)
        order = Order(
            question=question,
            strategy=options["strategy"],
            depth=options["depth"],
            words=options["words"],
            language=options["language"],
            sources=options["source"],
            options=dict(map(_option, options["option"])),
            collections=[collection_for_paths(owner, options["docs"]).pk]
            if options["docs"]
            else [],
            gates=[],
        )
        try:
            report = asyncio.run(self.research(owner, order))
        except KeyboardInterrupt:
            self.progress("Stopped. The run is kept, and `footnote start` carries it on.")
            raise
        deliver_unless_served()
        self.deliver(Report.objects.get(pk=report.pk), out, format, options["json"])

    async def research(self, owner: User | None, order: Any) -> Report:
        """Run the report in this process, which takes no other work from the queue."""
        from agents.reading.read import warm_up
        from reports.runner.database import in_database
        from reports.runner.workers import ThisWorker
        from reports.workflow.filing import file_report

        warm_up()
        async with ThisWorker().alive() as worker:
            report = await in_database(file_report, owner, order, worker=worker.id)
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
        from reports.workflow.papers import download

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
                out.write_bytes(download(report, format).content)
            except OSError as error:
                raise FootnoteError(
                    f"{out} could not be written: {error.strerror}. The report is in the library."
                ) from None
            self.progress(f"Saved to {out}.")
        elif not as_json:
            self.stdout.write(report.document.text)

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


def _option(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise FootnoteError(f"Write --option as KEY=VALUE, not {text!r}.")
    with suppress(ValueError):
        # Numbers and booleans are converted by the option's own type.
        return key, json.loads(value) if value.startswith(("[", "{")) else value
    return key, value


def _format_of(out: Path | None) -> str:
    """Refuse a bad destination before the run is paid for."""
    from agents.kit.contracts import Exporter
    from reports.configuration.current import current_registry

    if out is None:
        return "txt"
    if not out.parent.is_dir() or out.is_dir():
        raise FootnoteError(f"--out needs the name of a file in a folder that exists, not {out}.")
    return current_registry().get(Exporter, out.suffix.lstrip(".").lower() or "txt").name
