"""The document under audit: reading it within the limits, and knowing a copy of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import TypeAdapter

from agents.config import Config
from agents.errors import LimitExceeded
from agents.evidence.records import Hit
from agents.reading.authored.pieces import Authored
from agents.reading.read import submit
from agents.text.words import count_words, terms

AUTHORED = TypeAdapter(Authored)
# Far more than words take up, even with an address after each sentence.
CHARACTERS_A_WORD = 50
# A book is refused by its number of pages, before they are read.
FEWEST_WORDS_A_PAGE = 100

_PHRASE, _SHORT = 3, 100
# Shares of two texts' phrases. A short note or a quotation may well repeat most of its source.
_SAME, _NEARLY = 0.95, 0.7


def read_document(data: bytes, name: str, config: Config) -> Authored:
    """Raises UnreadableFile or LimitExceeded."""
    pages = min(config.max_file_pages, max(config.max_words // FEWEST_WORDS_A_PAGE, 1))
    try:
        reply = submit(
            "authored", data, name, config.model_copy(update={"max_file_pages": pages})
        ).result()
    except LimitExceeded as error:
        if pages == config.max_file_pages:
            raise
        raise LimitExceeded(str(error).replace("MAX_FILE_PAGES", "MAX_WORDS")) from None
    document = AUTHORED.validate_python(reply["authored"])
    check_length(document.text, document.name, config)
    return document


def check_length(text: str, name: str, config: Config) -> None:
    most = config.max_words
    if len(text) > most * CHARACTERS_A_WORD or count_words(text) > most:
        raise LimitExceeded(
            f"{name} is longer than {most:,} words, the most that one audit takes. "
            "Audit it in parts, or raise FOOTNOTE_MAX_WORDS."
        )


@dataclass(frozen=True)
class Submission:
    """The document, and the chosen `files`. `twins` are the addresses of those with its bytes."""

    document: Authored
    files: list[Hit] = field(default_factory=list)
    twins: frozenset[str] = frozenset()

    def is_copy(self, texts: Iterable[str], is_cited: bool) -> bool:
        """Whether a source is this document in another format, in another place, or as a draft."""
        text, mine = " ".join(texts), self._phrases
        if len(text) > 3 * len(self.document.text):
            return False
        theirs = _phrases(text)
        least = _SAME if is_cited or len(mine) < _SHORT else _NEARLY
        return len(mine & theirs) >= least * max(len(mine), len(theirs), 1)

    @cached_property
    def _phrases(self) -> set[tuple[str, ...]]:
        return _phrases(self.document.text)


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = terms(text)
    return {tuple(words[at : at + _PHRASE]) for at in range(len(words) - _PHRASE + 1)}
