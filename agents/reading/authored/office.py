"""A word processor's or a slide show's file, from anydoc's model of it."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack

import anydoc

from agents.reading.authored.pieces import Piece, Words, table_of
from agents.reading.cells import is_amount
from agents.reading.converted.blocks import MARKERS, RAISED, Walk
from agents.reading.converted.document import convert, prepare
from agents.reading.converted.prepared import LOWER, NEW_SLIDE, RAISE
from agents.reading.job import Job
from agents.reading.kinds import Converted
from agents.reading.symbols import without_private_signs
from agents.reading.tidy import ordinal, raised


def read_office(data: bytes, kind: Converted, job: Job) -> tuple[list[Piece], str]:
    """The pieces, with the notes last, and a warning about what was left out."""
    prepared, with_superscripts_struck = prepare(data, kind, job)
    document, struck = convert(prepared.data, kind, job), None
    if with_superscripts_struck:
        struck, document = Walk(document).struck, convert(with_superscripts_struck, kind, job)
    return _Pieces(document, struck).pieces, prepared.warning and f"{job.name} {prepared.warning}"


class _Pieces:
    """With `struck_only`, any other text that is struck out is a superscript."""

    def __init__(self, document: anydoc.Document, struck_only: Collection[str] | None) -> None:
        self._struck_only = struck_only
        self._numbers: dict[str, int] = {}
        self._anchors: list[str] = []
        self.pieces = list(self._blocks(document.blocks))
        last = len(self._numbers) + 1
        for note in sorted(document.notes, key=lambda note: self._numbers.get(note.id, last)):
            words = Words(raised(str(self._numbers[note.id])) if note.id in self._numbers else "")
            words.extend(self._flat(note.blocks))
            self.pieces.append(Piece("note", words.part(0), anchors=[f"note:{note.id}"]))

    def _blocks(self, blocks: list[anydoc.Block] | None) -> Iterator[Piece]:
        for block in blocks or []:
            if block.list:
                yield from self._list(block.list)
            elif block.table:
                yield from self._table(block.table)
            elif block.content is not None:
                words, self._anchors = Words(), []
                self._write(block.content, words)
                is_heading, words = block.kind == "heading", words.part(0)
                if words.text and is_heading:
                    yield Piece("heading", words, block.level or 1)
                elif words.text:
                    yield Piece("paragraph", words, anchors=self._anchors)
            elif block.text:
                yield Piece("code", Words(block.text))
            else:
                yield from self._blocks(block.blocks)

    def _flat(self, blocks: list[anydoc.Block]) -> Words:
        words = Words()
        for piece in self._blocks(blocks):
            for part in (piece.words, *(cell for row in piece.rows for cell in row)):
                words.extend(part)
        return words

    def _write(self, inlines: list[anydoc.Inline], words: Words) -> None:
        for inline in inlines:
            if inline.kind == "link" and inline.target:
                with words.marked(
                    "link", "#" * (inline.target.kind == "anchor") + inline.target.value
                ):
                    self._write(inline.content or [], words)
            elif inline.kind == "note_ref" and inline.note_id:
                number = self._numbers.setdefault(inline.note_id, len(self._numbers) + 1)
                with words.marked("link", f"#note:{inline.note_id}"):
                    words.add(raised(str(number)))
            elif inline.kind == "anchor" and inline.anchor:
                self._anchors.append(inline.anchor)
            elif inline.kind == "line_break":
                words.break_line()
            elif inline.kind == "checkbox":
                words.add("☒ " if inline.checked else "☐ ")
            else:
                self._write_text(inline.text or "", inline.style, words)

    def _write_text(self, text: str, style: anydoc.Style | None, words: Words) -> None:
        if style and style.strike:
            is_raised = self._struck_only is not None and text not in self._struck_only
            text = raised(text) if is_raised else ""
        text = RAISED.sub(lambda mark: raised(mark[1]), text.replace(LOWER + RAISE, ""))
        with ExitStack() as styles:
            for kind in ("bold", "italic", "code"):
                if style and getattr(style, kind):
                    styles.enter_context(words.marked(kind))
            words.add(without_private_signs(text.replace(NEW_SLIDE, "")))

    def _list(self, listed: anydoc.List) -> Iterator[Piece]:
        for number, item in enumerate(listed.items, listed.start):
            pieces = list(self._blocks(item.blocks))
            for first in (piece for piece in pieces[:1] if piece.kind == "paragraph"):
                if listed.marker == "bullet":
                    first.kind = "item"
                elif listed.marker == "decimal" and item.marker_label in (None, f"{number}."):
                    first.kind, first.number = "item", number
                else:
                    label, kind = Words(), MARKERS.get(listed.marker, "1")
                    with label.marked("label"):
                        label.add(item.marker_label or f"{ordinal(number, kind)}.")
                    label.extend(first.words)
                    first.words = label
            yield from pieces

    def _table(self, table: anydoc.Table) -> Iterator[Piece]:
        cells = [slot.cell for row in table.grid for slot in row if slot.cell]
        is_frame = any(block.table for cell in cells for block in cell.blocks)
        if table.kind == "layout" or is_frame or all(len(row) < 2 for row in table.grid):
            yield from (piece for cell in cells for piece in self._blocks(cell.blocks))
            return
        rows: list[list[Words]] = []
        for slots in table.grid:
            rows.append([])
            for column, slot in enumerate(slots):
                is_below = not slot.cell and slot.origin_col == column
                above = rows[slot.origin_row or 0][column] if is_below else Words()
                rows[-1].append(self._flat(slot.cell.blocks) if slot.cell else above)
        names = len(rows) > 1 and not any(is_amount(cell.text.strip()) for cell in rows[0])
        yield table_of(rows, names or 0 < table.header_rows < len(rows))
