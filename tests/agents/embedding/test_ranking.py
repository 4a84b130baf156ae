import pytest

from agents.config import Config
from agents.embedding import ranking
from agents.embedding.embedder import embedder_for
from agents.embedding.ranking import rerank
from agents.errors import ServiceError
from tests.support.embeddings import Embeddings

QUESTION = "How large is the workforce?"
TEXTS = [
    "The plant is large.",
    "The court is large, and so is the lawsuit.",
    "The firm has 900 employees.",
]


@pytest.fixture
def endpoint():
    with Embeddings() as endpoint:
        endpoint.config = Config.load(endpoint.settings)
        yield endpoint


async def test_a_text_on_the_subject_moves_up_and_is_embedded_once(endpoint):
    order = await rerank(QUESTION, TEXTS, endpoint.config)
    assert order.index(2) < order.index(1)
    assert await rerank(QUESTION, TEXTS, endpoint.config) == order
    assert endpoint.seen == [QUESTION, *TEXTS]


async def test_the_order_stays_in_a_language_that_the_model_does_not_know(endpoint):
    question = "Wie groß ist die workforce in der Firma?"
    assert await rerank(question, TEXTS, endpoint.config) == [0, 1, 2]
    assert endpoint.seen == []


async def test_a_text_in_another_language_keeps_its_place(endpoint):
    texts = ["Die Firma hat sehr viele und gute Leute.", *TEXTS]
    assert (await rerank(QUESTION, texts, endpoint.config))[0] == 0


async def test_the_order_stays_without_a_model():
    off = Config.load({"FOOTNOTE_EMBEDDING_MODEL": "off"})
    assert await rerank(QUESTION, TEXTS, off) == [0, 1, 2]


async def test_the_order_stays_when_the_model_is_slow(endpoint, monkeypatch):
    monkeypatch.setattr(ranking, "PATIENCE_SECONDS", 0)
    assert await rerank(QUESTION, TEXTS, endpoint.config) == [0, 1, 2]


async def test_a_failing_model_is_named_and_not_asked_again_at_once(endpoint):
    endpoint.status = 404
    for _ in range(2):
        assert await rerank(QUESTION, TEXTS, endpoint.config) == [0, 1, 2]
    assert len(endpoint.seen) == 4
    assert "answered HTTP 404" in embedder_for(endpoint.config).problem


def test_a_folder_without_a_model_says_what_it_lacks(tmp_path):
    embedder = embedder_for(Config.load({"FOOTNOTE_EMBEDDING_MODEL": str(tmp_path)}))
    with pytest.raises(ServiceError, match=r"needs a working tokenizer\.json"):
        embedder.embed(["Words."])


@pytest.mark.slow
@pytest.mark.enable_socket
def test_the_default_model_finds_other_words_for_the_same_thing():
    embedder = embedder_for(Config())
    try:
        question, *texts = embedder.embed([QUESTION, *TEXTS, "word " * 5000])
    except ServiceError as error:
        pytest.skip(str(error))
    assert max(range(4), key=lambda n: texts[n] @ question) == 2
    assert not embedder.knows("de")
