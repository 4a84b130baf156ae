"""anydoc's model of a document as paragraphs, headings and tables."""

import re
from collections.abc import Collection, Iterator

import anydoc

from agents.reading.cells import Cell, Row, is_amount, table_of
from agents.reading.converted.prepared import LOWER, RAISE
from agents.reading.outline import Block, Heading, text_in
from agents.reading.symbols import without_private_signs
from agents.reading.tidy import one_line, ordinal, raised

MARKERS = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
RAISED = re.compile(f"{RAISE}([^{RAISE}{LOWER}]*){LOWER}")


class Walk:
    """One pass over a document. It gathers the links, and what was struck out, on its way.

    With `struck_only`, any other text that is struck out is a superscript.
    """

    def __init__(self, document: anydoc.Document, struck_only: Collection[str] | None = None):
        self.links: list[tuple[str, str]] = []
        self.struck: set[str] = set()
        self._struck_only = struck_only
        self._notes = {note.id: note for note in document.notes}
        self._numbers: dict[str, int] = {}
        self._cited: list[str] = []
        self.blocks: list[Block] = []
        for block in document.blocks:
            self.blocks += self._block(block)
            self.blocks += self._cited_notes()
        for note in list(self._notes.values()):
            self.blocks += self._blocks(note.blocks)

    def _cited_notes(self) -> Iterator[Block]:
        """Each note stands under the block that refers to it, to be quoted with it."""
        while self._cited:
            name = self._cited.pop(0)
            if note := self._notes.pop(name, None):
                yield f"{raised(str(self._numbers[name]))} {self._flat(note.blocks)}"

    def _blocks(self, blocks: list[anydoc.Block] | None) -> list[Block]:
        return [found for block in blocks or [] for found in self._block(block)]

    def _flat(self, blocks: list[anydoc.Block]) -> str:
        return one_line(" ".join(map(text_in, self._blocks(blocks))))

    def _block(self, block: anydoc.Block) -> list[Block]:
        if block.list:
            return list(self._list(block.list))
        if block.table:
            return self._table(block.table)
        if block.content is None:
            return [block.text] if block.text else self._blocks(block.blocks)
        text = self._text(block.content).replace(LOWER + RAISE, "")
        text = without_private_signs(RAISED.sub(lambda mark: raised(mark[1]), text))
        text = re.sub(r"(?<=\S)  +", " ", text)
        return [Heading(text, block.level or 1) if block.kind == "heading" else text]

    def _text(self, inlines: list[anydoc.Inline]) -> str:
        return "".join(map(self._inline, inlines))

    def _inline(self, inline: anydoc.Inline) -> str:
        text = inline.text or ""
        match inline.kind:
            case "text" if inline.style and inline.style.strike:
                self.struck.add(text)
                if self._struck_only is not None and text not in self._struck_only:
                    return f"{RAISE}{text}{LOWER}"
                return ""
            case "link":
                text = self._text(inline.content or [])
                self.links.append((inline.target.value if inline.target else "", text))
            case "note_ref" if inline.note_id:
                number = self._numbers.setdefault(inline.note_id, len(self._numbers) + 1)
                self._cited.append(inline.note_id)
                return raised(str(number))
            case "line_break":
                return "\n"
            case "checkbox":
                return "☒ " if inline.checked else "☐ "
        return text

    def _list(self, listed: anydoc.List) -> Iterator[Block]:
        for number, item in enumerate(listed.items, listed.start):
            blocks = self._blocks(item.blocks)
            if listed.marker != "bullet" and blocks and isinstance(blocks[0], str):
                label = item.marker_label or f"{ordinal(number, MARKERS.get(listed.marker, '1'))}."
                blocks[0] = f"{label} {blocks[0]}"
            yield from blocks

    def _table(self, table: anydoc.Table) -> list[Block]:
        cells = [slot.cell for row in table.grid for slot in row if slot.cell]
        is_frame = all(len(row) < 2 for row in table.grid) or any(
            block.table for cell in cells for block in cell.blocks
        )
        if table.kind == "layout" or is_frame:
            return [block for cell in cells for block in self._blocks(cell.blocks)]
        rows: list[Row] = []
        known: dict[tuple[int | None, int | None], Cell] = {}
        for number, slots in enumerate(table.grid):
            row: Row = []
            for column, slot in enumerate(slots):
                if slot.cell:
                    text = self._flat(slot.cell.blocks)
                    is_head = _is_bold(slot.cell) and not is_amount(text)
                    row.append(Cell(text, column, column + slot.cell.col_span, is_head))
                    known[number, column] = row[-1]
                elif slot.origin_col == column:
                    row.append(known[slot.origin_row, column])
            rows.append(row)
        return [table_of(rows)]


def _is_bold(cell: anydoc.Cell) -> bool:
    styles = [inline.style for block in cell.blocks for inline in block.content or []]
    return any(styles) and all(style.bold for style in styles if style)
