"""Finding quoted words in a passage, and telling whether they bear on a claim."""

import re

from agents.checks.findings import Quote
from agents.checks.statements import Claim, statements_in
from agents.evidence.records import Passage
from agents.text.words import UNSPACED, count_words

_PIECE = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_ELLIPSIS = re.compile(r"\[?(?:\.{3}|…)\]?|\n")
QUOTATION = re.compile(r'"([^"]+)"|“([^”“]+)”|„([^“”]+)[“”]|«([^»]+)»|「([^」]+)」')
# A shorter span in quotation marks is a term or a scare quote, and a shorter quote shows nothing.
_QUOTATION_WORDS, _QUOTE_WORDS = 3, 2


def locate(words: str, text: str) -> str:
    """The exact part of the text that has these words, whatever their case and punctuation."""
    if not (pieces := _PIECE.findall(words)):
        return ""
    if (words := words.strip()) in text:
        return words
    found = re.search(r"[\W_]*".join(map(re.escape, pieces[:120])), text, re.IGNORECASE)
    return found[0] if found else ""


def find_quotes(quoted: str, claim: Claim) -> tuple[Quote, ...]:
    """Find each part of a checker's quote. One part that is in no passage voids them all."""
    quotes = []
    for part in _ELLIPSIS.split(quoted):
        if count_words(part) < _QUOTE_WORDS:
            continue
        found = (Quote(p.number, locate(part, p.text)) for p in claim.passages)
        if not (quote := next((quote for quote in found if quote.text), None)):
            return ()
        quotes.append(quote)
    return tuple(quotes)


def missing_quotations(claim: Claim) -> list[str]:
    """What the claim puts in quotation marks and its passages do not say."""
    quotations = QUOTATION.findall(claim.text)
    if not quotations or any(map(claim.translates, claim.passages)):
        return []
    texts = [*(passage.text for passage in claim.passages), *claim.names]
    return [
        part.strip()
        for groups in quotations
        for part in _ELLIPSIS.split("".join(groups))
        if count_words(part) >= _QUOTATION_WORDS and not any(locate(part, t) for t in texts)
    ]


def bears_on(quotes: tuple[Quote, ...], claim: Claim) -> bool:
    """Whether the quoted sentences are about the claim. Across languages, code cannot tell."""
    passages = {passage.number: passage for passage in claim.passages}
    if any(claim.translates(passages[quote.passage]) for quote in quotes):
        return True
    texts = (sentences_around(quote.text, passages[quote.passage]) for quote in quotes)
    around = {term for text in texts for term in claim.statement.shared_with(text)}
    shared = len(around)
    best = len(claim.statement.shared_with(claim.closest[0][1].text)) if claim.closest else 0
    enough = shared >= 4 or (shared >= 2 and claim.statement.share_in(around) >= 0.25)
    return (enough and shared * 2 >= best) or claim.statement.share_in(around) >= 0.5


def sentences_around(quote: str, passage: Passage) -> str:
    start = passage.text.find(quote)
    touched = [
        s for s in statements_in(passage.text) if s.end > start and s.start < start + len(quote)
    ]
    return passage.text[touched[0].start : touched[-1].end] if touched else quote
