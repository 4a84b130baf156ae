"""From a manuscript to a draft in which every claim has its passages and a verdict."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence

from agents.checks.argument import Argument, Point, lines_of
from agents.checks.assessor import Assessor
from agents.checks.carrying import carry_over, settled_finding
from agents.checks.citing import Citer, Search
from agents.checks.disagreements import disagreement
from agents.checks.examination import Examination
from agents.checks.findings import Finding, Labels, say
from agents.checks.statements import Claim
from agents.checks.wording import is_claim
from agents.evidence.store import Evidence
from agents.kit.contracts import Checker
from agents.llm.model import Model
from agents.paper.draft import Block, Draft, Heading, Row, Sentence
from agents.paper.manuscript import parse_manuscript, without
from agents.text.labels import ENGLISH, labels_for

_MOST_DISAGREEMENTS = 6
# With fewer terms, the same words in two places may well be about two things.
_FEWEST_TWIN_TERMS = 3


class Verifier:
    """Checks drafts against some evidence. It needs no run. `problems` says what went wrong.

    `request` is what the user asked, and `search` looks through the report's documents.
    Without a `writer` no sentence is reworded, and with `keep_words` none is dropped either.
    """

    def __init__(
        self,
        evidence: Evidence,
        language: str,
        *,
        judge: Model | None,
        writer: Model | None = None,
        checkers: Sequence[Checker] = (),
        judge_all: bool = False,
        request: str = "",
        search: Search | None = None,
        labels: Labels | None = None,
        keep_words: bool = False,
    ) -> None:
        self.evidence, self.language, self.request = evidence, language, request
        self._writer, self._search, self._keep_words = writer, search, keep_words
        self._labels = labels or labels_for(language) or ENGLISH
        self._assessor = Assessor(judge, checkers, judge_all, self._labels)
        self.problems = self._assessor.problems
        self._ahead: list[asyncio.Task[None]] = []
        self._passed: dict[tuple[str, ...], Finding] = {}

    @property
    def has_capable_judge(self) -> bool:
        return self._assessor.has_capable_judge

    async def check_section(self, body: str) -> None:
        """Check a section ahead of time. `check` does not ask again about the facts that pass."""
        self._ahead.append(task := asyncio.create_task(self._look_ahead(body)))
        await task

    async def check(
        self, markdown: str, *, previous: Draft | None = None, by_person: bool = False
    ) -> Draft:
        """Sentences of `previous` stay as they were; a person's are never rewritten or dropped."""
        title, blocks = parse_manuscript(
            markdown, self.language, self.evidence.passages, previous=previous, by_person=by_person
        )
        return await self.examine(title, blocks, previous=previous, by_person=by_person)

    async def examine(
        self,
        title: str,
        blocks: list[Block],
        *,
        previous: Draft | None = None,
        by_person: bool = False,
        citer: Citer | None = None,
    ) -> Draft:
        """`check` for blocks, which get their verdicts in place. A `citer` chooses the passages."""
        draft = Draft(title=title, blocks=blocks, language=self.language)
        if self._ahead:
            await asyncio.wait(self._ahead)
        lines = lines_of(blocks)
        settled = carry_over(lines, previous, by_person)
        old = {sentence.text for sentence in previous.sentences} if previous else set()
        protected = {
            place
            for place, line in lines.items()
            if self._keep_words or by_person or line.sentence.by_person or line.sentence.verified_by
        }
        examination, twins = self._open(title, lines, settled, citer)
        protected |= {of for twin, of in twins.items() if twin in protected}
        await examination.first_look()
        # A reviewer's edit must not become a way to search the owner's files.
        await examination.second_look(None if by_person else self._search)
        if self._writer:
            await examination.repair(self._writer, protected)

        findings = examination.concluded()
        fresh = {p: examination.claims.get(twins.get(p, p)) for p in findings if p not in settled}
        disagreements = self._record(examination, findings, fresh)
        relied = {place for finding in findings.values() for place in finding.premises}
        draft.dropped = [
            lines[place].sentence
            for place in sorted(fresh.keys() - protected - relied)
            if _can_go(lines[place], findings[place]) and lines[place].sentence.text not in old
        ]
        draft.blocks = [block for s in _sections(blocks) for block in _rest(s, draft.dropped)]
        if any(finding.is_interrupted for finding in findings.values()):
            draft.check_failure = self._assessor.failure
        self._finish(draft, previous, disagreements)
        return draft

    async def _look_ahead(self, body: str) -> None:
        title, blocks = parse_manuscript(body, self.language, self.evidence.passages)
        examination, _ = self._open(title, lines_of(blocks), set())
        await examination.first_look()
        for place, found in examination.findings.items():
            stands_alone = found.quotes and not (found.premises or found.needs)
            if found.verdict == "supported" and stands_alone and not found.awaits_search:
                self._passed[_key(examination.argument.lines, place)] = found

    def _open(
        self, title: str, lines: dict[int, Point], settled: set[int], citer: Citer | None = None
    ) -> tuple[Examination, dict[int, int]]:
        citer = citer or Citer(self.evidence, self.language, self.request)
        fresh = [line for place, line in lines.items() if place not in settled and _is_claim(line)]
        twins = _twins(fresh)
        if self._keep_words:
            # An author answers for each citation, even where the words are repeated.
            same = (
                t
                for t, of in twins.items()
                if lines[t].sentence.passages == lines[of].sentence.passages
            )
            twins = {twin: twins[twin] for twin in same}
        cited = {line.place: list(line.sentence.passages) for line in fresh}
        for twin, of in twins.items():
            cited[of] = list(dict.fromkeys(cited[of] + cited.pop(twin)))
        claims = {place: citer.first_look(lines[place], cited[place]) for place in cited}
        findings = {
            place: finding
            for place in settled
            if (finding := settled_finding(lines[place].sentence, self.evidence))
        }
        if self._passed:
            findings |= {p: f for p in claims if (f := self._passed.get(_key(lines, p)))}
        argument = Argument(lines, self.language, title, self.request)
        return Examination(argument, claims, findings, twins, citer, self._assessor), twins

    def _record(
        self,
        examination: Examination,
        findings: Mapping[int, Finding],
        claims: Mapping[int, Claim | None],
    ) -> list[Sentence]:
        """Write the findings into their sentences, and return where the sources disagree."""
        lines, known = examination.argument.lines, self.evidence.passages
        for line in lines.values():
            if line.statement.text != line.sentence.text:
                line.sentence.original, line.sentence.text = line.sentence.text, line.statement.text
        disagreements = []
        for place, claim in sorted(claims.items()):
            sentence, finding = lines[place].sentence, findings[place]
            if claim is None or finding.is_remark:
                continue
            sentence.passages = examination.citer.citations(claim, finding, sentence.passages)
            sentence.verdict, sentence.reason = finding.verdict, finding.reason
            sentence.kind, sentence.workings = finding.kind, list(finding.workings)
            sentence.from_request = finding.from_request
            # A figure may have been found in a source's title, which is no part of a passage.
            texts = {n: known[n].text for n in sentence.passages if n in known}
            quotes = (q for q in finding.quotes if q.text in texts.get(q.passage, ""))
            sentence.quotes = list(dict.fromkeys(quote.text for quote in quotes))
            premises = (p for p in finding.premises if p in findings and not findings[p].is_remark)
            ids = dict.fromkeys(lines[premise].sentence.id for premise in premises)
            sentence.rests_on = [other for other in ids if other != sentence.id]
            if isinstance(sentence, Row):
                sentence.doubted = list(finding.cells)
            if conflict := disagreement(claim, finding, self.evidence):
                disagreements.append(conflict)
        return disagreements

    def _finish(self, draft: Draft, previous: Draft | None, disagreements: list[Sentence]) -> None:
        if previous:
            cited = {number for sentence in draft.sentences for number in sentence.passages}
            disagreements[:0] = (d for d in previous.disagreements if cited & {*d.passages})
            present = {sentence.text for sentence in draft.sentences + draft.dropped}
            draft.dropped[:0] = (s for s in previous.dropped if s.text not in present)
        distinct = {frozenset(d.quotes): d for d in disagreements}
        draft.disagreements = list(distinct.values())[:_MOST_DISAGREEMENTS]
        weak, no_judge = say(self._labels, "weak"), say(self._labels, "no_judge")
        if self._assessor.has_weak_judge or (previous and weak in previous.notes):
            draft.notes.append(weak)
        if any(sentence.reason == no_judge for sentence in draft.sentences):
            draft.notes.append(no_judge)


def _is_claim(line: Point) -> bool:
    return bool(line.cells) or is_claim(line.sentence.text, cited=bool(line.sentence.passages))


def _key(lines: Mapping[int, Point], place: int) -> tuple[str, ...]:
    """A statement with its citations and its paragraph, which is all that a plain fact leans on."""
    line = lines[place]
    block = (other.statement.text for other in lines.values() if other.block == line.block)
    return (line.statement.text, str(line.sentence.passages), *block)


def _twins(lines: Sequence[Point]) -> dict[int, int]:
    """Each statement that says what a later one says, as a summary does, with that one."""
    last: dict[tuple[str, ...], Point] = {}
    twins = {}
    for line in reversed(lines):
        other = last.setdefault(line.statement.tokens, line)
        is_opening = line.headings[:1] == lines[0].headings[:1]
        is_same = is_opening or line.sentence.passages == other.sentence.passages
        if other is not line and is_same and len(line.statement.terms) >= _FEWEST_TWIN_TERMS:
            twins[line.place] = other.place
    return twins


def _can_go(line: Point, finding: Finding) -> bool:
    """A table or an argument would be worse for a hole in it than for a mark."""
    return finding.verdict == "contradicted" and finding.kind == "fact" and not line.cells


def _sections(blocks: Iterable[Block]) -> list[list[Block]]:
    sections: list[list[Block]] = [[]]
    for block in blocks:
        if isinstance(block, Heading) and block.level == 2:
            sections.append([])
        sections[-1].append(block)
    return sections


def _rest(section: list[Block], dropped: list[Sentence]) -> list[Block]:
    """A section less its dropped claims, and less its heading if they were all it had."""
    rest = without(section, dropped)
    emptied = len(rest) < len(section) and all(isinstance(block, Heading) for block in rest)
    return [] if emptied else rest
