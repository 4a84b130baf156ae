"""How often search puts a question's answer page among its first ten hits. No chat model is used.

    python -m tests.benchmarks.filings FOLDER [--model off]

FOLDER holds PDFs and `questions.jsonl`, with a line of `{file, question, pages}` for each.
"""

import argparse
import json
import os
import time
from pathlib import Path

import django

HITS = 10


def measure(folder):
    from agents.embedding.embedder import embedder_for
    from reports.collections.embedding import complete
    from reports.collections.files import collection_for_paths
    from reports.collections.search import search
    from reports.configuration.current import current_config
    from reports.models import Chunk

    cases = list(map(json.loads, (folder / "questions.jsonl").read_text().splitlines()))
    ids = {c["file"]: collection_for_paths(None, [folder / c["file"]]).pk for c in cases}
    started = time.process_time()
    complete(ids.values(), embedder_for(current_config()), lambda: None)
    print(f"{Chunk.objects.count()} passages; {time.process_time() - started:.0f} CPU s to store")

    def is_found(case, collections):
        hits = search(collections, case["question"], HITS)
        return any(hit.url.endswith(case["file"]) and hit.page in case["pages"] for hit in hits)

    alone = sum(is_found(case, [ids[case["file"]]]) for case in cases)
    together = sum(is_found(case, ids.values()) for case in cases)
    print(f"Of {len(cases)}: {alone} in the question's file, {together} in all files together")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="", help="a value for FOOTNOTE_EMBEDDING_MODEL")
    arguments = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    os.environ["FOOTNOTE_EMBEDDING_MODEL"] = arguments.model
    from django.core.management import call_command

    call_command("migrate", verbosity=0, skip_checks=True)
    measure(arguments.folder)


if __name__ == "__main__":
    main()
