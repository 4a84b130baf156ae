from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from agents.errors import FootnoteError
from agents.kit.installing import install
from reports.configuration.current import current_registry
from reports.configuration.inventory import PluginState, inventory
from reports.database.preparing import prepare


class Command(BaseCommand):
    help = "List the plugins and their state, or install one into Footnote's environment."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", metavar="[list | install SPEC]")
        actions.add_parser("list", help="list the plugins (the default)")
        add = actions.add_parser("install", help="install a plugin").add_argument
        add("spec", metavar="SPEC", help="a folder, a wheel or a package's name")
        add("-e", "--editable", action="store_true", help="run a folder's code where it is")

    def handle(self, *, action: str | None, **options: Any) -> None:
        if action == "install":
            self.install(options["spec"], options["editable"])
        else:
            self.list()

    def list(self) -> None:
        prepare()
        rows = sorted(
            (s.kind, s.entry.name, f"{s.entry.package} {s.entry.version}", _state(s))
            for s in inventory(current_registry())
        )
        rows.insert(0, ("KIND", "NAME", "PACKAGE", "STATE"))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            self.stdout.write("  ".join(map(str.ljust, row, widths)).rstrip())

    def install(self, spec: str, editable: bool) -> None:
        arrivals = install(spec, editable=editable)
        failures = []
        for arrival in arrivals:
            kind, _, name = arrival.key.partition(":")
            origin = f"{name} ({arrival.package} {arrival.version})"
            if arrival.problem:
                failures.append(
                    f"The plugin {origin} is installed but does not load. {arrival.problem}"
                )
            else:
                self.stdout.write(f"The {kind} {origin} loads. Restart Footnote to use it.")
        if failures:
            raise FootnoteError("\n".join(failures))
        if not arrivals:
            self.stdout.write(
                f"{spec} is installed, and no plugin has changed: it was there already, or it "
                "has no entry point in the footnote.plugins group."
            )


def _state(state: PluginState) -> str:
    if state.problem:
        return f"broken: {' '.join(state.problem.split())}"
    if not state.is_on:
        return "off"
    return f"not ready: {state.needs}" if state.needs else "ready"
