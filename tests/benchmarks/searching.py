"""The time of one search among 100,000 passages, by words and meaning.

    python -m tests.benchmarks.searching FOLDER

The folder is indexed once and its passages are copied. They get random vectors, which take as
long to compare as real ones; each query is embedded by the default model.
"""

import os
import statistics
import sys
import time

import django
import numpy as np

from tests.benchmarks.indexing import QUESTIONS

PASSAGES, DIMENSIONS = 100_000, 384


def fill(folder, model):
    from reports.collections.embedding import BLOCK
    from reports.collections.files import add_path
    from reports.collections.indexing import index_pending
    from reports.collections.meaning import pack
    from reports.models import Chunk, Collection, VectorBlock

    collection, chance = Collection.objects.create(name="Large"), np.random.default_rng(0)
    add_path(collection, folder)
    index_pending()
    originals = list(Chunk.objects.values("file_id", "generation", "text", "terms", "heading"))
    copies = (
        Chunk(**chunk | {"text": f"{chunk['text']} {n}"}, position=n)
        for n in range(len(originals), PASSAGES)
        for chunk in [originals[n % len(originals)]]
    )
    Chunk.objects.bulk_create(copies, 1000)
    for file in collection.files.only("pk"):
        pks = list(file.chunks.values_list("pk", flat=True))
        for start in range(0, len(pks), BLOCK):
            own = pks[start : start + BLOCK]
            data = pack(own, chance.normal(0, 0.1, (len(own), DIMENSIONS)))
            VectorBlock.objects.create(
                file=file, model=model, start=start, count=len(own), data=data
            )
    return collection


def measure(folder):
    from agents.embedding.embedder import embedder_for
    from reports.collections.search import search
    from reports.configuration.current import current_config

    embedder = embedder_for(current_config())
    embedder.embed(["Load the model."])
    collection, times = fill(folder, embedder.name), []
    for question in QUESTIONS * 3:
        started = time.perf_counter(), time.process_time()
        assert search([collection.pk], question, 10)
        times.append((time.perf_counter() - started[0], time.process_time() - started[1]))
    for name, (first, *rest) in zip(["Wall", "CPU"], zip(*times, strict=True), strict=True):
        shown = [f"{1000 * t:.0f} ms" for t in (first, statistics.median(rest), max(rest))]
        print("{}: the first {}, then median {}, slowest {}".format(name, *shown))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    del os.environ["FOOTNOTE_EMBEDDING_MODEL"]
    from django.core.management import call_command

    call_command("migrate", verbosity=0, skip_checks=True)
    measure(sys.argv[1])
