"""A checked draft. All text in it is plain, with its styles beside it."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, Field

from agents.evidence.records import Chart
from agents.paper.styles import Stretch, Style, stretches
from agents.text.words import count_words

Verdict = Literal["supported", "partial", "unsupported", "contradicted", "unchecked"]
ClaimKind = Literal["fact", "calculation", "assessment"]
# What an audit tells its author. The verdict says how far the evidence goes; this adds why.
AuditOutcome = Literal[
    "contradicted", "not_in_source", "unreadable_link", "no_source", "unchecked", "supported"
]


def id_of(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def unique_ids(texts: Iterable[str]) -> Iterator[str]:
    """Each text's id. Words that come again have "-2", "-3" and so on after theirs."""
    seen: Counter[str] = Counter()
    for name in map(id_of, texts):
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}-{seen[name]}"


class Input(BaseModel):
    """A figure that a calculation uses. With no `passage`, the request gave it."""

    label: str
    value: str
    passage: int | None = None


class Working(BaseModel):
    """Arithmetic that code has redone: `expression` holds the inputs' values, as "5128 + 5081"."""

    inputs: list[Input]
    expression: str
    result: str


class Verification(BaseModel):
    """A reviewer's word for a claim that the check doubted."""

    name: str
    reason: str
    at: datetime


class Heading(BaseModel):
    kind: Literal["heading"] = "heading"
    text: str
    level: int = 2
    styles: list[Style] = []
    by_person: bool = False

    @property
    def sentence(self) -> "Sentence":
        return Sentence(text=self.text, styles=self.styles, by_person=self.by_person)


class Place(BaseModel):
    """Where a dropped claim stood: next to the sentence or heading whose id is `neighbour`.

    It was a `sentence` beside it, a list `item`, or a `block` of its own, perhaps under a
    `heading` that went with it.
    """

    neighbour: str = ""
    after: bool = True
    form: Literal["sentence", "item", "block"] = "block"
    heading: Heading | None = None


class Sentence(BaseModel):
    """A sentence, and a claim if it has a verdict. `quotes` are words of its passages.

    An assessment `rests_on` other claims, by their ids. `original` is the writer's own wording,
    if the check has rewritten it. An audit adds its `outcome`, and what its author `cites`.
    """

    text: str
    passages: list[int] = []
    verdict: Verdict | None = None
    quotes: list[str] = []
    reason: str = ""
    by_person: bool = False
    kind: ClaimKind = "fact"
    workings: list[Working] = []
    rests_on: list[str] = []
    from_request: bool = False
    original: str = ""
    verified_by: Verification | None = None
    styles: list[Style] = []
    place: Place | None = None
    outcome: AuditOutcome | None = None
    cites: list[str] = []

    @property
    def stretches(self) -> list[Stretch]:
        return stretches(self.text, self.styles)

    @property
    def id(self) -> str:
        """The same for the same words, in any place and any revision."""
        return id_of(self.text)

    @property
    def doubtful(self) -> bool:
        return self.verdict not in (None, "supported") and not self.verified_by


class Row(Sentence):
    """A table row. Its `text` pairs each cell with its column, so that it can be checked.

    `doubted` lists the cells, from 0, that a doubtful verdict is about. Empty: the whole row.
    """

    cells: list[str]
    doubted: list[int] = []
    cell_styles: dict[int, list[Style]] = {}


class Paragraph(BaseModel):
    kind: Literal["paragraph"] = "paragraph"
    sentences: list[Sentence]


class Bullets(BaseModel):
    kind: Literal["bullets"] = "bullets"
    items: list[Paragraph]
    ordered: bool = False
    start: int = 1

    @property
    def signs(self) -> list[str]:
        """What stands before each item in plain text."""
        numbers = range(self.start, self.start + len(self.items))
        return [f"{number}." if self.ordered else "-" for number in numbers]


class Table(BaseModel):
    kind: Literal["table"] = "table"
    header: list[str]
    rows: list[Row]
    header_styles: dict[int, list[Style]] = {}


class Code(BaseModel):
    kind: Literal["code"] = "code"
    text: str
    language: str = ""
    by_person: bool = False


class Figure(BaseModel):
    """A chart, written `![title](P12)` in a manuscript, and the passage that computed it."""

    kind: Literal["figure"] = "figure"
    chart: Chart
    passage: int


Block = Annotated[
    Heading | Paragraph | Bullets | Table | Code | Figure, Field(discriminator="kind")
]


def sentences_in(block: Block) -> Iterator[Sentence]:
    match block:
        case Paragraph():
            yield from block.sentences
        case Bullets():
            for item in block.items:
                yield from item.sentences
        case Table():
            yield from block.rows


def by_unique_id(sentences: Sequence[Sentence]) -> dict[str, Sentence]:
    return dict(zip(unique_ids(s.text for s in sentences), sentences, strict=True))


class Audited(BaseModel):
    """The document that a draft is, word for word. `links` pair linked words with their address.

    If it `is_numbered`, it has citations such as [3], with which ours must not be confused.
    """

    name: str
    links: list[tuple[str, str]] = []
    is_numbered: bool = False


class Draft(BaseModel):
    """The body of a report and what the check has to say about it.

    `notes` (what was not found, what went wrong) and `disagreements` close the report.
    `dropped` holds contradicted claims, for the reviewer alone. `labels` are the fixed
    words in the report's language, kept here so that a stored draft always reads the same.
    `check_failure` says why the judge left claims unchecked, if it did, and `revision_failure`
    why the changes that a reviewer asked for were not made.
    """

    title: str
    blocks: list[Block]
    language: str = "en"
    labels: dict[str, str] = {}
    extractive: bool = False
    notes: list[str] = []
    disagreements: list[Sentence] = []
    dropped: list[Sentence] = []
    check_failure: str = ""
    revision_failure: str = ""
    title_by_person: bool = False
    audited: Audited | None = None

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for block in self.blocks for sentence in sentences_in(block)]

    @property
    def claims(self) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.verdict]

    @property
    def cited(self) -> set[int]:
        """Every passage that the draft shows or names, those of its dropped claims included."""
        sentences = [*self.sentences, *self.disagreements, *self.dropped]
        inputs = (i for s in sentences for working in s.workings for i in working.inputs)
        return {
            *(number for sentence in sentences for number in sentence.passages),
            *(given.passage for given in inputs if given.passage is not None),
            *(block.passage for block in self.blocks if isinstance(block, Figure)),
        }

    @property
    def tallies(self) -> dict[ClaimKind, tuple[int, int]]:
        """For each kind of claim that the draft makes: how many passed the check, of how many."""
        kinds = {kind: [c for c in self.claims if c.kind == kind] for kind in get_args(ClaimKind)}
        return {
            kind: (sum(claim.verdict == "supported" for claim in claims), len(claims))
            for kind, claims in kinds.items()
            if claims
        }

    @property
    def outcomes(self) -> dict[AuditOutcome, list[Sentence]]:
        """An audit's claims by their outcome, the gravest first."""
        claims = self.claims
        return {o: [c for c in claims if c.outcome == o] for o in get_args(AuditOutcome)}

    @property
    def typed(self) -> list[str]:
        """All that people have worded, as against models."""
        blocks = (block for block in self.blocks if isinstance(block, Heading | Code))
        parts: list[Sentence | Heading | Code] = [*self.sentences, *blocks]
        return [self.title] * self.title_by_person + [part.text for part in parts if part.by_person]

    @property
    def words(self) -> int:
        """The length of the body: summary and sections, without headings or references."""
        texts = (" ".join(s.cells) if isinstance(s, Row) else s.text for s in self.sentences)
        return sum(map(count_words, texts))

    @property
    def words_with_code(self) -> int:
        """The length as a reader feels it. Writing and trimming go by the prose alone."""
        return self.words + sum(count_words(b.text) for b in self.blocks if isinstance(b, Code))
