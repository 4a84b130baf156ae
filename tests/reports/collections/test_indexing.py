import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from agents.evidence.records import Part
from reports.collections import indexing
from reports.collections.files import add_file
from reports.collections.indexing import Indexer, index_in_background, index_pending, progress
from reports.collections.search import passages_of, search
from reports.models import Chunk, Collection, File

pytestmark = pytest.mark.django_db


@pytest.fixture
def collection():
    return Collection.objects.create(name="Notes")


def texts():
    return list(Chunk.objects.order_by("file", "position").values_list("text", flat=True))


def test_a_broken_file_gets_its_error_and_the_others_go_on(collection):
    add_file(collection, "broken.pdf", b"%PDF-1.7 ...")
    add_file(collection, "good.md", b"# Wafers\n\nThe price of the wafers rose.")
    elsewhere = add_file(Collection.objects.create(name="Other"), "a.txt", b"Words.")
    assert progress(collection) == (0, 2)
    seen = []
    index_pending([collection.pk], lambda *counts: seen.append(counts))
    broken, good = collection.files.all()
    assert (broken.status, good.status, good.title) == ("failed", "ready", "Wafers")
    assert broken.error.startswith("broken.pdf is damaged")
    assert seen[-1] == progress(collection) == (2, 2)
    assert progress(elsewhere.collection) == (0, 1)


def test_a_long_file_is_stored_whole_over_many_transactions(collection, monkeypatch):
    monkeypatch.setattr(indexing, "BATCH", 2)
    text = "\n\n".join(f"Sentence number {n} stands alone." for n in range(100))
    add_file(collection, "a.txt", text.encode())
    index_pending()
    assert "\n\n".join(texts()) == text


def test_a_passage_keeps_its_heading(collection, monkeypatch):
    monkeypatch.setattr(indexing, "cut", lambda page: [Part(text="Wafers.", heading="A > Costs")])
    add_file(collection, "a.txt", b"Wafers.")
    index_pending()
    (hit,) = search([collection.pk], "wafers", 5)
    assert hit.heading == "A > Costs"
    assert passages_of([collection.pk], hit.url) == [hit]


def test_a_fault_of_our_own_fails_one_file_and_not_the_queue(collection, monkeypatch):
    monkeypatch.setattr(indexing, "detect_language", {"Good.": "en"}.__getitem__)
    add_file(collection, "a.txt", b"Odd.")
    add_file(collection, "b.txt", b"Good.")
    index_pending()
    assert [file.status for file in collection.files.all()] == ["failed", "ready"]
    assert texts() == ["Good."]


def test_a_dead_indexers_file_is_taken_over_without_doubling(collection):
    file = add_file(collection, "a.txt", b"Whole.")
    file.chunks.create(position=0, text="Half", terms="half")
    File.objects.update(claimed_at=timezone.now() - indexing.CLAIM_LASTS)
    index_pending()
    assert texts() == ["Whole."]


def test_an_indexer_that_lost_its_claim_writes_nothing(collection, monkeypatch):
    add_file(collection, "a.txt", b"Words.")
    cut = indexing.cut

    def stall(page):
        File.objects.update(claimed_at=timezone.now())
        return cut(page)

    monkeypatch.setattr(indexing, "cut", stall)
    indexer = Indexer(File.objects.all())
    while indexer.step():
        pass
    assert (texts(), File.objects.get().status) == ([], "pending")


@pytest.mark.django_db(transaction=True)
def test_indexers_at_once_share_the_work_and_all_wait_for_its_end(collection):
    wanted = [f"File {n}." for n in range(20)]
    for text in wanted:
        add_file(collection, f"{text}txt", text.encode())

    def index(_):
        index_pending()
        counts = progress(collection)
        connection.close()
        return counts

    with ThreadPoolExecutor(3) as threads:
        assert set(threads.map(index, range(3))) == {(20, 20)}
    assert sorted(texts()) == sorted(wanted)


@pytest.mark.django_db(transaction=True)
def test_uploads_are_indexed_in_the_background(collection):
    for count in (1, 2):
        add_file(collection, f"{count}.txt", b"Words.")
        index_in_background()
        assert any(progress(collection) == (count, count) or time.sleep(0.05) for _ in range(400))
