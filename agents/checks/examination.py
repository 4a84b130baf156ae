"""The rounds of one check: a first look, a second with more evidence, and repair."""

import asyncio
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from agents.checks import prompts
from agents.checks.argument import Argument
from agents.checks.assessor import Assessor
from agents.checks.citing import RELATED, Citer, Search
from agents.checks.findings import Finding, say
from agents.checks.grounding import ground
from agents.checks.rewriting import rewrite_claims
from agents.checks.statements import Claim
from agents.errors import FootnoteError
from agents.llm.model import Model


class Examination:
    """`claims` and `findings` are by place. A place with a finding but no claim is settled already.

    `twins` maps a statement that repeats another to that one, whose finding it shares.
    """

    def __init__(
        self,
        argument: Argument,
        claims: dict[int, Claim],
        findings: dict[int, Finding],
        twins: Mapping[int, int],
        citer: Citer,
        assessor: Assessor,
    ) -> None:
        self.argument, self.claims, self.findings = argument, claims, findings
        self._twins, self.citer, self._assessor = twins, citer, assessor

    def concluded(self) -> dict[int, Finding]:
        findings = self.findings | {twin: self.findings[of] for twin, of in self._twins.items()}
        return ground(findings, self.argument, self._assessor.labels)

    async def first_look(self) -> None:
        fresh = [claim for place, claim in self.claims.items() if place not in self.findings]
        known = frozenset(p for p, found in self.findings.items() if found.verdict != "supported")
        self.findings |= await self._assess(fresh, replace(self.argument, doubted=known))

    async def second_look(self, search: Search | None) -> None:
        """Search for what is missing or is said to be, and ask again where there is news."""
        if not self._assessor.has_capable_judge:
            return
        concluded = self.concluded()
        places = [
            place
            for place in self.claims
            if not concluded[place].is_interrupted
            and (concluded[place].verdict != "supported" or self.findings[place].awaits_search)
        ]
        searched = {place for place in places if self.findings[place].awaits_search}
        claims = await asyncio.gather(*(self._widened(p, concluded, search) for p in places))
        asked = [claim for claim in claims if claim]
        second = await self._assess(asked, self._marked())
        # These passed, but for what they rest on, and that may itself pass now.
        leaning = {p for p in second if self.findings[p].verdict == "supported"} - searched
        for place in second.keys() - leaning:
            # Where the judge fails now, a doubt that it has stated stands.
            if not (second[place].is_interrupted and self.findings[place].failed):
                self.findings[place] = replace(second[place], search=self.findings[place].search)
        concluded = self.concluded()
        for place in leaning:
            if concluded[place].verdict != "supported" and second[place].verdict == "supported":
                self.findings[place] = second[place]
        self.claims |= {claim.place: replace(claim, remarks=()) for claim in asked}
        for place in places:
            finding = self.findings[place]
            if place in searched and finding.verdict == "supported":
                words = finding.search or self.claims[place].text
                reason = say(self._assessor.labels, "searched", words=words)
                self.findings[place] = replace(finding, reason=reason)

    async def repair(self, writer: Model, protected: Collection[int]) -> None:
        """Reword failed facts. A wording stays only if it then passes in its place."""
        if self._assessor.has_weak_judge:
            return
        faulty = {
            place: replace(claim, remarks=(prompts.FAULT.format(reason=found.reason),))
            for place, claim in self.claims.items()
            if place not in protected and _can_be_mended(claim, found := self.findings[place])
        }
        wordings = await rewrite_claims(writer, faulty, self._marked(), self._assessor.report)
        tries = {
            place: replace(
                faulty[place],
                statement=wording,
                remarks=(prompts.REWORDED.format(original=faulty[place].text),),
            )
            for place, wording in wordings.items()
        }
        wordings |= {twin: wordings[of] for twin, of in self._twins.items() if of in wordings}
        # What relied on the old wording may not follow from the new.
        leaning = [
            claim
            for place, claim in self.claims.items()
            if place not in tries and not wordings.keys().isdisjoint(_relied(self.findings[place]))
        ]
        before = self.findings
        reworded = self._marked().reworded(wordings)
        self.findings = before | await self._assess([*tries.values(), *leaning], reworded)
        concluded = self.concluded()
        kept = {place for place in wordings if concluded[place].verdict == "supported"}
        undone = [c.place for c in leaning if kept.isdisjoint(_relied(before[c.place]))]
        self.findings |= {place: before[place] for place in [*(tries.keys() - kept), *undone]}
        self.claims |= {place: tries[place] for place in kept if place in tries}
        self.argument = self.argument.reworded({place: wordings[place] for place in kept})

    async def _assess(self, claims: list[Claim], argument: Argument) -> dict[int, Finding]:
        findings = await self._assessor.assess(claims, argument)
        return {claim.place: finding for claim, finding in zip(claims, findings, strict=True)}

    def _marked(self) -> Argument:
        """The report with those statements marked that failed on their own account."""
        failed = {place for place, finding in self.findings.items() if finding.failed}
        failed |= {twin for twin, of in self._twins.items() if of in failed}
        # One that code alone refused often lacks only its working, and is about to pass.
        unsure = {place for place in self.claims if self.findings[place].is_overruled}
        return replace(self.argument, doubted=frozenset(failed - unsure))

    async def _widened(
        self, place: int, concluded: Mapping[int, Finding], search: Search | None
    ) -> Claim | None:
        claim, own, finding = self.claims[place], self.findings[place], concluded[place]
        words = finding.search or claim.text
        known = [quote.passage for quote in finding.quotes]
        if search and (own.verdict != "supported" or own.awaits_search):
            try:
                known += (passage.number for passage in await search(words))
            except FootnoteError as error:
                failure = f"The check could not search the documents. {error}"
                if own.awaits_search:
                    self.findings[place] = self._assessor.interrupted(failure)
                    return None
                self._assessor.report(failure)
        # The same point may be made, and sourced, elsewhere in the report.
        akin = [*finding.premises, *(line.place for line in self.argument.most_like(place))]
        known += (q.passage for p in akin if p in concluded for q in concluded[p].quotes[:3])
        wider = self.citer.second_look(claim, finding, known)
        lost = [f"S{p}" for p in _relied(own) if p in self._marked().doubted]
        if own.awaits_search and not lost:
            remark = prompts.SEARCHED.format(words=words)
        elif own.verdict == "supported" and lost:
            remark = prompts.LOST_PREMISE.format(places=", ".join(lost))
        elif finding.is_overruled:
            remark = prompts.OVERRULED.format(reason=finding.reason)
        elif own.verdict == "supported":
            return None
        else:
            remark = prompts.LOOK_AGAIN.format(reason=finding.reason)
        is_news = lost or finding.is_overruled or len(wider.shown) > len(claim.shown)
        return replace(wider, remarks=(remark,)) if is_news else None


def _relied(finding: Finding) -> Iterable[int]:
    return dict.fromkeys([*finding.premises, *(p for need in finding.needs for p in sorted(need))])


def _can_be_mended(claim: Claim, finding: Finding) -> bool:
    """Rows and judgments are marked instead: rewording one would change what the report finds."""
    if not finding.failed or claim.cells or finding.kind == "assessment":
        return False
    return bool(finding.quotes) or claim.coverage >= RELATED
