"""Finding a source's words again, however it is now read and cut into passages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from agents.checks.findings import Quote
from agents.checks.quotes import locate
from agents.checks.statements import Statement, pieces_in
from agents.checks.wording import is_negated, tokens_of
from agents.evidence.records import Passage
from agents.evidence.store import bm25
from agents.text.sentences import ends_sentence

# Accounts write a negative figure in brackets.
_BRACKETED = re.compile(r"\((?=[$€£¥]?\d[\d.,]*\))")


@lru_cache(maxsize=4096)
def gist(text: str) -> str:
    """The letters, figures and signs of a text, without its spaces, hyphens and punctuation."""
    tokens = tokens_of(_BRACKETED.sub(" −", text))
    return "".join(f"|{token}|" if token[0].isdigit() else token for token in tokens)


def gist_of(passages: Iterable[Passage]) -> str:
    return "".join(gist(passage.text) for passage in passages)


def found_again(words: str, old: Passage, source: str, now: Sequence[Passage]) -> list[Quote]:
    """Where these words of the `old` passage stand `now`. Empty unless all of them hold.

    `source` is the gist of all that was read of the source before. Words hold only in a sentence
    that it had too: the same figure after a new "not" or "until 2023" says something else.
    """
    start, quotes = old.text.find(words), []
    pieces = pieces_in(old.text)
    for piece in pieces:
        part = old.text[max(start, piece.start) : min(start + len(words), piece.end)]
        if not gist(part):
            continue
        is_cut_off = (piece is pieces[0] and piece.text[0].islower()) or (
            piece is pieces[-1] and piece.text[-1].isalpha() and not ends_sentence(piece.text)
        )
        same = (
            Quote(passage.number, locate(part, sentence) or sentence)
            for passage, sentence in _sentences_with(gist(part), now)
            if (gist(sentence) in source and is_negated(sentence) == piece.negated)
            or (is_cut_off and gist(piece.text) in gist(sentence))
        )
        if not (quote := next(same, None)):
            return []
        quotes.append(quote)
    return quotes


def closest(text: str, passages: Sequence[Passage], limit: int = 1) -> list[Passage]:
    scores = bm25(text, (passage.text for passage in passages))
    ranked = sorted(zip(scores, passages, strict=True), key=lambda pair: -pair[0])
    return [passage for score, passage in ranked[:limit] if score]


def unheard_of(passage: Passage, earlier: str) -> list[Statement]:
    """The passage's sentences that are not in `earlier`, the gist of all that was read before."""
    if gist(passage.text) in earlier:
        return []
    return [piece for piece in pieces_in(passage.text) if gist(piece.text) not in earlier]


def _sentences_with(wanted: str, passages: Sequence[Passage]) -> Iterator[tuple[Passage, str]]:
    for passage in (passage for passage in passages if wanted in gist(passage.text)):
        pieces = pieces_in(passage.text)
        gists = [gist(piece.text) for piece in pieces]
        ends = list(accumulate(map(len, gists)))
        for found in re.finditer(re.escape(wanted), "".join(gists)):
            first = next(p for p, end in zip(pieces, ends, strict=True) if end > found.start())
            last = next(p for p, end in zip(pieces, ends, strict=True) if end >= found.end())
            yield passage, passage.text[first.start : last.end]
