import json
from argparse import ArgumentParser
from contextlib import suppress
from functools import partial
from typing import Any

from agents.asking.depth import EFFORTS
from agents.errors import FootnoteError
from reports.management.running import RunningCommand


class Command(RunningCommand):
    help = "Write one report on a question. Progress goes to stderr, and the report to stdout."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("question")
        add("--template", metavar="NAME", help="such as company-brief; other options win over it")
        add("--strategy", metavar="S", help="default: hierarchical with a model, else digest")
        add("--depth", choices=list(EFFORTS), help="how far research goes; default: standard")
        add("--words", metavar="N", type=int, help="default: what the question says, else 800")
        add("--language", metavar="L", help="a code or a name; default: the question's")
        add("--source", metavar="S", action="append", default=[], help="a source to search")
        add("--option", metavar="KEY=VALUE", action="append", default=[], help="for the strategy")
        super().add_arguments(parser)

    def handle(self, *, question: str, **options: Any) -> None:
        from reports.workflow.filing import file_report
        from reports.workflow.orders import Order

        owner = self.prepare(options)
        # Only what was typed may outrank a template.
        places = {"sources": options["source"], "collections": self.collections(owner, options)}
        order = Order(
            question=question,
            template=options["template"],
            strategy=options["strategy"],
            depth=options["depth"],
            words=options["words"],
            language=options["language"],
            options=dict(map(_option, options["option"])),
            gates=[],
            **{name: chosen for name, chosen in places.items() if chosen},
        )
        self.carry_out(partial(file_report, owner, order), options)


def _option(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise FootnoteError(f"Write --option as KEY=VALUE, not {text!r}.")
    with suppress(ValueError):
        # Numbers and booleans are converted by the option's own type.
        return key, json.loads(value) if value.startswith(("[", "{")) else value
    return key, value
