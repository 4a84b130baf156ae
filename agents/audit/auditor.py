"""Checking a document's assertions, and telling the outcomes apart."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from agents.audit.layout import Assertion, Layout
from agents.audit.quotations import by_code
from agents.audit.scopes import Remit, ScopedCiter
from agents.audit.targets import Target
from agents.checks.findings import Labels
from agents.checks.statements import Claim, Statement
from agents.checks.verifier import Verifier
from agents.paper.draft import Audited, AuditOutcome, Draft, Row, Sentence

_FOUND = ("passages", "verdict", "quotes", "reason", "kind", "workings")


@dataclass
class Followed:
    """What came of a document's citations: the origin that each led to, or why it led nowhere.

    `faults` are those of dead links. `unsearched` holds the places of the assertions that the
    chosen sources were not searched for.
    """

    origins: dict[Target, int] = field(default_factory=dict)
    faults: dict[Target, str] = field(default_factory=dict)
    gaps: dict[Target, str] = field(default_factory=dict)
    unsearched: Collection[int] = ()

    def origins_of(self, targets: list[Target]) -> frozenset[int]:
        return frozenset(self.origins[target] for target in targets if target in self.origins)


class Auditor:
    """The verifier must keep words, and its evidence must hold no copy of the document."""

    def __init__(self, verifier: Verifier, followed: Followed, labels: Labels) -> None:
        self._verifier, self._followed, self._labels = verifier, followed, labels
        self._evidence = verifier.evidence

    async def audit(self, layout: Layout) -> Draft:
        language, assertions = self._verifier.language, dict(enumerate(layout.assertions, 1))
        scopes = {place: self._scope(assertion) for place, assertion in assertions.items()}
        citer = ScopedCiter(self._evidence, language, scopes)
        for place, assertion in assertions.items():
            assertion.bare.passages = citer.closest(assertion.bare.text, scopes[place].cited)
        draft = await self._verifier.examine(layout.title, layout.bare_blocks, citer=citer)
        ids = {assertion.bare.id: assertion.written.id for assertion in layout.assertions}
        for place, assertion in assertions.items():
            bare, cited = assertion.bare, scopes[place].cited
            if bare.verdict not in (None, "supported") and not self._verifier.has_capable_judge:
                self._settle_by_code(bare, citer, cited, has_failed=bool(draft.check_failure))
            outcome = self._conclude(assertion, place, cited)
            _record(assertion, outcome, ids)
        dead = dict.fromkeys(self._followed.faults.values())
        audited = Audited(name=layout.name, links=layout.links, is_numbered=layout.is_numbered)
        whole = {"title": layout.title or layout.name, "blocks": layout.blocks, "audited": audited}
        return draft.model_copy(update=whole | {"notes": [*dead, *draft.notes]})

    def _scope(self, assertion: Assertion) -> Remit:
        cited = self._followed.origins_of(assertion.targets)
        # A reference with no address may be among the chosen sources under any name.
        is_whole = not assertion.is_partly_cited and self._followed.gaps.keys().isdisjoint(
            assertion.targets
        )
        return Remit(cited, self._followed.origins_of(assertion.nearby), bool(cited) and is_whole)

    def _settle_by_code(
        self, bare: Sentence, citer: ScopedCiter, cited: frozenset[int], has_failed: bool
    ) -> None:
        found = [] if cited else [passage.number for passage in citer.search(bare.text)]
        passages = tuple(citer.exhibits(dict.fromkeys([*bare.passages, *found])))
        finding = by_code(Claim(Statement(bare.text), passages, citer.language), self._labels)
        if not finding or bare.verdict == "contradicted":
            return
        if finding.quotes or (bare.verdict == "unchecked" and not has_failed):
            bare.verdict, bare.reason = finding.verdict, finding.reason
            bare.quotes = [quote.text for quote in finding.quotes]
            bare.passages = [quote.passage for quote in finding.quotes] or bare.passages

    def _conclude(
        self, assertion: Assertion, place: int, cited: frozenset[int]
    ) -> AuditOutcome | None:
        """The outcome. A verdict that does not hold for the cited source is changed to suit."""
        bare, followed = assertion.bare, self._followed
        faults = [followed.faults[t] for t in assertion.targets if t in followed.faults]
        gaps = [followed.gaps[t] for t in assertion.targets if t in followed.gaps]
        is_borrowed = bare.verdict == "supported" and self._is_borrowed(bare, cited)
        if bare.verdict == "contradicted":
            bare.reason = " ".join([bare.reason, *faults])
            return "contradicted"
        if faults and (not cited or is_borrowed or bare.verdict != "supported"):
            elsewhere = [self._labels["audit_elsewhere"]] * (bare.verdict == "supported")
            said = [bare.reason] if cited and not elsewhere else elsewhere * bool(bare.quotes)
            bare.verdict, bare.reason = "unchecked", " ".join([*faults, *said])
            bare.passages = bare.passages if cited or bare.quotes else []
            return "unreadable_link"
        if cited and is_borrowed and not gaps:
            bare.verdict, bare.reason = "unsupported", self._labels["audit_elsewhere"]
            return "not_in_source"
        if bare.verdict is None:
            return None
        if bare.verdict != "supported" and not cited:
            gaps += (followed.faults[t] for t in assertion.nearby if t in followed.faults)
            if place in followed.unsearched:
                bare.verdict, gaps = "unchecked", [*gaps, self._labels["audit_unsearched"]]
        bare.reason = " ".join([bare.reason, *gaps, *faults]).strip()
        if bare.verdict in ("supported", "unchecked"):
            return "supported" if bare.verdict == "supported" else "unchecked"
        return "not_in_source" if cited else "no_source"

    def _is_borrowed(self, bare: Sentence, cited: frozenset[int]) -> bool:
        """Whether a fact's support lies wholly outside what it cites."""
        passages = (self._evidence.passages[number] for number in bare.passages)
        own = [passage.text for passage in passages if passage.origin in cited]
        is_own = any(quote in text for quote in bare.quotes for text in own)
        return bare.kind == "fact" and bool(bare.quotes) and not is_own


def _record(assertion: Assertion, outcome: AuditOutcome | None, ids: Mapping[str, str]) -> None:
    written, bare = assertion.written, assertion.bare
    if outcome is None:
        return
    for name in _FOUND:
        setattr(written, name, getattr(bare, name))
    written.outcome, written.rests_on = outcome, [ids[other] for other in bare.rests_on]
    written.cites = list(dict.fromkeys(target.name for target in assertion.targets))
    if isinstance(written, Row) and isinstance(bare, Row) and outcome != "unreadable_link":
        written.doubted = bare.doubted
