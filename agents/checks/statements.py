"""Claims and passages, taken apart for comparing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from agents.checks.wording import is_negated, tokens_of
from agents.evidence.records import Passage
from agents.text.language import detect_language
from agents.text.numbers import figures_in
from agents.text.sentences import sentence_spans
from agents.text.words import terms

_WRAPPED_LINE = re.compile(r"(?<=[^\n.!?:\d])\n(?=[a-zа-я])")
_LINE = re.compile(r"\S(?:.*\S)?")


@dataclass(frozen=True)
class Statement:
    """One sentence, and where it stands in its passage."""

    text: str
    start: int = 0

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_in(self.text)

    @cached_property
    def subject(self) -> frozenset[str]:
        """The terms that are not numbers."""
        return frozenset(term for term in self.terms if not term.isdigit())

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return tokens_of(self.text)

    @cached_property
    def negated(self) -> bool:
        return is_negated(self.text)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def shared_with(self, text: str) -> frozenset[str]:
        """The terms that the text has too, counting a number however it is written there."""
        shared = self.terms & terms_in(text)
        if any(term[0].isdigit() for term in self.terms - shared):
            theirs = figures_in(text).numbers
            for number in figures_in(self.text).numbers:
                if any(map(number.agrees, theirs)):
                    shared |= self.terms.intersection(terms(number.text))
        return shared

    def share_in(self, others: Iterable[str]) -> float:
        """The share of this sentence's terms that are among the others."""
        return len(self.terms.intersection(others)) / len(self.terms) if self.terms else 0


class Exhibit(Passage):
    """A passage with what is known of its source.

    `usual_scales` holds the one that the source most often declares, as with "in millions".
    """

    source: str = ""
    usual_scales: frozenset[float] = frozenset()

    @property
    def name(self) -> str:
        return " > ".join(filter(None, (self.source, self.heading)))


@dataclass(frozen=True)
class Claim:
    """A sentence with the passages to check it against, and `further` ones that may help.

    `place` is its number in the report, or 0 if it stands alone. A table's row has `cells`, each
    with its column's head. `scales` are those that its table or heading declares. `remarks` tell
    the judge why it is asked again.
    """

    statement: Statement
    passages: tuple[Exhibit, ...]
    language: str
    further: tuple[Exhibit, ...] = ()
    place: int = 0
    cells: tuple[tuple[str, str], ...] = ()
    scales: frozenset[float] = frozenset()
    request: str = ""
    remarks: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.statement.text

    @property
    def names(self) -> list[str]:
        return [passage.name for passage in self.passages]

    @property
    def shown(self) -> tuple[Exhibit, ...]:
        return _distinct(self.passages + self.further)

    def against(self, passages: Iterable[Exhibit]) -> "Claim":
        return replace(self, passages=_distinct(passages))

    @cached_property
    def closest(self) -> list[tuple[Exhibit, Statement]]:
        """The passages' sentences, those most like the claim first."""
        pairs = [(p, s) for p in self.passages for s in statements_in(p.text)]
        return sorted(pairs, key=lambda pair: -len(self.statement.shared_with(pair[1].text)))

    @cached_property
    def coverage(self) -> float:
        texts = [*(passage.text for passage in self.passages), *self.names]
        return self.statement.share_in(
            term for text in texts for term in self.statement.shared_with(text)
        )

    def translates(self, passage: Passage) -> bool:
        """Whether the passage is in another language, so that shared words show nothing."""
        subject = self.statement.subject
        # A table of figures has too few words for its language to be told.
        if len(subject & terms_in(passage.text)) * 2 > len(subject) > 1:
            return False
        theirs = _language(passage.text)
        return theirs != self.language and theirs != _language(self.text)


@lru_cache(maxsize=2048)
def statements_in(text: str) -> tuple[Statement, ...]:
    spans = sentence_spans(_WRAPPED_LINE.sub(" ", text))
    return tuple(Statement(text[start:end], start) for start, end in spans)


@lru_cache(maxsize=2048)
def pieces_in(text: str) -> tuple[Statement, ...]:
    """The sentences, and each line of a table or list apart: what a judge can point at."""
    unwrapped = _WRAPPED_LINE.sub(" ", text)
    return tuple(
        Statement(text[line.start() : line.end()], line.start())
        for sentence in statements_in(text)
        for line in _LINE.finditer(unwrapped, sentence.start, sentence.end)
        if any(map(str.isalnum, line[0]))
    )


def _distinct(passages: Iterable[Exhibit]) -> tuple[Exhibit, ...]:
    return tuple({passage.number: passage for passage in passages}.values())


@lru_cache(maxsize=4096)
def terms_in(text: str) -> frozenset[str]:
    return frozenset(terms(text))


_language = lru_cache(maxsize=2048)(detect_language)
