"""A report as numbered statements, which is how the judge reads it and points into it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from agents.checks.figures import Given, Scales, decimal_point, declared_scales, givens_in
from agents.checks.statements import Statement, terms_in
from agents.llm.tokens import estimate_tokens
from agents.paper.draft import Block, Code, Heading, Paragraph, Row, Sentence, Table, sentences_in

_CODE_CHARS = 600


@dataclass(frozen=True)
class Point:
    """A sentence or row. `nearby` are the passages that its neighbours cite.

    `code` is the start of the code block that follows it, to which it may refer.
    """

    place: int
    statement: Statement
    sentence: Sentence
    block: int
    headings: tuple[str, ...]
    nearby: tuple[int, ...]
    scales: Scales
    cells: tuple[tuple[str, str], ...]
    code: str


@dataclass(frozen=True)
class Argument:
    """`doubted` are the places of the statements that nothing may rest on."""

    lines: Mapping[int, Point] = field(default_factory=dict)
    language: str = "en"
    title: str = ""
    request: str = ""
    doubted: frozenset[int] = frozenset()

    @cached_property
    def givens(self) -> list[Given]:
        point = decimal_point(self.language)
        return [
            replace(given, place=line.place)
            for line in self.lines.values()
            for given in givens_in(line.statement.text, point, line.scales)
            if line.place not in self.doubted
        ]

    def reworded(self, wordings: Mapping[int, Statement]) -> "Argument":
        lines = {p: replace(self.lines[p], statement=new) for p, new in wordings.items()}
        return replace(self, lines={**self.lines, **lines}, doubted=self.doubted - set(wordings))

    def most_like(self, place: int) -> list[Point]:
        """The other statements that share most of this one's words."""
        mine = self.lines[place].statement
        shares = {p: mine.share_in(line.statement.terms) for p, line in self.lines.items()}
        ranked = sorted(shares, key=lambda p: -shares[p])
        return [self.lines[p] for p in ranked if p != place and shares[p] >= 0.5][:2]

    def show(self, places: Sequence[int], tokens: int) -> str:
        """All of the report if it fits; else these statements' blocks and what is most related."""
        shown = []
        last: Point | None = None
        for line in sorted(self._fitting(places, tokens), key=lambda line: line.place):
            if line.headings and (not last or line.headings != last.headings):
                shown.append(f"\n## {' > '.join(line.headings)}")
            elif last and line.block != last.block:
                shown.append("")
            mark = " (doubted)" if line.place in self.doubted else ""
            shown.append(f"S{line.place}{mark}: {'(row) ' * bool(line.cells)}{line.statement.text}")
            shown += [f"(code) {line.code}"] * bool(line.code)
            last = line
        return "\n".join([f"# {self.title}"] * bool(self.title) + shown).strip()

    def _fitting(self, places: Sequence[int], tokens: int) -> Iterator[Point]:
        own = [self.lines[place] for place in places]
        blocks = {line.block for line in own}
        words = frozenset().union(*(line.statement.terms for line in own))

        def order(line: Point) -> tuple[float, ...]:
            if line.block in blocks:
                return (0, min(abs(line.place - place) for place in places))
            shared = words & (line.statement.terms | terms_in(" ".join(line.headings)))
            return (1, -len(shared))

        for line in sorted(self.lines.values(), key=order):
            size = estimate_tokens(line.statement.text + line.code) + 6
            if size <= tokens:
                tokens -= size
                yield line


def lines_of(blocks: Sequence[Block]) -> dict[int, Point]:
    lines: dict[int, Point] = {}
    path: list[Heading] = []
    for index, block in enumerate(blocks):
        if isinstance(block, Heading):
            path = [*(above for above in path if above.level < block.level), block]
        headings = tuple(heading.text for heading in path)
        sentences = list(sentences_in(block))
        # A table's unit and sources often stand in the sentence before it or the note after it.
        around = _beside(blocks, index) if isinstance(block, Table) else []
        heads = block.header if isinstance(block, Table) else [s.text for s in sentences]
        scales = declared_scales("; ".join([*headings, *heads, *(s.text for s in around)]))
        code = [b.text for b in blocks[index + 1 : index + 2] if isinstance(b, Code)]
        for at, sentence in enumerate(sentences):
            # Writers often cite once, after the last of several sentences.
            nearby = _cited(sentences[at + 1 :]) + _cited(sentences[:at][::-1]) + _cited(around)
            cells = zip(heads, sentence.cells, strict=False) if isinstance(sentence, Row) else ()
            # A row of mixed measures names its unit in its label, as in "Sales ($m)".
            label = "".join(sentence.cells[:1]) if isinstance(sentence, Row) else ""
            place = len(lines) + 1
            lines[place] = Point(
                place,
                Statement(sentence.text),
                sentence,
                index,
                headings,
                tuple(dict.fromkeys(nearby)),
                declared_scales(label) or scales,
                tuple(cells),
                " ".join("".join(code).split())[:_CODE_CHARS] if sentence is sentences[-1] else "",
            )
    return lines


def _beside(blocks: Sequence[Block], index: int) -> list[Sentence]:
    before = [b.sentences[-1] for b in blocks[:index][-1:] if isinstance(b, Paragraph)]
    return before + [b.sentences[0] for b in blocks[index + 1 :][:1] if isinstance(b, Paragraph)]


def _cited(sentences: Iterable[Sentence]) -> list[int]:
    return next((sentence.passages for sentence in sentences if sentence.passages), [])
