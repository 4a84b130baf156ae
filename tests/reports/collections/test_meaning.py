import json
import time

import pytest
from django.core.management import call_command

from agents.embedding.embedder import embedder_for
from agents.errors import ServiceError
from reports.collections import embedding
from reports.collections.files import add_file
from reports.collections.indexing import index_pending
from reports.collections.search import search
from reports.configuration.current import current_config
from reports.models import Collection, VectorBlock
from reports.runner import attachments
from tests.support.embeddings import Embeddings
from tests.support.processes import Server, eventually

pytestmark = pytest.mark.django_db

STAFF, SALES = "The firm has 900 employees.", "The revenue of the plant has doubled."
FILES = {"staff.txt": STAFF, "sales.txt": SALES, "de.txt": "Die Firma hat sehr viele employees."}


@pytest.fixture
def endpoint(monkeypatch):
    with Embeddings() as endpoint:
        for name, value in endpoint.settings.items():
            monkeypatch.setenv(name, value)
        yield endpoint


@pytest.fixture
def collection(endpoint, owner):
    return filled(owner.collections.create(name="Notes"), FILES)


def filled(collection, files):
    for name, text in files.items():
        add_file(collection, name, text.encode())
    index_pending()
    return collection


def embedder():
    return embedder_for(current_config())


def complete(collection):
    embedding.complete([collection.pk], embedder(), lambda: None)


def found(collection, query):
    return [hit.text for hit in search([collection.pk], query, 5)]


def test_words_are_found_at_once_and_meaning_follows(collection, endpoint):
    assert (found(collection, "revenue"), found(collection, "headcount")) == ([SALES], [])
    assert embedding.progress([collection.pk], embedder()) == (0, 2)
    complete(collection)
    assert sorted(endpoint.seen) == [STAFF, SALES]
    assert (found(collection, "headcount"), found(collection, "zinc")) == ([STAFF], [])
    assert embedding.progress([collection.pk], embedder()) == (2, 2)
    assert embedding.collections_to_embed(embedder()) == set()


def test_meaning_finds_nothing_in_another_collection(collection):
    complete(collection)
    other = filled(Collection.objects.create(name="Other"), {"a.txt": SALES})
    complete(other)
    assert found(other, "headcount") == []


def test_a_question_in_another_language_goes_by_words(collection):
    complete(collection)
    assert found(collection, "Wie groß ist die workforce der Firma?")[0] == FILES["de.txt"]
    assert found(collection, "Wie groß ist die workforce?") == []


def test_embedding_goes_on_where_it_stopped(endpoint, monkeypatch):
    monkeypatch.setattr(embedding, "BLOCK", 2)
    text = "\n\n".join(f"This is part {n} of the text. " * 12 for n in range(6))
    collection = filled(Collection.objects.create(name="Long"), {"a.txt": text})
    embedding.embed_some(collection.pk, lambda: None, embedder())
    done, total = embedding.progress([collection.pk], embedder())
    assert 2 == done < total
    complete(collection)
    assert len(endpoint.seen) == len(set(endpoint.seen)) == total


def test_another_model_replaces_the_vectors(collection, monkeypatch):
    complete(collection)
    monkeypatch.setenv("FOOTNOTE_EMBEDDING_MODEL", "other")
    assert found(collection, "headcount") == []
    complete(collection)
    assert set(VectorBlock.objects.values_list("model", flat=True)) == {"other"}
    assert found(collection, "headcount") == [STAFF]


def test_the_page_shows_progress_and_hits(collection, client, owner):
    client.force_login(owner)
    address = f"/collections/{collection.pk}/"
    assert "Embedding: 0 of 2 passages" in client.get(address).text
    complete(collection)
    page = client.get(address, {"q": "headcount"}).text
    assert (STAFF in page, "Embedding:" in page) == (True, False)


def test_without_a_model_words_work_and_the_page_says_why(collection, endpoint, client, owner):
    endpoint.status = 404
    with pytest.raises(ServiceError):
        complete(collection)
    client.force_login(owner)
    page = client.get(f"/collections/{collection.pk}/", {"q": "revenue"}).text
    assert SALES in page
    assert "searched by words alone. The endpoint of the embedding model" in page


def test_the_command_keeps_its_index(endpoint, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("reports.management.commands.search.prepare", lambda: None)
    (tmp_path / "staff.txt").write_text(STAFF)
    for _ in range(2):
        call_command("search", "headcount", "--docs", str(tmp_path), "--json")
        hit = json.loads(capsys.readouterr().out)
        assert hit == {"file": "staff.txt", "page": None, "heading": "", "text": STAFF}
    assert endpoint.seen == [STAFF, "headcount", "headcount"]


@pytest.mark.django_db(transaction=True)
def test_a_run_waits_for_a_few_embeddings(collection, research):
    research("revenue", strategy="digest", collections=[collection.pk])
    assert embedding.progress([collection.pk], embedder()) == (2, 2)


@pytest.mark.django_db(transaction=True)
def test_a_run_goes_on_by_words_when_embedding_is_slow(collection, research, monkeypatch):
    monkeypatch.setattr(attachments, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(embedding, "complete", lambda *_: None)
    report = research("revenue", strategy="digest", collections=[collection.pk])
    assert report.events.filter(message__contains="0 of 2 passages can be found").exists()


@pytest.mark.slow
def test_the_queues_index_and_embed_uploads_across_a_kill(endpoint, tmp_path):
    endpoint.answering.clear()
    with Server(tmp_path, endpoint.settings) as server:
        api = server.api()
        path = "/collections/" + api.post("/collections", json={"name": "N"}).json()["id"]
        api.post(f"{path}/files", files={"file": ("staff.txt", STAFF)})

        def finds(query):
            asked = (api.get(f"{path}/search", params={"q": query}) for _ in range(300))
            return any(reply.json()["count"] or time.sleep(0.1) for reply in asked)

        assert finds("employees")
        eventually(lambda: endpoint.seen)
        server.kill()
        endpoint.answering.set()
        server.start()
        assert finds("headcount")
