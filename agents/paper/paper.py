"""A draft with everything that a page or an exporter needs to present it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import zip_longest
from typing import Literal, NamedTuple

from pydantic import BaseModel

from agents.evidence.records import Origin, Passage
from agents.paper.draft import (
    Block,
    Draft,
    Figure,
    Heading,
    Paragraph,
    Row,
    Sentence,
    Table,
    sentences_in,
)
from agents.paper.grid import PrintedTable, evidence_of, grid_of
from agents.paper.letterhead import Letterhead
from agents.paper.plain import one_line, plain_value
from agents.paper.printable import cleaned, has_text, in_utc, squared
from agents.paper.styles import Style
from agents.text.labels import ENGLISH, labels_for
from agents.text.language import is_right_to_left
from agents.text.words import count_words

LEAD_IN_WORDS = 5


class SignOff(BaseModel):
    role: str
    name: str
    at: datetime
    comment: str = ""


class Citation(NamedTuple):
    """A reference's number and, for a PDF, the pages meant, as in "p. 24"."""

    number: int
    pages: str = ""

    def __str__(self) -> str:
        return f"[{self.number}, {self.pages}]" if self.pages else f"[{self.number}]"


class Paper(BaseModel):
    """`sha256` is set once the paper is published; with no `sign_offs` it is then unsigned.

    `edition` is its number from then on, and `correction` the reason for it, if it is one.
    """

    draft: Draft
    question: str
    revision: int
    written_at: datetime
    origins: dict[int, Origin]
    passages: dict[int, Passage]
    sign_offs: list[SignOff] = []
    sha256: str = ""
    edition: int = 0
    correction: str = ""
    form: Literal["checked", "draft", "clean"] = "checked"
    letterhead: Letterhead = Letterhead()

    def printable(self) -> "Paper":
        """A copy that is safe to lay out. An exporter starts with it.

        Every text but code is one line with no control characters, links hold no spaces,
        times are in UTC, tables are rectangular, and empty blocks are gone.
        """
        paper = Paper.model_validate(cleaned(self.model_dump()))
        paper.draft.blocks = [squared(block) for block in paper.draft.blocks if has_text(block)]
        return paper

    @cached_property
    def _cited(self) -> list[Passage]:
        cited: list[int] = []
        for block in self.draft.blocks:
            cited += [block.passage] if isinstance(block, Figure) else []
            cited += [number for sentence in sentences_in(block) for number in sentence.passages]
        cited += [number for sentence in self.draft.disagreements for number in sentence.passages]
        return [self.passages[number] for number in dict.fromkeys(cited)]

    @cached_property
    def references(self) -> list[Origin]:
        """The cited origins in order of first citation. The first is `[1]`."""
        return [self.origins[n] for n in dict.fromkeys(passage.origin for passage in self._cited)]

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {origin.number: place for place, origin in enumerate(self.references, 1)}

    def citations(self, passages: Iterable[int]) -> list[int]:
        """The reference numbers to print for these passages."""
        return sorted({self._positions[self.passages[number].origin] for number in passages})

    def cite(self, passages: Iterable[int]) -> list[Citation]:
        """The citations to print for these passages, each with its pages."""
        cited = [self.passages[number] for number in passages]
        return [
            Citation(place, self._pages(cited, self.references[place - 1]))
            for place in self.citations(passage.number for passage in cited)
        ]

    def cite_once(self, sentences: Sequence[Sentence]) -> list[list[Citation]]:
        """Each sentence's citations. A run that shares them, unmarked, has them at its end.

        Those of a bold lead-in stand after the sentence that it leads to.
        """
        if self.draft.audited and self.draft.audited.is_numbered:
            return [[] for _ in sentences]
        cited = [self.cite(sentence.passages) for sentence in sentences]
        has_lead_in = len(sentences) > 1 and _is_lead_in(sentences[0])
        if has_lead_in and not any(map(self.marks, sentences[:2])):
            cited[:2] = [], self.cite([*sentences[0].passages, *sentences[1].passages])
        for place in range(len(sentences) - 1):
            pair = sentences[place : place + 2]
            if cited[place] == cited[place + 1] and not any(map(self.marks, pair)):
                cited[place] = []
        return cited

    def _pages(self, passages: Iterable[Passage], origin: Origin) -> str:
        pages = sorted({p.page for p in passages if p.origin == origin.number and p.page})
        return self.label("page", page=", ".join(map(str, pages))) if pages else ""

    def label(self, key: str, **values: object) -> str:
        """A fixed word or phrase in the report's language."""
        return self._wording(key).format(**values)

    def _wording(self, key: str) -> str:
        # A draft may be older than the label.
        stored = self.draft.labels
        return stored.get(key) or ((stored and labels_for(self.draft.language)) or ENGLISH)[key]

    def mark(self, sentence: Sentence) -> str:
        """The warning that must stand beside a doubtful claim, or an empty string."""
        return self.verdict(sentence) if sentence.doubtful else ""

    def verdict(self, claim: Sentence) -> str:
        """How a claim fared, in words. An audit says it by the outcome."""
        is_partial = claim.outcome and claim.verdict == "partial"
        return self.label(
            f"partly_{claim.outcome}" if is_partial else str(claim.outcome or claim.verdict)
        )

    def marks(self, sentence: Sentence) -> list[str]:
        """All that must stand beside a sentence: the warning, and what a reviewer did to it."""
        marks = [self.mark(sentence), self.label("by_person") if sentence.by_person else ""]
        if sentence.verified_by:
            marks.append(self.label("verified", name=sentence.verified_by.name))
        return [mark for mark in marks if mark]

    @property
    def body(self) -> list[Block]:
        """All that stands between the title and the sources: the draft, then what closes it."""
        closing = {
            "audit_findings": [*map(self._finding, self.findings)],
            "audit_links": self.links,
            "disagreements": self.draft.disagreements,
            "notes": [Sentence(text=note) for note in self.draft.notes],
            "verifications": [Sentence(text=line) for line in self.verification_lines],
        }
        blocks: list[Block] = []
        for block in self.draft.blocks:
            blocks.append(block)
            if block.kind == "code" and block.by_person:
                blocks.append(Paragraph(sentences=[Sentence(text="", by_person=True)]))
        for key, sentences in closing.items():
            blocks += [Heading(text=self.label(key))] if sentences else []
            blocks += [Paragraph(sentences=[sentence]) for sentence in sentences]
        return blocks

    @property
    def findings(self) -> list[Sentence]:
        """The claims that an audit has found fault with, the gravest first."""
        faulty = (
            c for o, claims in self.draft.outcomes.items() if o != "unchecked" for c in claims
        )
        return [claim for claim in faulty if claim.doubtful]

    def _finding(self, claim: Sentence) -> Sentence:
        return Sentence(text=f"“{claim.text}” · {self.explain(claim)}")

    def explain(self, claim: Sentence) -> str:
        """A doubtful claim's mark and its reason, with the source's own words if it has any."""
        parts = [f"{self.verdict(claim)}: {claim.reason}".removesuffix(": ")]
        for passage in (self.passages[number] for number in claim.passages):
            if quote := next((quote for quote in claim.quotes if quote in passage.text), ""):
                origin = self.origins[passage.origin]
                where = ", ".join(filter(None, [origin.location, self._pages([passage], origin)]))
                return " · ".join(
                    [*parts, f"{self.label('source')}: “{one_line(quote)}” ({where})"]
                )
        return parts[0]

    @property
    def links(self) -> list[Sentence]:
        """An audited document's links whose addresses its text does not show."""
        return [
            Sentence(
                text=f"{words}: {url}", styles=[Style(kind="link", start=len(words) + 2, words=url)]
            )
            for words, url in (self.draft.audited.links if self.draft.audited else [])
        ]

    @property
    def verification_lines(self) -> list[str]:
        """Each claim that a reviewer vouched for, with the check's verdict and their reason."""
        return [
            f"“{claim.text}” ({self.label(str(claim.verdict))}) · "
            f"{self.label('verified', name=word.name)}, {in_utc(word.at):%Y-%m-%d}: {word.reason}"
            for claim in self.draft.claims
            if (word := claim.verified_by)
        ]

    def grid(self, table: Table) -> PrintedTable:
        """A table with its citations: under it if all rows share them, else in a last column."""
        grid, evidence = grid_of(table), [evidence_of(row) for row in table.rows]
        cited = {tuple(self.cite(row.passages)) for row in evidence}
        if len(cited) > 1 or any(map(self.marks, evidence)):
            return PrintedTable(
                [*grid.header, Sentence(text=self.label("source"))],
                [[*cells, last] for cells, last in zip(grid.rows, evidence, strict=True)],
                [*grid.numeric, False],
            )
        passages = [number for row in evidence for number in row.passages]
        source = Sentence(text=f"{self.label('source')}:", passages=passages)
        return replace(grid, source=source) if passages else grid

    def describe(self, origin: Origin) -> str:
        """What stands between a reference's title and its link: who, when, and pages cited."""
        details = origin.details
        authors = details.authors
        facts = [
            ", ".join([*authors[:6], "…"] if len(authors) > 7 else authors),
            details.patent_number and self.label("patent", number=details.patent_number),
            details.assignee,
            details.published,
            details.doi and f"DOI {details.doi}",
            self._pages(self._cited, origin),
            self.label("retrieved", date=in_utc(origin.fetched_at).date().isoformat()),
        ]
        return one_line(" · ".join(fact for fact in facts if fact))

    def caption(self, figure: Figure) -> Sentence:
        """A chart's title and unit, citing the passage that computed it."""
        title, unit = figure.chart.title, figure.chart.y_label
        named = not unit or unit.casefold() in title.casefold()
        return Sentence(text=title if named else f"{title} ({unit})", passages=[figure.passage])

    def tabulate(self, figure: Figure) -> Table:
        """A chart's numbers, with a row for each x and a column for each series."""
        chart = figure.chart
        header = [chart.x_label, *(name or chart.y_label for name in chart.series)]
        lines = zip_longest(chart.x, *chart.series.values(), fillvalue=float("nan"))
        rows = [Row(text="", cells=[plain_value(value) for value in line]) for line in lines]
        return Table(header=[one_line(name) for name in header], rows=rows)

    @property
    def sign_off_lines(self) -> list[str]:
        """Who approved, the revision and the checksum. Empty until the paper is published."""
        if not self.sha256:
            return []
        lines = []
        for sign_off in self.sign_offs:
            when = f"{in_utc(sign_off.at):%Y-%m-%d %H:%M} UTC"
            role = f" ({sign_off.role})" if sign_off.role else ""
            comment = f": “{sign_off.comment}”" if sign_off.comment else ""
            lines.append(self.label("approved", name=sign_off.name + role, date=when) + comment)
        lines = lines or [self.label("unsigned")]
        if self.edition > 1:
            reason = f": “{self.correction}”" if self.correction else ""
            lines.append(self.label("edition", number=self.edition) + reason)
        return [
            *map(one_line, lines),
            self.label("revision", number=self.revision),
            f"{self.label('checksum')}: {self.sha256}",
            *([self.label("clean_copy")] if self.form == "clean" else []),
        ]

    @property
    def tally(self) -> str:
        return tally(self.draft, self._wording)

    @property
    def title(self) -> str:
        return self.draft.title or self.question

    @property
    def dateline(self) -> list[str]:
        """What stands under the title: the day, the revision and the tally of any claims."""
        facts = [self.written_at.date().isoformat(), self.label("revision", number=self.revision)]
        return [*facts, self.tally] if self.draft.claims else facts

    @property
    def notice(self) -> str:
        """Says that the report only quotes its sources, if it does."""
        return self.label("extractive") if self.draft.extractive else ""

    @property
    def right_to_left(self) -> bool:
        return is_right_to_left(self.draft.language)


def _is_lead_in(sentence: Sentence) -> bool:
    is_bold = all("bold" in kinds for text, kinds in sentence.stretches if text.strip(" .:"))
    return is_bold and 0 < count_words(sentence.text) <= LEAD_IN_WORDS


def tally(draft: Draft, wording: Callable[[str], str]) -> str:
    """The headline: how the claims fared, each kind apart. `wording` looks up a label."""
    tallies = draft.tallies or {"fact": (0, 0)}
    # Drafts from before there were kinds hold only "facts", which meant any claim.
    mixed = tallies.keys() != {"fact"}
    parts = [wording("check_failed")] if draft.check_failure else []
    parts += (
        wording(f"tally_{kind}" if mixed else "tally").format(supported=passed, total=total)
        for kind, (passed, total) in tallies.items()
    )
    faults = ((o, len(claims)) for o, claims in draft.outcomes.items() if o != "supported")
    parts += (f"{wording(outcome)}: {count}" for outcome, count in faults if count)
    if verified := sum(bool(claim.verified_by) for claim in draft.claims):
        parts.append(wording("tally_verified").format(count=verified))
    return " · ".join(parts)
