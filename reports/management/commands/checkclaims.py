import asyncio
import codecs
import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import connection

from agents.errors import FootnoteError
from agents.kit.contracts import Checker
from agents.kit.registry import Registry
from reports.configuration.current import config_without_database, current_registry
from reports.database.preparing import prepare

if TYPE_CHECKING:
    from agents.checks.assessor import Assessor
    from agents.checks.statements import Claim

# Results appear as they are reached, and a long file does not flood the model's queue.
AT_ONCE = 40


class Command(BaseCommand):
    help = "Read JSON Lines of {claim, evidence} and print {verdict, score} for each, in order."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a file, or - for standard input")
        parser.add_argument("--checker", metavar="C", help="ask this checker instead of the judge")

    def handle(self, *args: Any, **options: Any) -> None:
        from agents.checks.assessor import Assessor
        from agents.checks.cases import read_claims
        from agents.llm.model import Model

        try:
            claims = read_claims(_read(options["file"]).split("\n"))
            registry = _registry()
            if options["checker"]:
                assessor = Assessor(None, [registry.get(Checker, options["checker"])])
            elif registry.config.has_model:
                assessor = Assessor(Model.standalone(registry.config, "judge"))
            else:
                self.stderr.write("No model is set, so what code cannot settle stays unchecked.")
                assessor = Assessor(None)
        except FootnoteError as error:
            raise CommandError(error) from None
        asyncio.run(self._print(assessor, claims))
        if assessor.problems:
            raise CommandError(registry.config.redact(" ".join(assessor.problems)))

    async def _print(self, assessor: "Assessor", claims: list["Claim"]) -> None:
        for start in range(0, len(claims), AT_ONCE):
            for finding in await assessor.assess(claims[start : start + AT_ONCE]):
                score = finding.rank if finding.score is None else round(finding.score, 6)
                self.stdout.write(json.dumps({"verdict": finding.verdict, "score": score}))
            self.stdout.flush()


def _registry() -> Registry:
    """The settings page counts if there is a database, but none is made for this command."""
    if connection.vendor == "sqlite" and not Path(settings.DATABASES["default"]["NAME"]).is_file():
        return Registry(config_without_database())
    prepare()
    return current_registry()


def _read(name: str) -> str:
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return data.decode("utf-16" if is_wide else "utf-8-sig")
    except OSError as error:
        raise FootnoteError(f"{name} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FootnoteError(f"Line {line} of {name} is not UTF-8. Save it as UTF-8.") from None
