"""Counting words, and reducing text to the terms that searches match."""

import re
import threading
import unicodedata
from functools import cache, lru_cache

import Stemmer

from agents.text.function_words import STOP_WORDS

HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
KANA = "\u3041-\u3096\u30a1-\u30fa\u30fc"
_SOUTHEAST_ASIAN = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"
UNSPACED = HAN + KANA + _SOUTHEAST_ASIAN
# Accents and vowel signs, which `\w` leaves out.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0670\u0900-\u0963\u0966-\u0dff"

_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_WORD = re.compile(rf"[{UNSPACED}]+|(?:[^\W_{UNSPACED}]|[{_MARKS}])+")
_HIRAGANA = re.compile("[\u3041-\u3096]+")
_RAISED = re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹⁺⁻₀-₉])")
_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_COUNTED = re.compile(r"[^\W_]\S*")
# What a length in characters comes to. Japanese mixes the first two scripts below.
CHARACTERS_PER_WORD = {"zh": 1.6, "ja": 2.5}
_SCRIPT_SIZES = [
    (re.compile(f"[{HAN}]"), 1.6),
    (re.compile(f"[{KANA}]"), 4.0),
    (re.compile(f"[{_SOUTHEAST_ASIAN}]"), 4.5),
]
_SPELLING = str.maketrans(
    "ёӣӯیک٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹",
    "еиуيك01234567890123456789",
    "\u00ad\u200b\u0640\u0670" + "".join(map(chr, range(0x064B, 0x0660))),
)
_GERMAN_ENDING = re.compile(r"(?<=[a-z]{5})(?:ern|e[mnr])$")
_TAJIK_ENDING = re.compile(r"(?<=\w{3})(?:ҳо(?:и|е|яш|ро)?|(?<![тюе])ро)$")
_SCRIPT_STEMMERS = {"GREEK": "greek", "ARABIC": "arabic", "DEVANAGARI": "hindi", "TAMIL": "tamil"}
_LONGEST_TERM = 40
_stemming = threading.Lock()


def count_words(text: str) -> int:
    """Words, or for scripts without spaces about as many as the same text has in English."""
    if text.isascii() or not _UNSPACED_RUN.search(text):
        return len(_COUNTED.findall(text))
    unspaced = sum(len(script.findall(text)) / size for script, size in _SCRIPT_SIZES)
    return max(1, round(unspaced)) + len(_COUNTED.findall(_UNSPACED_RUN.sub(" ", text)))


def plain_forms(text: str) -> str:
    """Unicode's compatibility forms, except that "412³" does not become 4123, nor "1½" 11/2."""
    return unicodedata.normalize("NFKC", _FRACTION.sub(" ", _RAISED.sub("^", text)))


def fold(text: str) -> str:
    """Remove the differences of case and spelling that never change a word."""
    if text.isascii():
        return text.lower()
    return plain_forms(text).casefold().translate(_SPELLING)


def words_in(text: str) -> list[str]:
    """Every word, folded but not stemmed. A run of an unspaced script counts as one."""
    return _WORD.findall(fold(text))


def terms(text: str) -> list[str]:
    """Index terms, in order. The same text gives the same terms in a query and in a passage."""
    found: list[str] = []
    for chunk in text.split():
        # A large table's figures seldom recur, and would push the words out of the cache.
        recurs = len(chunk) <= (5 if chunk[0].isdigit() else 24)
        found += _cached_terms(chunk) if recurs else _terms(chunk)
    return found


def _terms(chunk: str) -> tuple[str, ...]:
    found = []
    for word in words_in(chunk):
        if _UNSPACED_RUN.match(word):
            found += _bigrams(word)
        elif word not in _STOP_WORDS and (term := _letters(_stem(word[:_LONGEST_TERM]))):
            found.append(term)
    return tuple(found)


_cached_terms = lru_cache(maxsize=80_000)(_terms)
_STOP_WORDS = frozenset(map(fold, STOP_WORDS))


def _bigrams(run: str) -> list[str]:
    # Between other scripts, hiragana spells particles and endings.
    pieces = [piece for piece in _HIRAGANA.split(_letters(run)) if piece]
    if not pieces and len(run) > 2:
        pieces = [_letters(run)]
    return [piece[i : i + 2] for piece in pieces if piece for i in range(max(1, len(piece) - 1))]


def _letters(word: str) -> str:
    return word if word.isalnum() else "".join(filter(str.isalnum, word))


def _stem(word: str) -> str:
    script = "LATIN" if word.isascii() else unicodedata.name(word[0], "").partition(" ")[0]
    if script == "CYRILLIC":
        return _snowball("russian", _TAJIK_ENDING.sub("", word))
    if script != "LATIN":
        return _snowball(_SCRIPT_STEMMERS[script], word) if script in _SCRIPT_STEMMERS else word
    if not word.isascii():
        if not set(word).isdisjoint("äöü"):
            return _snowball("german", word)
        word = _letters(unicodedata.normalize("NFD", word))
    # One word does not show its language. On a long stem, the German endings cost English little.
    return _GERMAN_ENDING.sub("", _snowball("english", word))


def _snowball(algorithm: str, word: str) -> str:
    with _stemming:
        return str(_stemmer(algorithm).stemWord(word))


@cache
def _stemmer(algorithm: str) -> "Stemmer.Stemmer":
    return Stemmer.Stemmer(algorithm, 0)
