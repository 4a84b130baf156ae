"""Holding each claim against what it cites, and not against whatever else was read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from agents.audit import prompts
from agents.checks.argument import Point
from agents.checks.citing import Citer
from agents.checks.findings import Finding
from agents.checks.rules import verbatim
from agents.checks.statements import Claim
from agents.evidence.store import Evidence

_CITED, _FURTHER = 2, 4


@dataclass(frozen=True)
class Remit:
    """The origins that a claim `cited`, and those that its paragraph did, which come first.

    Where it is not `closed`, other sources may make up what the cited ones lack.
    """

    cited: frozenset[int] = frozenset()
    nearby: frozenset[int] = frozenset()
    closed: bool = False


class ScopedCiter(Citer):
    """`scopes` are by the claims' places."""

    def __init__(self, evidence: Evidence, language: str, scopes: Mapping[int, Remit]) -> None:
        # No request: whatever the author takes as given is itself to be checked.
        super().__init__(evidence, language, request="")
        self._scopes = scopes
        self._citers: dict[frozenset[int], tuple[int, Citer]] = {}

    def closest(self, text: str, origins: Iterable[int]) -> list[int]:
        """The passages of each origin that are most like the text, or else its first."""
        found = []
        for origin in sorted(origins):
            evidence = self._within(frozenset([origin])).evidence
            best = evidence.search(text, _CITED) or list(evidence.passages.values())[:_CITED]
            found += [passage.number for passage in best]
        return found

    def first_look(self, line: Point, cited: Sequence[int]) -> Claim:
        scope, text = self._scopes[line.place], line.statement.text
        if not scope.cited:
            claim = super().first_look(line, [])
            near = self._within(scope.nearby).search(text, _FURTHER)
            return replace(claim, further=(*near, *claim.further))
        own = self._within(scope.cited)
        claim = own.first_look(replace(line, nearby=()), cited)
        if verbatim(claim.statement, claim.passages):
            return claim
        claim = replace(claim, further=tuple(own.search(text, _FURTHER)))
        passages = " ".join(f"P{passage.number}" for passage in claim.shown)
        remark = prompts.CITES if scope.closed else prompts.CITES_IN_PART
        return replace(claim, remarks=(remark.format(passages=passages),))

    def second_look(self, claim: Claim, finding: Finding, known: Iterable[int]) -> Claim:
        scope, known = self._scopes[claim.place], list(known)
        if origins := scope.cited or scope.nearby:
            claim = self._within(origins).second_look(claim, finding, known)
        return claim if scope.closed else super().second_look(claim, finding, known)

    def _within(self, origins: frozenset[int]) -> Citer:
        """A citer that knows only these origins. A search may since have added to them."""
        sources = [self.evidence.origins[number] for number in sorted(origins)]
        passages = [passage for origin in sources for passage in self.evidence.of(origin)]
        if origins not in self._citers or self._citers[origins][0] != len(passages):
            citer = Citer(Evidence(sources, passages), self.language, self.request)
            self._citers[origins] = (len(passages), citer)
        return self._citers[origins][1]
