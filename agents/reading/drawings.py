"""The level lines that are drawn on a PDF page."""

import ctypes

import pypdfium2
from pypdfium2 import raw

from agents.reading.glyphs import Glyphs
from agents.reading.layout import Box

THICKEST = 2.6
MOST_OBJECTS = 20_000  # A map has more, and no rule that matters.


def rules_on(page: pypdfium2.PdfPage, glyphs: Glyphs) -> list[Box]:
    """Each rule whole, though it was drawn cell by cell."""
    bounds = left, bottom, right, top = [ctypes.c_float() for _ in range(4)]
    pieces = []
    for number in range(min(raw.FPDFPage_CountObjects(page.raw), MOST_OBJECTS)):
        drawing = raw.FPDFPage_GetObject(page.raw, number)
        if raw.FPDFPageObj_GetType(drawing) == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPageObj_GetBounds(drawing, *bounds)
            box = glyphs.upright(left.value, bottom.value, right.value, top.value)
            if box.height <= THICKEST and box.right - box.left > box.height:
                pieces.append(box)
    rules: list[Box] = []
    for piece in sorted(pieces, key=lambda box: (round(box.top), box.left)):
        last = rules[-1] if rules else None
        if last and round(last.top) == round(piece.top) and piece.left < last.right + 1:
            rules[-1] = last._replace(right=max(last.right, piece.right))
        else:
            rules.append(piece)
    return rules
