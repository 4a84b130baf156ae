"""What a revision changes in an edition, sentence by sentence."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from agents.paper.draft import Code, Draft, Figure, Heading, Sentence, sentences_in
from agents.paper.plain import plain_value
from agents.text.words import terms

# How like its new wording a sentence is, where it stood and elsewhere.
ALIKE, ALIKE_ELSEWHERE = 0.25, 0.6
# Whether it is a heading, and its words.
Line = tuple[bool, str]


@dataclass(frozen=True)
class Change:
    """`unsupported` keeps its words, which the evidence no longer bears out."""

    kind: Literal["changed", "added", "removed", "unsupported"]
    heading: str
    before: Sentence | None
    after: Sentence | None


def changes(old: Draft, new: Draft, *, same_evidence: bool = False) -> list[Change]:
    """In reading order. Only on the `same_evidence` does another citation count as a change."""
    before, after = list(_lines(old)), list(_lines(new))
    partners = _partners(*([(s.text == h, s.text) for h, s in side] for side in (before, after)))
    found: list[tuple[float, Change]] = []
    for at, (heading, sentence) in enumerate(after):
        earlier = before[partners[at]][1] if at in partners else None
        if earlier is None:
            found.append((at, Change("added", heading, None, sentence)))
        elif earlier.text == sentence.text and sentence.doubtful and not earlier.doubtful:
            found.append((at, Change("unsupported", heading, earlier, sentence)))
        elif earlier.text != sentence.text or (
            same_evidence and set(earlier.passages) != set(sentence.passages)
        ):
            found.append((at, Change("changed", heading, earlier, sentence)))
    now, last = {was: at for at, was in partners.items()}, -1
    for was, (heading, sentence) in enumerate(before):
        last = now.get(was, last)
        if was not in now:
            found.append((last + 0.5, Change("removed", heading, sentence, None)))
    return [change for _, change in sorted(found, key=lambda pair: pair[0])]


def likeness(one: str, other: str) -> float:
    """From 0 to 1. Figures are left out where there are words, since figures are what changes."""
    first, second = set(terms(one)), set(terms(other))
    words = {term for term in first | second if not term[0].isdigit()} or first | second
    size = len(first & words) + len(second & words)
    by_words = 2 * len(first & second & words) / size if size else 0
    # Among rows that differ only in their figures, the one that shares most of those wins.
    return 0.9 * by_words + 0.1 * len(first & second) / (len(first | second) or 1)


def _lines(draft: Draft) -> Iterator[tuple[str, Sentence]]:
    heading = ""
    yield draft.title, Sentence(text=draft.title)
    for block in draft.blocks:
        if isinstance(block, Heading | Code):
            heading = block.text if isinstance(block, Heading) else heading
            yield heading, Sentence(text=block.text)
        elif isinstance(block, Figure):
            chart = block.chart
            rows = zip(chart.x, *chart.series.values(), strict=False)
            values = "; ".join(" ".join(map(plain_value, row)) for row in rows)
            yield heading, Sentence(text=f"{chart.title}: {values}", passages=[block.passage])
        yield from ((heading, sentence) for sentence in sentences_in(block))


def _partners(before: list[Line], after: list[Line]) -> dict[int, int]:
    """For each place in `after`, the place in `before` of the same line or its old wording."""
    partners: dict[int, int] = {}
    stretches = []
    for tag, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag == "equal":
            partners |= zip(range(k, m), range(i, j), strict=True)
        else:
            stretches.append((range(i, j), range(k, m)))

    def pair(olds: range, news: range, least: float) -> None:
        taken = set(partners.values())
        scores = [
            (2 if before[was] == after[at] else likeness(before[was][1], after[at][1]), at, was)
            for at in news
            if at not in partners
            for was in olds
            if was not in taken and before[was][0] == after[at][0]
        ]
        for score, at, was in sorted(scores, key=lambda entry: -entry[0]):
            if score >= least and at not in partners and was not in taken:
                partners[at] = was
                taken.add(was)

    everywhere = range(len(before)), range(len(after))
    pair(*everywhere, least=2)
    for olds, news in stretches:
        # A mended typo can leave a heading with no word that it had.
        is_respelt = len(olds) == len(news) == 1 and (
            SequenceMatcher(None, before[olds[0]][1], after[news[0]][1]).ratio() >= ALIKE_ELSEWHERE
        )
        pair(olds, news, 0 if is_respelt else ALIKE)
    pair(*everywhere, least=ALIKE_ELSEWHERE)
    return partners
