"""Choosing the passages to check a claim against, and those to cite for it afterwards."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice

from agents.checks.argument import Point
from agents.checks.disagreements import rivals
from agents.checks.figures import declared_scales, figure_doubts, numbers_of
from agents.checks.findings import Finding
from agents.checks.quotes import missing_quotations
from agents.checks.rules import verbatim
from agents.checks.statements import Claim, Exhibit, terms_in
from agents.evidence.records import Passage
from agents.evidence.store import Evidence

# Searches the report's documents, adds the hits to the evidence and returns them.
Search = Callable[[str], Awaitable[Sequence[Passage]]]
# Shares of a claim's terms: a passage is about the claim, or is likely to hold all of it.
RELATED, LIKELY = 0.3, 0.6
_HITS = 6


class Citer:
    def __init__(self, evidence: Evidence, language: str, request: str) -> None:
        self.evidence, self.language, self.request = evidence, language, request
        self._scales: dict[int, frozenset[float]] = {}
        self._exhibits: dict[int, Exhibit] = {}

    def exhibits(self, numbers: Iterable[int]) -> list[Exhibit]:
        known = self.evidence.passages
        return [self._exhibit(known[number]) for number in numbers if number in known]

    def search(self, words: str, limit: int = _HITS) -> list[Exhibit]:
        return self.exhibits(passage.number for passage in self.evidence.search(words, limit))

    def first_look(self, line: Point, cited: Sequence[int]) -> Claim:
        """The cited passages, joined or replaced by better ones where they fall short."""
        statement, own, near = line.statement, self.exhibits(cited), self.exhibits(line.nearby)
        claim = Claim(
            statement,
            tuple(own),
            self.language,
            place=line.place,
            cells=line.cells,
            scales=line.scales,
            request=self.request,
        )
        found = self.search(statement.text)
        # Among many passages on one subject, a search can miss the very one that was copied.
        copied = self.evidence.holding(statement.text)
        if quote := verbatim(statement, chain(own, near, copied, found)):
            related = [p for p in own if statement.share_in(terms_in(p.text)) >= RELATED]
            return claim.against([*self.exhibits([quote.passage]), *related])
        # A label such as "Restore." matches passages on anything.
        claim = _completed(claim, near, found if len(statement.terms) > 2 else [])
        # A source that seems to tell it differently is shown too, so that a conflict comes out.
        origins = {passage.origin for passage in claim.passages}
        others = (passage for passage in found if passage.origin not in origins)
        rival = self.exhibits(p.number for p, _ in islice(rivals(statement, others), 1))
        return replace(claim, further=(*([] if own else near[:3]), *rival))

    def second_look(self, claim: Claim, finding: Finding, known: Iterable[int]) -> Claim:
        """The claim with what else the evidence has on it. `known` are passages to show anyway."""
        found = self.exhibits(known) + self.search(finding.search) + self.search(claim.text, 4)
        for _, number in numbers_of(claim):
            if number.is_amount and number.text in finding.reason:
                found += self.search(number.text, 2)
        return replace(claim, further=(*claim.further, *found))

    def citations(self, claim: Claim, finding: Finding, cited: Sequence[int]) -> list[int]:
        """The passages to show: a citation that plays no part in the support is left out."""
        quoted = list(dict.fromkeys(quote.passage for quote in finding.quotes))
        if finding.verdict == "unchecked" and not (cited or quoted):
            return [passage.number for passage in claim.passages]
        if finding.is_absence and finding.verdict == "supported":
            # What a search turned up in place of the thing is no evidence for the reader.
            return list(cited)
        if finding.kind == "assessment" and finding.verdict == "supported":
            # A judgment shows the claims that it rests on, and need not repeat their citations.
            inputs = [i.passage for w in finding.workings for i in w.inputs if i.passage]
            others = [] if cited or finding.premises else quoted
            return list(dict.fromkeys([*cited, *inputs, *others]))
        if not quoted or finding.verdict != "supported" or finding.kind != "fact":
            return list(dict.fromkeys([*cited, *quoted]))
        kept = self.exhibits(quoted)
        # If the support lay elsewhere, the writer's citations are not taken on trust.
        cited = [] if set(cited).isdisjoint(quoted) else cited
        for passage in claim.passages:
            share = claim.statement.share_in(terms_in(passage.text))
            fits = passage.number in cited and (share >= RELATED or claim.translates(passage))
            if passage not in kept and (fits or _adds(claim, kept, passage)):
                kept.append(passage)
        numbers = [passage.number for passage in kept]
        return [n for n in cited if n in numbers] + [n for n in numbers if n not in cited]

    def _exhibit(self, passage: Passage) -> Exhibit:
        if passage.number not in self._exhibits:
            source, scales = "", frozenset[float]()
            if origin := self.evidence.origins.get(passage.origin):
                # What the writer was told about the source, and so may have used.
                details = origin.details
                facts = (origin.title[:100], details.patent_number, details.assignee)
                source = ", ".join(filter(None, (*facts, details.published, *details.authors[:2])))
                if origin.number not in self._scales:
                    texts = (other.text for other in self.evidence.of(origin))
                    counts = Counter(s for text in texts for s in sorted(declared_scales(text)))
                    self._scales[origin.number] = frozenset(dict(counts.most_common(1)))
                scales = self._scales[origin.number]
            # A chart has no part in the check, and would make the passage unhashable.
            fields = vars(passage) | {"chart": None, "source": source, "usual_scales": scales}
            self._exhibits[passage.number] = Exhibit(**fields)
        return self._exhibits[passage.number]


def _completed(claim: Claim, near: list[Exhibit], found: list[Exhibit]) -> Claim:
    own = claim.passages
    fits = claim.coverage >= LIKELY or any(map(claim.translates, own))
    if fits and not _lacks(claim):
        return claim
    best = _most_promising(claim.against([p]) for p in [*near, *found] if p not in own)
    if best and (not own or _promise(best) > _promise(claim) + 0.15):
        return claim.against([*own, *best.passages])
    # Words cannot lead to a passage in another language, but a neighbour's citation can.
    return claim if own else claim.against(filter(claim.translates, [*near[:2], *found[:1]]))


def _lacks(claim: Claim) -> bool:
    return bool(figure_doubts(claim) or missing_quotations(claim))


def _promise(claim: Claim) -> float:
    return claim.coverage - (0.5 if _lacks(claim) else 0)


def _adds(claim: Claim, kept: list[Exhibit], passage: Exhibit) -> bool:
    return _promise(claim.against([*kept, passage])) > _promise(claim.against(kept)) + 0.15


def _most_promising(options: Iterable[Claim]) -> Claim | None:
    """Looking for figures is slow, so it is left out where coverage alone rules an option out."""
    best, at_least = None, -1.0
    for option in sorted(options, key=lambda option: -option.coverage):
        if option.coverage >= max(at_least, RELATED) and (promise := _promise(option)) >= at_least:
            best, at_least = option, promise + 1e-9
    return best
