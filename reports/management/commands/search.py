import json
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand

from agents.errors import FootnoteError, ServiceError
from reports.database.preparing import prepare
from reports.models import Collection, File, User

MOST_HITS, TELL_SECONDS = 1000, 5


class Command(BaseCommand):
    help = "Print the passages of your files that best match a query, by words and by meaning."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("query")
        add("--docs", metavar="PATH", action="append", required=True, help="a file or folder")
        add("--limit", metavar="N", type=int, default=10, help="the most passages; default: 10")
        add("--json", action="store_true", help="print a line for each: {file, page, text}")

    def handle(self, *, query: str, docs: list[str], limit: int, **options: Any) -> None:
        from reports.collections.files import collection_for_paths
        from reports.collections.search import as_json, search

        if not query.strip():
            raise FootnoteError("The query is empty. Give some words to search for.")
        if not 0 < limit <= MOST_HITS:
            raise FootnoteError(f"Give --limit a number from 1 to {MOST_HITS}.")
        prepare()
        # The same owner as for `research`, so that the two share an index.
        owner = User.objects.filter(is_active=True, is_superuser=True).order_by("pk").first()
        collection = collection_for_paths(owner, docs)
        self.index(collection)
        for error in collection.files.exclude(error="").values_list("error", flat=True):
            self.tell(error)
        if not collection.files.filter(status=File.Status.READY).exists():
            raise FootnoteError("None of the files could be read.")
        hits = search([collection.pk], query, limit)
        for hit in map(as_json, hits):
            if options["json"]:
                self.stdout.write(json.dumps(hit, ensure_ascii=False))
            else:
                place = [hit["file"], hit["page"] and f"page {hit['page']}", hit["heading"]]
                self.stdout.write(f"==> {', '.join(filter(None, place))} <==\n{hit['text']}\n\n")
        if not hits:
            self.tell("No passage matches.")

    def index(self, collection: Collection) -> None:
        from agents.embedding.embedder import embedder_for
        from reports.collections import embedding, indexing
        from reports.configuration.current import current_config

        embedder, due_at = embedder_for(current_config()), time.monotonic() + TELL_SECONDS

        def pulse() -> None:
            nonlocal due_at
            if time.monotonic() > due_at:
                due_at = time.monotonic() + TELL_SECONDS
                done, total = indexing.progress(collection)
                if done < total or not embedder:
                    self.tell(f"Indexed {done} of {total} files.")
                else:
                    done, total = embedding.progress([collection.pk], embedder)
                    self.tell(f"Embedded {done} of {total} passages.")

        # The embedder logs its failure, and the search goes by words.
        with suppress(ServiceError):
            embedding.complete([collection.pk], embedder, pulse)

    def tell(self, message: str) -> None:
        self.stderr.write(message, style_func=str)
