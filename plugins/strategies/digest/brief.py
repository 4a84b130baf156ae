"""Choosing sentences to quote, and setting them out as a brief."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from agents.api import (
    Passage,
    bm25,
    count_words,
    current_run,
    ends_sentence,
    escape_markdown,
    plain_plan,
    split_sentences,
    terms,
)

SHORTEST, LONGEST = 5, 90
SUMMARY_SENTENCES = 2
# Program code, and table rows set out as "Name: value; Name: value", do not read as prose.
NOT_PROSE = re.compile(r"[=|{}]|\w\(\w*[\"),]|; \w+( \w+)?: ")
# Sentences that share this much of their terms say the same thing.
SAME = 0.8


@dataclass(frozen=True)
class Quote:
    text: str
    passage: Passage
    opens_paragraph: bool

    def __str__(self) -> str:
        return f"{escape_markdown(self.text)} {self.passage.marker}"


def arrange(title: str) -> str:
    run, request = current_run(), current_run().request
    depth = max(request.expected_words // 15, 20)
    quotes = _quotes(run.research.best_overall(depth))
    heading = f"# {escape_markdown(title)}"
    if request.bullets:
        return "\n".join([f"{heading}\n", *(f"- {q}" for q in _telling(quotes)[: request.bullets])])
    if request.is_short and not run.brief.headings:
        return f"{heading}\n\n{_paragraphs(_fill(quotes, request.expected_words))}"

    summary = _telling(_fill(quotes, request.expected_words))[
        : min(SUMMARY_SENTENCES, len(quotes) - 1)
    ]
    words = request.expected_words - sum(count_words(quote.text) for quote in summary)
    rest = [quote for quote in quotes if quote not in summary]
    sections: dict[str, list[Quote]] = {}
    if plan := run.agreed_plan or (run.brief.headings and plain_plan()):
        for section in plan.sections:
            taken = [*summary, *(quote for chosen in sections.values() for quote in chosen)]
            found = _quotes(run.research.best([*section.queries, section.heading], depth), taken)
            if not found:
                run.note("not_found", topic=section.heading)
            sections[section.heading] = _fill(found, words // len(plan.sections))
    else:
        for quote in _fill(rest, words):
            sections.setdefault(run.evidence.origins[quote.passage.origin].title, []).append(quote)
    opening = " ".join(map(str, summary))
    # Someone who names the headings gets no other.
    parts = [] if run.brief.headings else [(run.labels["summary"], opening)]
    parts += [(name, _paragraphs(chosen)) for name, chosen in sections.items()]
    written = (f"## {escape_markdown(name)}\n\n{text}" for name, text in parts if text)
    return "\n\n".join([heading, *([opening] if run.brief.headings else []), *written])


def _quotes(passages: list[Passage], taken: Iterable[Quote] = ()) -> list[Quote]:
    """The passages' whole sentences, in order, each said once. Failing that, their lines."""
    seen = [set(terms(quote.text)) for quote in taken]
    quotes = []
    for passage in passages:
        for paragraph in passage.text.split("\n\n"):
            for place, sentence in enumerate(split_sentences(paragraph)):
                gist = set(terms(sentence))
                if gist and not any(len(gist & old) >= SAME * len(gist | old) for old in seen):
                    seen.append(gist)
                    quotes.append(Quote(sentence, passage, opens_paragraph=place == 0))
    prose = [quote for quote in quotes if _is_prose(quote.text)]
    return prose if len(prose) * 4 >= len(quotes) else quotes


def _is_prose(text: str) -> bool:
    fits = SHORTEST <= count_words(text) <= LONGEST
    return fits and ends_sentence(text) and not NOT_PROSE.search(text)


def _telling(quotes: list[Quote]) -> list[Quote]:
    """The sentence of each passage that best stands for it, best passage first; then the rest."""
    scores = bm25(current_run().topic, (q.text for q in quotes))
    best: dict[int, tuple[float, Quote]] = {}
    for score, quote in zip(scores, quotes, strict=True):
        # A paragraph's first sentence needs no other to be understood.
        weight = score * (3 if quote.opens_paragraph else 1)
        if weight > best.get(quote.passage.number, (-1, quote))[0]:
            best[quote.passage.number] = (weight, quote)
    return list(dict.fromkeys([*(quote for _, quote in best.values()), *quotes]))


def _fill(quotes: list[Quote], words: int) -> list[Quote]:
    chosen: list[Quote] = []
    for quote in quotes:
        if chosen and count_words(quote.text) > 2 * words:
            break
        chosen.append(quote)
        words -= count_words(quote.text)
    return chosen


def _paragraphs(quotes: list[Quote]) -> str:
    by_passage: dict[int, list[str]] = {}
    for quote in quotes:
        by_passage.setdefault(quote.passage.number, []).append(str(quote))
    return "\n\n".join(" ".join(sentences) for sentences in by_passage.values())
