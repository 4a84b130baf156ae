"""Reaching one verdict from the rules, the judge and the checkers."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from agents.checks.argument import Argument
from agents.checks.batches import Answered
from agents.checks.figures import figure_doubts
from agents.checks.findings import SCORES, Finding, Labels, say
from agents.checks.judge import Judge
from agents.checks.quotes import find_quotes
from agents.checks.rules import doubts_about, verbatim
from agents.checks.rulings import from_capable_judge, from_weak_judge, overruled
from agents.checks.statements import Claim
from agents.errors import BadReply
from agents.kit.contracts import Case, Checker, Opinion
from agents.llm.model import Model
from agents.text.labels import ENGLISH


class Assessor:
    """`problems` says what failed along the way, and `failure` why the judge last did."""

    def __init__(
        self,
        judge: Model | None,
        checkers: Sequence[Checker] = (),
        judge_all: bool = False,
        labels: Labels = ENGLISH,
    ) -> None:
        self.judge = Judge(judge) if judge else None
        self.checkers, self.labels = checkers, labels
        self.judge_all = judge_all and judge is not None
        self.problems: list[str] = []
        self.failure = ""

    @property
    def has_capable_judge(self) -> bool:
        return self.judge is not None and self.judge.is_weak is False

    @property
    def has_weak_judge(self) -> bool:
        return self.judge is not None and self.judge.is_weak is True

    def report(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def interrupted(self, failure: str) -> Finding:
        self.failure = failure
        self.report(failure)
        return Finding("unchecked", say(self.labels, "interrupted"), is_interrupted=True)

    async def assess(
        self, claims: Sequence[Claim], argument: Argument | None = None
    ) -> list[Finding]:
        """Without an `argument`, each claim stands alone and has only its own passages."""
        by_code = [self._by_code(claim) for claim in claims]
        asked = [i for i, claim in enumerate(claims) if self._is_open(claim, by_code[i])]
        rulings = await self._judge([claims[i] for i in asked], argument or Argument())
        cases = [(_as_ruled(claims[i], r), r) for i, r in zip(asked, rulings, strict=True)]
        seconds = await asyncio.gather(*(self._consult(c, cases) for c in self.checkers))
        concluded = {
            index: self._conclude(claim, by_code[index], ruling, opinions)
            for index, (claim, ruling), *opinions in zip(asked, cases, *seconds, strict=True)
        }
        return [
            concluded.get(index) or found or Finding("unchecked")
            for index, found in enumerate(by_code)
        ]

    def _by_code(self, claim: Claim) -> Finding | None:
        if not claim.passages:
            return Finding("unsupported", say(self.labels, "no_passage"))
        if quote := verbatim(claim.statement, claim.passages):
            return Finding("supported", say(self.labels, "verbatim"), (quote,))
        doubts = doubts_about(claim)[:1]
        if doubts and doubts[0].verdict == "contradicted":
            return overruled(Finding("contradicted"), doubts, self.labels)
        return None

    def _is_open(self, claim: Claim, finding: Finding | None) -> bool:
        if finding is None:
            return True
        if finding.verdict == "supported":
            # Copied out of a filing that counts in millions, "$5,128" no longer says the same.
            return self.judge_all or bool(self.judge and (claim.remarks or figure_doubts(claim)))
        # In a report, a claim may rest on others, and a source may say both things.
        return bool(self.judge and claim.place)

    async def _judge(self, claims: list[Claim], argument: Argument) -> list[Finding]:
        if self.judge is None or not claims:
            return [Finding("unchecked", say(self.labels, "no_judge"))] * len(claims)
        findings = []
        for claim, reply in zip(claims, await self.judge.rule(claims, argument), strict=True):
            if isinstance(reply, BadReply) and self.has_weak_judge:
                # Trying again would not help, so this is a limit of the check and not a failure.
                self.report(f"The judge failed, so some claims are not checked. {reply}")
                finding = Finding("unchecked", say(self.labels, "weak"))
            elif not isinstance(reply, Answered):
                finding = self.interrupted(
                    f"The judge failed, so some claims are not checked. {reply}"
                )
            elif self.has_weak_judge:
                finding = from_weak_judge(claim, reply.answer, reply.shown, self.labels)
            else:
                finding = from_capable_judge(
                    claim, reply.answer, reply.shown, argument, self.labels
                )
            findings.append(finding)
        return findings

    async def _consult(self, checker: Checker, ruled: list[tuple[Claim, Finding]]) -> list[Finding]:
        """A checker compares a text with passages, so it is asked only about plain facts."""
        findings = [Finding("unchecked")] * len(ruled)
        claims = {i: claim for i, (claim, ruling) in enumerate(ruled) if _is_plain(claim, ruling)}
        cases = [Case(c.text, tuple(p.text for p in c.passages)) for c in claims.values()]
        try:
            opinions = await checker.check(cases) if cases else []
            if len(opinions) != len(cases):
                raise ValueError(f"It gave {len(opinions)} opinions on {len(cases)} claims.")
            given = {i: _from(checker, claims[i], o) for i, o in zip(claims, opinions, strict=True)}
        except Exception as error:  # A plugin's fault must not cost the report.
            cause = checker.config.redact(str(error) or type(error).__name__)
            self.report(f"The {checker.name} checker failed, so it gave no opinion. {cause}")
            return findings
        return [given.get(index, finding) for index, finding in enumerate(findings)]

    def _conclude(
        self, claim: Claim, code: Finding | None, ruling: Finding, opinions: list[Finding]
    ) -> Finding:
        is_trusted = self.has_capable_judge and not ruling.is_interrupted
        if code and code.verdict == "supported":
            is_heard = ruling.failed and (is_trusted or self.judge_all)
            return ruling if is_heard or ruling.is_interrupted else code
        finding = self._with_opinions(ruling, opinions)
        if is_trusted and (finding is ruling or ruling.verdict != "unchecked"):
            return finding
        if code and (code.verdict == "contradicted" or not claim.passages):
            is_settled = code.verdict == "contradicted" or not ruling.is_interrupted
            return code if is_settled else ruling
        if finding.is_interrupted or finding.verdict == "contradicted":
            return finding
        if not (doubts := doubts_about(claim)):
            return finding
        if finding.verdict == "unchecked":
            # Nobody has vouched for the rest of the claim.
            finding = Finding("unsupported")
        score = None if finding.score is None else finding.score * SCORES[doubts[0].verdict]
        return replace(overruled(finding, doubts, self.labels), score=score)

    def _with_opinions(self, ruling: Finding, opinions: list[Finding]) -> Finding:
        given = [opinion for opinion in opinions if opinion.verdict != "unchecked"]
        if not (second := min(given, key=lambda opinion: opinion.rank, default=None)):
            return ruling
        if ruling.verdict == "unchecked":
            return second
        reason = f"{say(self.labels, 'second_opinion')} {second.reason}"
        if ruling.verdict == "supported" and second.verdict != "supported":
            return replace(ruling, verdict="partial", reason=reason)
        if ruling.verdict == "contradicted" and second.verdict == "supported":
            return replace(ruling, verdict="unsupported", reason=f"{ruling.reason} {reason}")
        return ruling


def _as_ruled(claim: Claim, ruling: Finding) -> Claim:
    quoted = {quote.passage for quote in ruling.quotes}
    return claim.against([*claim.passages, *(p for p in claim.further if p.number in quoted)])


def _is_plain(claim: Claim, ruling: Finding) -> bool:
    leans = ruling.premises or ruling.from_request or ruling.is_absence or ruling.is_remark
    return bool(claim.passages) and ruling.kind == "fact" and not leans


def _from(checker: Checker, claim: Claim, opinion: Opinion) -> Finding:
    if opinion.verdict not in SCORES or not 0 <= opinion.score <= 1:
        raise ValueError(f"“{opinion.verdict}” with a score of {opinion.score} is no opinion.")
    quotes = tuple(quote for text in opinion.quotes for quote in find_quotes(text, claim))
    reason = opinion.reason or f"The {checker.name} checker's verdict is {opinion.verdict}."
    return Finding(opinion.verdict, reason, quotes, opinion.score)
