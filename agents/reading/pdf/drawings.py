"""What is drawn on a PDF page and changes what it says: rules, strokes through words, ticks."""

import ctypes
from bisect import bisect_left

import pypdfium2
from pypdfium2 import raw

from agents.reading.pdf.glyphs import Glyphs
from agents.reading.pdf.layout import Box

THICKEST = 2.6
SMALLEST_BOX, LARGEST_BOX = 6, 20
MOST_OBJECTS, MOST_SMALL = 20_000, 600  # A map has more, and none that matter.


def drawings_on(page: pypdfium2.PdfPage, glyphs: Glyphs) -> tuple[list[Box], list[Box]]:
    """The level rules from top to bottom, and the tick boxes, each with its sign as its text."""
    bounds = left, bottom, right, top = [ctypes.c_float() for _ in range(4)]
    pieces, small, frames = [], [], []
    for number in range(min(raw.FPDFPage_CountObjects(page.raw), MOST_OBJECTS)):
        drawing = raw.FPDFPage_GetObject(page.raw, number)
        if raw.FPDFPageObj_GetType(drawing) != raw.FPDF_PAGEOBJ_PATH:
            continue
        raw.FPDFPageObj_GetBounds(drawing, *bounds)
        box = glyphs.upright(left.value, bottom.value, right.value, top.value)
        width = box.right - box.left
        if box.height <= THICKEST and width > box.height:
            pieces.append(box)
        elif min(width, box.height) > THICKEST and max(width, box.height) <= LARGEST_BOX:
            small.append(box)
            if width >= SMALLEST_BOX and abs(width - box.height) < 1 and _is_frame(drawing):
                frames.append(box)
    return _whole(pieces), _ticked(frames, small) if len(small) < MOST_SMALL else []


def _whole(pieces: list[Box]) -> list[Box]:
    """Join rules that were drawn cell by cell."""
    rules: list[Box] = []
    for piece in sorted(pieces, key=lambda box: (round(box.top), box.left)):
        last = rules[-1] if rules else None
        if last and round(last.top) == round(piece.top) and piece.left < last.right + 1:
            rules[-1] = last._replace(right=max(last.right, piece.right))
        else:
            rules.append(piece)
    return rules


def _is_frame(drawing: object) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(drawing, fill, stroke)
    colour = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFPageObj_GetFillColor(drawing, *colour)
    is_blank = not fill.value or min(part.value for part in colour[:3]) > 240
    corners = raw.FPDFPath_CountSegments(drawing)
    if not (stroke.value and is_blank and corners >= 5):
        return False
    # A cross drawn in one go has as many points, but lifts the pen.
    steps = (raw.FPDFPath_GetPathSegment(drawing, at) for at in range(1, corners))
    return all(raw.FPDFPathSegment_GetType(step) != raw.FPDF_SEGMENT_MOVETO for step in steps)


def _ticked(frames: list[Box], small: list[Box]) -> list[Box]:
    marks = [box for box in small if not any(box is frame for frame in frames)]
    return [
        frame._replace(text="☒" if any(holds(frame, mark) for mark in marks) else "☐")
        for frame in frames
    ]


def holds(frame: Box, box: Box) -> bool:
    level = (box.top + box.bottom) / 2
    return frame.left < box.middle < frame.right and frame.top < level < frame.bottom


def without_struck(words: list[Box], rules: list[Box]) -> list[Box]:
    """A stroke runs through the middle of letters and ends with them, as a chart's lines do not."""
    tops = [round(rule.top) for rule in rules]
    crossed: dict[Box, list[Box]] = {}
    for word in words if rules else []:
        highest, lowest = word.baseline - 0.45 * word.height, word.baseline - 0.12 * word.height
        for rule in rules[bisect_left(tops, highest - 2) : bisect_left(tops, lowest + 1)]:
            share = min(rule.right, word.right) - max(rule.left, word.left)
            is_through = highest < (rule.top + rule.bottom) / 2 < lowest
            if is_through and share > 0.6 * (word.right - word.left):
                crossed.setdefault(rule, []).append(word)
    struck = {
        word
        for rule, found in crossed.items()
        if sum(word.right - word.left + word.height / 2 for word in found)
        > 0.8 * (rule.right - rule.left)
        for word in found
    }
    return [word for word in words if word not in struck] if struck else words
