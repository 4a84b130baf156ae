"""What lies over a PDF page: form fields, typed notes, strokes and links."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field

import pypdfium2
from pypdfium2 import raw

from agents.reading.pdf.drawings import holds
from agents.reading.pdf.glyphs import Glyphs
from agents.reading.pdf.layout import Box

TICKABLE = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


@dataclass
class Overlay:
    """`entries` were filled in or ticked. A link's text is its address."""

    entries: list[Box] = field(default_factory=list)
    strokes: list[Box] = field(default_factory=list)
    links: list[Box] = field(default_factory=list)


def overlay_on(page: pypdfium2.PdfPage, glyphs: Glyphs) -> Overlay:
    overlay, place = Overlay(), raw.FS_RECTF()
    for number in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        note = raw.FPDFPage_GetAnnot(page.raw, number)
        raw.FPDFAnnot_GetRect(note, place)
        bottom, top = sorted((place.bottom, place.top))
        box = glyphs.upright(place.left, bottom, place.right, top)
        is_hidden = raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_HIDDEN
        match None if is_hidden else raw.FPDFAnnot_GetSubtype(note):
            case raw.FPDF_ANNOT_WIDGET:
                overlay.entries.append(box._replace(text=_value(page, note)))
            case raw.FPDF_ANNOT_FREETEXT:
                text = _text(raw.FPDFAnnot_GetStringValue, note, b"Contents")
                overlay.entries.append(box._replace(text=text))
            case raw.FPDF_ANNOT_STRIKEOUT:
                overlay.strokes += _stretches(note, glyphs) or [box]
            case raw.FPDF_ANNOT_LINK:
                overlay.links.append(box._replace(text=_address(page, note)))
        raw.FPDFPage_CloseAnnot(note)
    overlay.entries = [entry for entry in overlay.entries if entry.text]
    return overlay


def _value(page: pypdfium2.PdfPage, widget: object) -> str:
    if not page.formenv:  # The file lists no form, though it has fields.
        return _text(raw.FPDFAnnot_GetStringValue, widget, b"V")
    form = page.formenv.raw
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in TICKABLE:
        state = _text(raw.FPDFAnnot_GetStringValue, widget, b"AS")
        is_ticked = state != "Off" if state else raw.FPDFAnnot_IsChecked(form, widget)
        return "☒" if is_ticked else "☐"
    return _text(raw.FPDFAnnot_GetFormFieldValue, form, widget) if kind in TYPED else ""


def _text(get: Callable[..., int], *arguments: object) -> str:
    size = get(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    get(*arguments, buffer, size)
    return " ".join(bytes(buffer).decode("utf-16-le", "ignore").replace("\0", "").split())


def _stretches(note: object, glyphs: Glyphs) -> list[Box]:
    found, quad = [], raw.FS_QUADPOINTSF()
    for number in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
        raw.FPDFAnnot_GetAttachmentPoints(note, number, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        found.append(glyphs.upright(min(xs), min(ys), max(xs), max(ys)))
    return found


def _address(page: pypdfium2.PdfPage, note: object) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(note))
    if not action or raw.FPDFAction_GetType(action) != raw.PDFACTION_URI:
        return ""
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(page.pdf.raw, action, None, 0))
    raw.FPDFAction_GetURIPath(page.pdf.raw, action, buffer, len(buffer))
    return buffer.value.decode(errors="replace")


def with_entries(words: list[Box], entries: list[Box]) -> list[Box]:
    """Put each entry among the words where it stands, since it is drawn after them all."""
    words = list(words)
    for entry in sorted(entries, key=lambda entry: (entry.top, entry.left)):
        if entry.text in "☐☒":  # A tick may be a letter in the box.
            inside = [word for word in words if holds(entry, word)]
            if any(word.text not in "xX✓✔✗✘☐☒" for word in inside):
                continue
            words = [word for word in words if word not in inside]
            entry = entry._replace(text="☒") if any(w.text != "☐" for w in inside) else entry
        level = [
            at
            for at, word in enumerate(words)
            if entry.top - 2 < (word.top + word.bottom) / 2 < entry.bottom + 2
        ]
        before = [at for at in level if words[at].left < entry.left]
        if level:
            beside = words[before[-1] if before else level[0]]
            place = before[-1] + 1 if before else level[0]
            entry = beside._replace(text=entry.text, left=entry.left, right=entry.right, bold=False)
        elif entry.text in "☐☒":
            continue
        else:
            above = [at for at, word in enumerate(words) if word.top < entry.top]
            place, height = above[-1] + 1 if above else 0, words[0].height if words else 10
            entry = entry._replace(bottom=entry.top + height, baseline=entry.top + 0.8 * height)
        words.insert(place, entry)
    return words
