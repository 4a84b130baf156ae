"""From a document to a draft in its author's words, and to the bare statements to check."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from agents.audit.citations import Citations
from agents.audit.references import LABEL, References
from agents.audit.targets import Mark, Target, Targets
from agents.evidence.urls import urls_in
from agents.paper.draft import Block, Bullets, Code, Heading, Paragraph, Row, Sentence, Table
from agents.paper.styles import Style, StyledText
from agents.reading.authored.pieces import Piece, Span, Words
from agents.reading.submission import Submission
from agents.text.sentences import ends_sentence, sentence_spans
from agents.text.words import count_words

_SOURCE_LINE = re.compile(
    r"(?i)(?:(?:data )?sources?|quellen?|источники?)\s?[:：].*|\W*(?:see)?\W*"
)
_STOP = re.compile(r"[.!?。！？]")
# A citation with more words than this after it is not meant for the whole sentence.
_TRAILING_WORDS = 3


@dataclass
class Assertion:
    """A sentence as it was `written`, and `bare` of its citations, which is how it is checked.

    `nearby` is what its paragraph cites. With `is_partly_cited`, some of it may rest on more.
    """

    written: Sentence
    bare: Sentence
    targets: list[Target] = field(default_factory=list)
    nearby: list[Target] = field(default_factory=list)
    is_partly_cited: bool = False


class Layout:
    """`blocks` hold the whole document, and `bare_blocks` its `assertions` alone, in order."""

    def __init__(self, submission: Submission, language: str) -> None:
        targets = Targets(submission.files)
        references = References(submission.document.pieces, targets)
        self._citations, self._language = Citations(references, targets), language
        self.name = submission.document.name
        self.blocks: list[Block] = []
        self.bare_blocks: list[Block] = []
        self.assertions: list[Assertion] = []
        self.links = _hidden_links(references.pieces)
        self.is_numbered = bool(re.search(r"\[\d+[\],–-]", submission.document.text))
        self._block_start = 0
        pieces = list(enumerate(references.pieces))
        first = pieces[0][1]
        self.title = _sentence(first.words).text if first.kind == "heading" else ""
        levels = [piece.level for _, piece in pieces[bool(self.title) :] if piece.kind == "heading"]
        self._deeper = 2 - min(levels, default=2)
        for at, piece in pieces[bool(self.title) :]:
            self._add(piece, at, at in references.listed)

    @property
    def targets(self) -> list[Target]:
        return list(dict.fromkeys(t for assertion in self.assertions for t in assertion.targets))

    def _add(self, piece: Piece, at: int, is_listed: bool) -> None:
        whole = _sentence(piece.words)
        if piece.kind == "heading":
            level = min(piece.level + self._deeper, 6)
            self.blocks.append(Heading(text=whole.text, level=level, styles=whole.styles))
            self.bare_blocks.append(self.blocks[-1])
            self._block_start = len(self.assertions)
        elif piece.kind == "code":
            self.blocks.append(Code(text=piece.words.text))
            self.bare_blocks.append(self.blocks[-1])
        elif piece.kind == "table":
            self._add_table(piece.rows, at)
        elif is_listed:
            _append(self.blocks, piece, [whole])
        else:
            self._add_prose(piece, at)

    def _add_prose(self, piece: Piece, at: int) -> None:
        words = piece.words
        if label := LABEL.match(words.text):
            words = replace(words, spans=[Span("label", 0, label.end()), *words.spans])
        marks = self._citations.in_words(words, at)
        starts = [0] if piece.kind == "line" else self._starts(words, marks)
        written, own = [], list[Assertion]()
        for start, end in pairwise([*starts, len(words.text)]):
            inside = [mark for mark in marks if start <= mark.start < end]
            assertion = _assertion(words, start, end, inside)
            written.append(assertion.written)
            is_source_line = _SOURCE_LINE.fullmatch(assertion.bare.text)
            if not (is_source_line and (assertion.targets or not assertion.bare.text)):
                own.append(assertion)
                continue
            # It cites what stands before it: its paragraph, or else the table or list above.
            for earlier in own or self.assertions[self._block_start :]:
                earlier.targets = earlier.targets or assertion.targets
        for place, assertion in enumerate(own):
            others = (other.targets for other in own[place + 1 :] + own[:place][::-1])
            assertion.nearby = next(filter(None, others), [])
        if own and not (piece.kind == "item" and isinstance(_last(self.blocks), Bullets)):
            self._block_start = len(self.assertions)
        self.assertions += own
        _append(self.blocks, piece, written)
        if own:
            _append(self.bare_blocks, piece, [assertion.bare for assertion in own])

    def _starts(self, words: Words, marks: Sequence[Mark]) -> list[int]:
        """Where sentences start. A citation after a stop stays with the sentence before it."""
        kept = list(_outside(words.text, 0, len(words.text), marks))
        guarded = {at for s in words.spans if s.kind == "code" for at in range(s.start, s.end)}
        guarded |= {at for mark in marks for at in range(mark.start, mark.end - 1)}
        text = "".join(
            "x" if at in guarded and _STOP.match(words.text[at]) else words.text[at] for at in kept
        )
        # A line that was only wrapped goes on in a small letter, or follows an unfinished one.
        text = re.sub(r"\n", lambda end: "\n" if _ends_line(text, end.start()) else " ", text)
        return [0, *(kept[start] for start, _ in sentence_spans(text, self._language)[1:])]

    def _add_table(self, rows: list[list[Words]], at: int) -> None:
        def read(cells: list[Words]) -> list[Assertion]:
            return [_assertion(c, 0, len(c.text), self._citations.in_words(c, at)) for c in cells]

        head, self._block_start = read(rows[0]), len(self.assertions)
        written, bare = _table([c.written for c in head]), _table([c.bare for c in head])
        for cells in map(read, rows[1:]):
            written.rows.append(_row(written.header, [cell.written for cell in cells]))
            row = _row(bare.header, [cell.bare for cell in cells])
            if row.text:
                bare.rows.append(row)
                targets = [t for cell in cells for t in cell.targets]
                targets = list(dict.fromkeys(targets or [t for cell in head for t in cell.targets]))
                self.assertions.append(Assertion(written.rows[-1], row, targets, [], True))
        self.blocks.append(written)
        self.bare_blocks += [bare] if bare.rows else []


def _ends_line(text: str, at: int) -> bool:
    is_field = bool(re.match(r"\w[\w ]{0,15}: ", text[at + 1 : at + 20]))
    return (ends_sentence(text[:at]) or is_field) and not text[at + 1 : at + 2].islower()


def _outside(text: str, start: int, end: int, marks: Sequence[Mark]) -> Iterator[int]:
    """The places of the characters that are neither an aside nor the space before one."""
    for mark in (mark for mark in marks if mark.is_aside):
        gap = text[start : mark.start]
        is_joint = gap.strip() in (",", ";") and start and text[start - 1] in "])"
        yield from range(start, start if is_joint else start + len(gap.rstrip()))
        start = mark.end
    yield from range(start, end)


def _assertion(words: Words, start: int, end: int, marks: list[Mark]) -> Assertion:
    bare = "".join(words.text[at] for at in _outside(words.text, start, end, marks))
    cited = [mark for mark in marks if mark.targets]
    return Assertion(
        _sentence(words.part(start, end)),
        Sentence(text=" ".join(bare.split())),
        list(dict.fromkeys(target for mark in cited for target in mark.targets)),
        is_partly_cited=bool(cited)
        and count_words(words.text[cited[-1].end : end]) > _TRAILING_WORDS,
    )


def _sentence(words: Words) -> Sentence:
    styled = StyledText.of(words.text.replace("\n", " "))
    for span in words.spans:
        if span.kind != "label" and span.kind != "link":
            styled.add(span.kind, span.start, span.end)
    for url in urls_in(styled.text):
        for found in re.finditer(re.escape(url), styled.text):
            if "code" not in styled.kinds[found.start()]:
                styled.add("link", *found.span())
    return Sentence(text=styled.text, styles=styled.styles)


def _styles(cells: list[Sentence]) -> dict[int, list[Style]]:
    return {place: cell.styles for place, cell in enumerate(cells) if cell.styles}


def _table(head: list[Sentence]) -> Table:
    return Table(header=[cell.text for cell in head], header_styles=_styles(head), rows=[])


def _row(header: list[str], cells: list[Sentence]) -> Row:
    texts = [cell.text for cell in cells]
    pairs = zip(header, texts, strict=True)
    text = "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)
    return Row(text=text, cells=texts, cell_styles=_styles(cells))


def _last(blocks: list[Block]) -> Block | None:
    return blocks[-1] if blocks else None


def _append(blocks: list[Block], piece: Piece, sentences: list[Sentence]) -> None:
    paragraph, last = Paragraph(sentences=sentences), _last(blocks)
    if piece.kind != "item":
        blocks.append(paragraph)
    elif isinstance(last, Bullets) and piece.number == (
        last.start + len(last.items) if last.ordered else None
    ):
        last.items.append(paragraph)
    else:
        ordered, start = piece.number is not None, 1 if piece.number is None else piece.number
        blocks.append(Bullets(items=[paragraph], ordered=ordered, start=start))


def _hidden_links(pieces: Sequence[Piece]) -> list[tuple[str, str]]:
    """The words and the address of each link whose address the text does not show."""
    parts = [w for piece in pieces for w in (piece.words, *(c for r in piece.rows for c in r))]
    shown = "\n".join(words.text for words in parts)
    links = (
        (" ".join(words.text[span.start : span.end].split()), span.target)
        for words in parts
        for span in words.spans
        if span.kind == "link" and span.target[:1] != "#" and span.target not in shown
    )
    return list(dict.fromkeys(links))
