"""Setting an edition on today's evidence, and telling which claims have lost theirs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from agents.checks.statements import Statement, pieces_in
from agents.checks.wording import is_negated
from agents.evidence.records import Passage
from agents.evidence.store import Evidence
from agents.paper.draft import Draft, Figure, Sentence
from agents.paper.exposure import passages_in
from agents.refreshing.finding import closest, found_again, gist, gist_of
from agents.text.labels import ENGLISH

# What each earlier origin, by its number, says today.
Successors = Mapping[int, Sequence[Passage]]


@dataclass
class Carried:
    """The `draft` cites today's passages. Each `stale` claim comes with its old self."""

    draft: Draft
    stale: list[tuple[Sentence, Sentence]] = field(default_factory=list)


def carry(edition: Draft, earlier: Evidence, successors: Successors) -> Carried:
    """No word changes. A stale claim is left `unchecked`, citing what is most like its evidence."""
    mover = _Mover(earlier, successors)
    draft = edition.model_copy(deep=True, update={"dropped": [], "revision_failure": ""})
    carried = Carried(draft)
    for sentence, old in zip(draft.sentences, edition.sentences, strict=True):
        if not mover.move(sentence) and sentence.verdict:
            sentence.verdict, sentence.verified_by, sentence.original = "unchecked", None, ""
            sentence.quotes, sentence.workings = [], []
            carried.stale.append((sentence, old))
    draft.disagreements = [sentence for sentence in draft.disagreements if mover.move(sentence)]
    draft.blocks = [b for b in draft.blocks if not isinstance(b, Figure) or mover.redraw(b)]
    return carried


def absences(draft: Draft) -> list[Sentence]:
    """What says that something was not found. It quotes nothing, so only news can overtake it."""
    searched = (draft.labels.get("check_searched") or ENGLISH["check_searched"]).partition("{")[0]
    return [
        sentence
        for sentence in draft.sentences
        if (searched and sentence.reason.startswith(searched))
        or (is_negated(sentence.text) and not (sentence.passages or sentence.rests_on))
    ]


class _Mover:
    def __init__(self, earlier: Evidence, successors: Successors) -> None:
        self._earlier, self._successors = earlier, successors
        self._sources = {n: gist_of(earlier.of(earlier.origins[n])) for n in successors}

    def move(self, sentence: Sentence) -> bool:
        """Have it cite today's passages, and say whether all that it stood on is still there."""
        numbers = dict.fromkeys([*sentence.passages, *sorted(passages_in(sentence.model_dump()))])
        cited = [self._earlier.passages[n] for n in numbers if n in self._earlier.passages]
        holds, quotes = len(cited) == len(numbers), []
        grounds = {old.number: _quoted(sentence, old) for old in cited}
        if not any(grounds.values()) and not sentence.rests_on:
            grounds = {old.number: _likely(sentence, old) for old in cited}
        moved: dict[int, list[int]] = {}
        for old in cited:
            now, source = self._successors.get(old.origin, ()), self._sources.get(old.origin, "")
            found = {words: found_again(words, old, source, now) for words in grounds[old.number]}
            holds = holds and all(found.values())
            quotes += [q.text for words in sentence.quotes for q in found.get(words, ())]
            places = [quote.passage for each in found.values() for quote in each]
            if not (places and all(found.values())):
                places += [p.number for p in closest(f"{sentence.text} {old.text}", now)]
            moved[old.number] = places
        sentence.passages = list(
            dict.fromkeys(new for n in sentence.passages for new in moved.get(n, ()))
        )
        sentence.quotes = list(dict.fromkeys(quotes))
        for given in (given for working in sentence.workings for given in working.inputs):
            if given.passage is not None:
                given.passage = next(iter(moved.get(given.passage, ())), None)
        return holds

    def redraw(self, figure: Figure) -> bool:
        """Give it today's numbers, and say whether there are any."""
        old = self._earlier.passages.get(figure.passage)
        charts = [p for p in self._successors.get(old.origin, ()) if p.chart] if old else []
        same = [p for p in charts if old and p.text == old.text]
        for passage in same[:1] or closest(old.text if old else "", charts):
            assert passage.chart
            figure.chart = passage.chart.model_copy(update={"title": figure.chart.title})
            figure.passage = passage.number
            return True
        return False


def _quoted(sentence: Sentence, passage: Passage) -> list[str]:
    """The passage's words on which the check passed the claim, a calculation's inputs included."""
    quotes = [quote for quote in sentence.quotes if gist(quote) and quote in passage.text]
    inputs = (i for w in sentence.workings for i in w.inputs if i.passage == passage.number)
    unquoted = {gist(i.value) for i in inputs if gist(i.value) not in "".join(map(gist, quotes))}
    pieces = pieces_in(passage.text)
    return quotes + [p.text for p in pieces if any(value in gist(p.text) for value in unquoted)]


def _likely(sentence: Sentence, passage: Passage) -> list[str]:
    """With nothing quoted, whatever shares most words with the claim stands for its evidence."""
    claim = Statement(sentence.text)
    shared = {p.text: len(claim.terms & p.terms) for p in pieces_in(passage.text) if gist(p.text)}
    best = max(shared.values(), default=0)
    return [text for text, count in shared.items() if count * 2 >= best]
