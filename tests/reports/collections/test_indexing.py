from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from agents.evidence.records import Segment
from reports.collections import indexing
from reports.collections.entries import text_terms
from reports.collections.files import add_file
from reports.collections.indexing import index_pending, progress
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
    monkeypatch.setattr(
        indexing, "passages", lambda page: [Segment(text="Wafers.", heading="A > Costs")]
    )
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


def test_what_a_dead_indexer_left_is_not_doubled(collection):
    file = add_file(collection, "a.txt", b"Whole.")
    file.chunks.create(position=0, generation=7, text="Half", terms="half")
    index_pending()
    assert texts() == ["Whole."]


def test_the_slower_of_two_indexers_writes_nothing(collection, monkeypatch):
    add_file(collection, "a.txt", b"Words.")

    def overtaken(page):
        File.objects.update(status="ready", reader_version=indexing.READER_VERSION)
        return [Segment(text="Words.")]

    monkeypatch.setattr(indexing, "passages", overtaken)
    index_pending()
    assert texts() == []


def found(collection, words):
    return [hit.text for hit in search([collection.pk], words, 5)]


def as_an_earlier_release_read_it(collection, content):
    file = add_file(collection, "a.txt", b"Wafers cost 4123.")
    index_pending()
    File.objects.update(reader_version=0, content=content)
    return file


def test_an_earlier_reading_is_searchable_until_the_new_one_is_whole(collection, monkeypatch):
    file = as_an_earlier_release_read_it(collection, b"Wafers cost 412.")
    monkeypatch.setattr(indexing, "BATCH", 1)
    monkeypatch.setattr(indexing, "passages", lambda page: [*page.parts, Segment(text="More.")])
    meanwhile = []

    def terms(part):
        meanwhile.append(found(collection, "wafers"))
        return text_terms(part)

    monkeypatch.setattr(indexing, "text_terms", terms)
    assert indexing.collections_to_index() == {collection.pk}
    assert indexing.index_some(collection.pk, lambda: None)
    assert meanwhile == [["Wafers cost 4123."]] * 2
    assert (texts(), File.objects.get().pk) == (["Wafers cost 412.", "More."], file.pk)
    assert indexing.collections_to_index() == set()


def test_an_earlier_reading_is_kept_with_a_warning_if_the_new_reader_refuses(collection):
    as_an_earlier_release_read_it(collection, b"%PDF-1.7 ...")
    indexing.index_some(collection.pk, lambda: None)
    assert found(collection, "wafers") == ["Wafers cost 4123."]
    assert File.objects.get().error.endswith("What an earlier release read is still used.")


def test_a_replacement_that_cannot_be_read_leaves_the_old_file(collection):
    old = add_file(collection, "a.txt", b"Old wafers.")
    index_pending()
    add_file(collection, "a.txt", b"%PDF-1.7 ...")
    assert (found(collection, "wafers"), progress(collection)) == (["Old wafers."], (0, 1))
    index_pending()
    assert found(collection, "wafers") == ["Old wafers."]
    assert File.objects.get(status="failed").error.endswith("earlier file of this name was kept.")
    assert add_file(collection, "a.txt", b"Old wafers.") == old == File.objects.get()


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
