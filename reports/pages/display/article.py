"""A paper as the reading page sets it: blocks, claims with their evidence, and references."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from agents.evidence.records import Origin, Passage
from agents.paper.amending import is_dropped, repairs
from agents.paper.charts import chart_svg
from agents.paper.draft import (
    Block,
    Bullets,
    Figure,
    Heading,
    Input,
    Paragraph,
    Row,
    Sentence,
    Table,
    Working,
    by_unique_id,
)
from agents.paper.grid import evidence_of, grid_of
from agents.paper.paper import Paper
from agents.paper.plain import plain_lines

# The reviewer meets the worst first.
SEVERITY = ["contradicted", "unsupported", "partial", "unchecked"]
LABELS = (
    "sources",
    "notes",
    "disagreements",
    "extractive",
    "sign_offs",
    "by_person",
    "verifications",
    "audit_links",
)
# What a claim with no citation offers to show.
OFFERS = {"assessment": "why", "calculation": "working", "fact": "?"}


@dataclass
class Excerpt:
    """A passage, cut into stretches that do and do not support the claim."""

    passage: Passage
    origin: Origin
    reference: int | None
    stretches: list[tuple[str, bool]]


@dataclass
class ShownSentence:
    """A sentence. One that has evidence or a verdict to show has a `number`.

    Comments know it by its `name`.
    """

    sentence: Sentence
    id: str = ""
    name: str = ""
    number: int = 0
    verdict: str = ""
    mark: str = ""
    verified: str = ""
    citation: str = ""
    excerpts: list[Excerpt] = field(default_factory=list)
    workings: list[tuple[Working, list[tuple[Input, str]]]] = field(default_factory=list)
    premises: list["ShownSentence"] = field(default_factory=list)

    @property
    def tone(self) -> str:
        """The verdict that colours the whole line: none, if it is verified or only a cell is."""
        if self.sentence.doubtful and not self.mark:
            return ""
        return "verified" if self.verified else self.sentence.verdict or ""

    @property
    def references(self) -> list[int]:
        return sorted({excerpt.reference for excerpt in self.excerpts if excerpt.reference})

    @property
    def is_groundless(self) -> bool:
        sentence = self.sentence
        has_grounds = self.excerpts or self.workings or self.premises or sentence.from_request
        return not has_grounds and sentence.kind == "fact" and sentence.verdict != "supported"


class Article:
    def __init__(self, paper: Paper, prefix: str = "") -> None:
        """`prefix` keeps the ids of several articles on one page apart."""
        self.paper, self.prefix = paper.printable(), prefix
        # A passage keeps its paragraphs, which the printable copy runs together.
        self._passages = paper.passages
        self.draft = draft = self.paper.draft
        self.direction = "rtl" if self.paper.right_to_left else "ltr"
        self.labels = {key: self.paper.label(key) for key in LABELS}
        self.references = [(o, self.paper.describe(o)) for o in self.paper.references]
        self._places = {o.number: place for place, o in enumerate(self.paper.references, 1)}
        named = zip(draft.sentences, by_unique_id(paper.draft.sentences), strict=False)
        self._names = {id(sentence): name for sentence, name in named}
        self.lines: list[ShownSentence] = []
        self.contents: list[dict[str, Any]] = []
        self.blocks = [self._block(block) for block in draft.blocks]
        self.claims = [line for line in self.lines if line.sentence.verdict]
        # Ids come from the stored words, which the printable copy may have tidied.
        by_id = dict(zip(by_unique_id(paper.draft.claims), self.claims, strict=False))
        for name, line in by_id.items():
            line.id = name
            line.premises = [by_id[other] for other in line.sentence.rests_on if other in by_id]
        self.rewritten = [line for line in self.lines if line.sentence.original]
        self.disagreements = [self._lines([sentence]) for sentence in draft.disagreements]
        self.dropped = [
            ShownSentence(claim, name, excerpts=self._excerpts(claim))
            for name, claim in repairs(paper.draft).items()
            if is_dropped(name)
        ]

    @property
    def doubtful(self) -> list[ShownSentence]:
        lines = (line for line in self.lines if line.sentence.doubtful)
        return sorted(lines, key=lambda line: SEVERITY.index(str(line.sentence.verdict)))

    @property
    def findings(self) -> list[tuple[str, list[ShownSentence]]]:
        """What an audit has found fault with, under the name of each outcome."""
        lines = {id(line.sentence): line for line in self.lines}
        by_outcome = groupby(self.paper.findings, lambda claim: str(claim.outcome))
        return [(self.paper.label(o), [lines[id(c)] for c in claims]) for o, claims in by_outcome]

    def _block(self, block: Block) -> dict[str, Any]:
        shown: dict[str, Any] = {"kind": block.kind, "block": block}
        match block:
            case Heading():
                # A page's headings may not skip a level, whatever a model wrote.
                level = 3 if block.level > 2 and self.contents else 2
                shown |= {"id": f"{self.prefix}section-{len(self.contents) + 1}", "level": level}
                self.contents.append(shown)
            case Paragraph():
                shown["lines"] = self._lines(block.sentences)
            case Bullets():
                shown["bullets"] = [self._lines(item.sentences) for item in block.items]
            case Table():
                shown |= self._table(block)
            case Figure():
                shown["svg"] = chart_svg(block.chart)
                shown["lines"] = self._lines([self.paper.caption(block)])
                shown |= self._table(self.paper.tabulate(block))
        return shown

    def _table(self, table: Table) -> dict[str, Any]:
        grid = grid_of(table)
        header, *rows = (
            list(zip(cells, grid.numeric, map(self.paper.mark, cells), strict=True))
            for cells in (grid.header, *grid.rows)
        )
        return {"header": header, "rows": list(zip(self._lines(table.rows), rows, strict=True))}

    def _lines(self, sentences: Iterable[Sentence | Row]) -> list[ShownSentence]:
        lines = [ShownSentence(one, name=self._names.get(id(one), "")) for one in sentences]
        for line in lines:
            sentence = line.sentence
            if sentence.verdict or sentence.passages:
                self.lines.append(line)
                line.number, line.excerpts = len(self.lines), self._excerpts(sentence)
                line.verdict = self.paper.verdict(sentence) if sentence.verdict else ""
                whole = evidence_of(sentence) if isinstance(sentence, Row) else sentence
                line.mark = self.paper.mark(whole)
                offer = "request" if sentence.from_request else OFFERS[sentence.kind]
                offer = "why" if offer == "?" and not sentence.doubtful else offer
                line.citation = self._citation(sentence.passages) or f"[{offer}]"
                if sentence.passages and self.draft.audited and self.draft.audited.is_numbered:
                    line.citation = "[evidence]"
                line.workings = [
                    (w, [(i, self._source(i)) for i in w.inputs]) for w in sentence.workings
                ]
                if sentence.verified_by:
                    line.verified = self.paper.label("verified", name=sentence.verified_by.name)
        return lines

    def _citation(self, passages: list[int]) -> str:
        citations = self.paper.cite(passages)
        gap = "; " if any(citation.pages for citation in citations) else ", "
        return f"[{gap.join(str(c)[1:-1] for c in citations)}]" if citations else ""

    def _source(self, given: Input) -> str:
        if given.passage is None:
            return "from the request"
        passage = self._passages.get(given.passage)
        is_listed = passage and passage.origin in self._places
        return self._citation([given.passage]) if is_listed else f"passage P{given.passage}"

    def _excerpts(self, sentence: Sentence) -> list[Excerpt]:
        inputs = (i.passage for w in sentence.workings for i in w.inputs if i.passage is not None)
        numbers = dict.fromkeys([*sentence.passages, *inputs])
        passages = (self._passages[number] for number in numbers if number in self._passages)
        return [
            Excerpt(
                passage,
                self.paper.origins[passage.origin],
                self._places.get(passage.origin),
                highlight(plain_lines(passage.text), sentence.quotes),
            )
            for passage in passages
        ]


def highlight(text: str, quotes: Iterable[str]) -> list[tuple[str, bool]]:
    """The text in stretches, each with whether a quote covers it. Case and spacing may differ."""
    covered = [False] * len(text)
    for quote in filter(str.strip, quotes):
        start = text.find(quote)
        end = start + len(quote)
        if start < 0:
            found = re.search(r"\s*".join(map(re.escape, quote.split())), text, re.IGNORECASE)
            start, end = found.span() if found else (0, 0)
        covered[start:end] = [True] * (end - start)
    stretches, start = [], 0
    for is_quoted, run in groupby(covered):
        end = start + len(list(run))
        stretches.append((text[start:end], is_quoted))
        start = end
    return stretches
