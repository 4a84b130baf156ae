import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.config import Config
from agents.errors import ConfigError
from agents.kit.registry import Registry
from reports.errors import Invalid
from reports.workflow.orders import Order, complete, safe_file_name

FILES = [uuid.uuid4()]


def completed(question="Chips?", settings=None, **fields):
    return complete(Order(question=question, **fields), Registry(Config.load(settings or {})))


def test_the_defaults_need_no_model_and_no_key():
    request = completed()

    assert (request.strategy, request.words, request.gates) == ("digest", 800, ["draft"])
    assert set(request.sources) == {"tavily", "wikipedia", "arxiv", "openalex"}


def test_what_is_configured_becomes_the_default():
    request = completed(settings={"OPENAI_API_KEY": "k", "SEARXNG_URL": "http://localhost:8888"})

    assert (request.strategy, request.sources) == ("hierarchical", ["searxng"])


def test_files_alone_are_used_until_a_web_source_is_added():
    assert completed(collections=FILES).sources == ["documents"]
    assert completed(collections=FILES, sources=["arxiv"]).sources == ["arxiv", "documents"]


def test_the_question_is_obeyed_unless_a_field_overrides_it():
    question = "Wie entwickelt sich der Markt für Chips? 300 Wörter, speichere es als chips.txt"
    asked = completed(question)
    overridden = completed(question, words=500, language="Russian", file_name="../mine")

    assert (asked.words, asked.language, asked.file_name) == (300, "de", "chips.txt")
    assert (overridden.words, overridden.language, overridden.file_name) == (500, "ru", "mine.txt")


@pytest.mark.parametrize(
    ("fields", "field", "advice"),
    [
        ({"question": " "}, "question", "Type a question"),
        ({"question": "x" * 10_001}, "question", "FOOTNOTE_MAX_QUESTION_CHARS"),
        ({"question": "Chips in 20,000 words"}, "words", "FOOTNOTE_MAX_WORDS"),
        ({"words": 0}, "words", "FOOTNOTE_MIN_WORDS"),
        ({"strategy": "hierarchicle"}, "strategy", "Choose from: .*hierarchical"),
        ({"sources": ["exa"]}, "sources", "Set EXA_API_KEY"),
        ({"sources": ["documents"]}, "collections", "Attach files"),
        ({"since": "2026-01-02", "until": "2026-01-01"}, "until", "ends before"),
    ],
)
def test_a_bad_order_names_its_field_and_the_way_out(fields, field, advice):
    with pytest.raises(Invalid, match=advice) as raised:
        completed(**fields)

    assert raised.value.field == field


@pytest.mark.parametrize("name", ["FOOTNOTE_MAX_WORDS", "OPENAI_BASE_URL", "FOOTNOTE_PRICES"])
def test_a_bad_setting_is_named(name):
    with pytest.raises(ConfigError, match=name):
        Config.load({name: "nonsense"})


@given(st.text())
def test_a_file_name_is_never_a_path_and_never_breaks_a_header(text):
    name = safe_file_name(text)

    assert name == "" or (name.endswith(".txt") and not name.startswith("."))
    assert name.isprintable()
    assert not set(name) & set('/\\":')
    assert len(name.encode()) < 200
