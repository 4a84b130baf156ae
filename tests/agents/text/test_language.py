from string import Formatter

import pytest

from agents.text.labels import ENGLISH, labels_for
from agents.text.language import LANGUAGES, detect_language, is_right_to_left, language_code


@pytest.mark.parametrize(
    ("code", "question"),
    [
        ("en", "How do streaming and logical replication differ?"),
        ("en", "Los Angeles housing"),
        ("en", "Banks in Zürich and São Paulo"),
        ("en", "What does Привет mean?"),
        ("en", "42?"),
        ("en", "Who was Charles de Gaulle?"),
        ("en", "Von Neumann architecture"),
        ("en", "El Niño impact"),
        ("sw", "Ni nini maana ya uchumi wa kidijitali?"),
        ("lt", "Kas yra infliacija?"),
        ("de", "Wie funktioniert Replikation?"),
        ("de", "Was ist PostgreSQL?"),
        ("ru", "Что такое streaming replication в PostgreSQL?"),
        ("tg", "Иқтисоди Тоҷикистон"),
        ("tg", "Debian чист?"),
        ("uk", "Що таке реплікація?"),
        ("zh", "什么是 PostgreSQL streaming replication？"),
        ("ja", "半導体開発の現状"),
        ("ko", "반도체 개발"),
        ("ar", "ما هو Debian؟"),
        ("fa", "دبیان چیست؟"),
        ("fr", "Qu'est-ce que la réplication ?"),
        ("es", "¿Qué es la replicación?"),
        ("el", "Τι είναι το Debian;"),
    ],
)
def test_the_language_of_a_short_question(code, question):
    assert detect_language(question) == code


@pytest.mark.parametrize("value", ["de", "DE", "de-CH", "de_DE.UTF-8", " German ", "Deutsch"])
def test_a_language_can_be_named_in_many_ways(value):
    assert language_code(value) == "de"


def test_an_unknown_language_is_refused_with_the_choices():
    with pytest.raises(ValueError, match=r"Klingon.*de, el, en"):
        language_code("Klingon")


def test_every_listed_name_leads_to_its_code():
    assert all(language_code(name) == code for code, name in LANGUAGES.items())
    assert is_right_to_left("ar")
    assert not is_right_to_left("tg")


@pytest.mark.parametrize("language", ["de", "ru", "tg", "zh", "ja", "ar", "fr", "es"])
def test_labels_are_translated_with_their_placeholders(language):
    def fields(labels):
        return {k: {f for _, f, _, _ in Formatter().parse(v) if f} for k, v in labels.items()}

    labels = labels_for(language)
    assert fields(labels) == fields(ENGLISH)
    assert not [key for key, text in ENGLISH.items() if labels[key] == text and text.count(" ") > 1]


def test_a_language_without_labels_says_so():
    assert labels_for("cy") is None
    assert labels_for("../labels") is None
