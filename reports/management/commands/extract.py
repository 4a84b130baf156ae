import asyncio
import json
import re
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from agents.config import Config
from agents.errors import FootnoteError
from agents.evidence.records import Page
from agents.reading.read import load_file, read_bytes_blocking
from reports.configuration.current import config_without_database


class Command(BaseCommand):
    help = "Print the text that Footnote reads from each file or web address."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE_OR_URL")
        parser.add_argument(
            "--json",
            action="store_true",
            help="print a line for each file: {file, title, text} or {file, error}",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            config = config_without_database()
        except FootnoteError as error:
            raise CommandError(error) from None
        # A pipe on Windows would otherwise refuse most of the world's letters.
        if reconfigure := getattr(self.stdout, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
        names, failures = options["files"], 0
        for name in names:
            try:
                page = _read(name, config)
                result = {"file": name, "title": page.title, "text": page.text}
                if page.warning:
                    result["warning"] = page.warning
                    self.stderr.write(page.warning)
            except FootnoteError as error:
                result = {"file": name, "error": str(error)}
                failures += 1
            if options["json"]:
                self.stdout.write(json.dumps(result, ensure_ascii=False))
            elif "error" in result:
                self.stderr.write(result["error"])
            else:
                self.stdout.write(f"==> {name} <==\n{page.text}\n\n" if names[1:] else page.text)
        if failures:
            raise CommandError(f"{failures} of {len(names)} files could not be read.")


def _read(name: str, config: Config) -> Page:
    if re.match(r"(?i)[a-z][a-z\d+.-]+://", name):
        return asyncio.run(_fetch(name, config))
    return read_bytes_blocking(load_file(Path(name), config), Path(name).name, config)


async def _fetch(url: str, config: Config) -> Page:
    from agents.web.reader import read_page

    return await read_page(url, config)
