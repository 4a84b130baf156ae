"""Reading a request's wishes by rule, with no model.

Each module reads one kind of wish, and says which other readings its words could bear. A model's
reading is held to those.
"""

import re
from dataclasses import dataclass

from agents.asking.wishes.files import file_asked, without_file
from agents.asking.wishes.headings import headings_asked, without_headings
from agents.asking.wishes.languages import language_asked, without_language
from agents.asking.wishes.size import (
    LEAST_WORDS,
    WORDS,
    read_size,
    remarks_on_form,
    without_size,
)
from agents.evidence.urls import urls_in
from agents.text.sentences import split_sentences
from agents.text.words import terms

__all__ = ["FORM_TERMS", "WORDS", "Wishes", "asks_of", "read_wishes", "squeezed", "topic_of"]

ORDER = re.compile(
    r"^(?:(?:please|now)\s+)?(?:write|draft|prepare|create|produce|give)\b.{0,60}?"
    r"\b(?:on|about|summary of|overview of)\s+",
    re.I,
)
INSTRUCTION = re.compile(
    r"(?:please\s+)?(?:open|start|begin|end|close|include|link|save|export|use|give|cite|keep|answer"
    r"|reply|write|add|avoid|do not|don't|no)\b",
    re.I,
)
# Orders that say how to write, and the words of those that ask for no content either.
MANNER = re.compile(r"(?:please\s+)?(?:link|cite|use|keep|avoid|do not|don't|no|keine)\b", re.I)
FORM_TERMS = frozenset(
    terms(
        """write written give want don't please open start begin end close length long words
        language report whitepaper paper file name save total approximately executive summary
        abstract paragraph sentence one two bullet points references citations cite sources use"""
    )
)


@dataclass(frozen=True)
class Wishes:
    """`short` asks for a format without sections, and `full` for a paper with them.

    `form` holds the sentences whose length or bullets are ruled out or meant for one part only.
    """

    words: int | None = None
    bullets: int | None = None
    short: bool = False
    full: bool = False
    language: str = ""
    file_name: str = ""
    headings: tuple[str, ...] = ()
    form: tuple[str, ...] = ()


def read_wishes(question: str, least_words: int = LEAST_WORDS) -> Wishes:
    question = squeezed(question)
    headings = headings_asked(question)
    size = read_size(question, least_words, has_outline=bool(headings))
    return Wishes(
        words=size.words,
        bullets=size.bullets,
        short=size.short,
        full=size.full,
        language=language_asked(question),
        file_name=file_asked(question),
        headings=tuple(headings),
        form=tuple(remarks_on_form(question, size)),
    )


def topic_of(question: str) -> str:
    """What to search for: the question without its addresses and its orders about form."""
    first, *rest = _sentences(question) or [question]
    topic = " ".join([ORDER.sub("", first), *(s for s in rest if not INSTRUCTION.match(s))])
    return without_size(topic).strip(" .,;:")[:300] or question[:300]


def asks_of(question: str) -> list[str]:
    """The sentences that ask for content: the checklist that can be had without a model."""
    first, *rest = _sentences(question) or [question]
    asks = (s.rstrip(" .") for s in rest if _has_content(s) and not MANNER.match(s))
    return [without_size(ORDER.sub("", first)).strip(" .,;:"), *asks]


def _has_content(text: str) -> bool:
    return not FORM_TERMS.issuperset(terms(without_size(text)))


def squeezed(question: str) -> str:
    """Without long runs of blanks, over which the patterns would backtrack for seconds."""
    return re.sub(r"\s{2,}", lambda run: "\n" * min(run[0].count("\n"), 2) or " ", question)


def _sentences(question: str) -> list[str]:
    text = without_language(without_file(without_headings(squeezed(question))))
    for url in urls_in(question):
        text = text.replace(url, " ")
    return split_sentences(" ".join(text.split()))
