"""PDF files, page by page."""

import re
import time
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby

import pypdfium2
from pypdfium2 import raw

from agents.reading import ocr
from agents.reading.anchors import web_anchors
from agents.reading.job import Extract, Job
from agents.reading.pdf.annotations import overlay_on, with_entries
from agents.reading.pdf.drawings import drawings_on, holds, without_struck
from agents.reading.pdf.glyphs import Glyphs
from agents.reading.pdf.layout import Line, Sheet, in_reading_order, lines_of
from agents.reading.pdf.margins import remove_running_heads
from agents.reading.pdf.troubles import Trouble, is_garbled, warning_of
from agents.reading.pdf.typeset import blocks_by_page
from agents.reading.tidy import one_line
from agents.reading.titles import filing_title, stated_title

# In characters. Scanners stamp a few words on their pictures.
SHORTEST_TEXT = 40
PLACEHOLDER = re.compile(r"(?i)if this message is not eventually replaced")


@dataclass
class _Page:
    sheet: Sheet
    troubles: set[Trouble]
    links: list[tuple[str, str]]


def read_pdf(data: bytes, job: Job) -> Extract:
    started = time.monotonic()
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > job.max_pages:
                cause = f"has {len(document):,} pages, and the limit is {job.max_pages:,}"
                raise job.over_limit(cause, "FOOTNOTE_MAX_FILE_PAGES")
            if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                document.init_forms()
            pages = [_read_page(page) for page in document]
            _recognise(document, pages, job, started)
            stated = document.get_metadata_dict()
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise (job.encrypted() if locked else job.damaged()) from None
    cover = [line.text for line in sorted(pages[0].sheet.lines, key=lambda line: line.top)]
    if len(pages) == 1 and PLACEHOLDER.search(" ".join(cover)):
        raise job.unreadable("is a form that only Adobe Reader shows. Print it to a new PDF there.")
    remove_running_heads([page.sheet.lines for page in pages])
    troubled = defaultdict(list)
    for number, page in enumerate(pages, 1):
        for trouble in page.troubles:
            troubled[trouble].append(number)
    title = filing_title(cover) or stated_title(stated.get("Title", ""))
    authors = [name for name in map(one_line, stated.get("Author", "")[:1000].split(";")) if name]
    return Extract(
        blocks_by_page([page.sheet for page in pages]),
        title=title or _largest_text(pages[0].sheet.lines),
        details={"authors": authors},
        anchors=web_anchors(link for page in pages for link in page.links),
        warning=warning_of(troubled, job),
        recognised={*troubled[Trouble.RECOGNISED]},
    )


def _read_page(page: pypdfium2.PdfPage) -> _Page:
    with closing(page), closing(page.get_textpage()) as text_page:
        glyphs = Glyphs(text_page)
        written, overlay = glyphs.words(), overlay_on(page, glyphs)
        rules, boxes = drawings_on(page, glyphs)
        is_picture = len(glyphs.text) < 5 * SHORTEST_TEXT and _is_picture(page, len(glyphs.text))
    kept = without_struck(written, rules)
    kept = [word for word in kept if not any(holds(stroke, word) for stroke in overlay.strokes)]
    boxes = [box for box in boxes if not any(holds(box, entry) for entry in overlay.entries)]
    words = with_entries(kept, overlay.entries)
    # Squares with no tick among them are as likely a chart's.
    ticked = with_entries(words, boxes)
    has_ticks = sum(w.text == "☒" for w in ticked) > sum(w.text == "☒" for w in words)
    found = {
        Trouble.PICTURE: is_picture and not overlay.entries,
        Trouble.GARBLED: is_garbled(glyphs.text),
        Trouble.STRUCK: len(kept) < len(written),
        Trouble.TICKS: has_ticks,
    }
    links = []
    for address, run in groupby(overlay.links, key=lambda link: link.text):
        places = list(run) if address else []  # A link that wraps has one for each line.
        linked = (word.text for place in places for word in words if holds(place, word))
        links.append((address, " ".join(linked)))
    sheet = Sheet(in_reading_order(lines_of(ticked if has_ticks else words)), rules)
    return _Page(sheet, {trouble for trouble, is_found in found.items() if is_found}, links)


def _is_picture(page: pypdfium2.PdfPage, characters: int) -> bool:
    """Whether a page is a picture, or letters drawn as shapes, with next to no text."""
    area = page.get_width() * page.get_height()
    least = 0 if not characters else area / 2 if characters < SHORTEST_TEXT else 0.9 * area
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        if (right - left) * (top - bottom) > least:
            return True
    return not characters and raw.FPDFPage_CountObjects(page.raw) > 5 * SHORTEST_TEXT


def _recognise(
    document: pypdfium2.PdfDocument, pages: list[_Page], job: Job, started: float
) -> None:
    """Read by OCR the pages that have no sound text, for as long as the time limit allows."""
    unread = {Trouble.PICTURE, Trouble.GARBLED}
    is_all_unread = all(page.troubles & unread or not page.sheet.lines for page in pages)
    # A run does not wait for the few pictures in a PDF from the web.
    if ocr.is_installed() and (is_all_unread or not job.url):
        for number, page in enumerate(pages):
            if not page.troubles & unread:
                continue
            if ocr.is_out_of_time(job, started):
                page.troubles = {Trouble.LATE}
                continue
            with closing(document[number]) as drawn:
                scale = ocr.LONGEST_SIDE / max(*drawn.get_size(), 1)
                words, is_whole = ocr.words_in(drawn.render(scale=scale).to_pil(), scale)
            if words:
                page.sheet = Sheet(in_reading_order(lines_of(words)), [])
                page.troubles = {Trouble.RECOGNISED}
            if not is_whole:
                page.troubles.add(Trouble.ILLEGIBLE)
    if any(Trouble.PICTURE in page.troubles for page in pages) and all(
        Trouble.PICTURE in page.troubles or not page.sheet.lines for page in pages
    ):
        raise job.unreadable(f"is scanned: its pages are pictures with no text. {ocr.advice()}")


def _largest_text(lines: list[Line]) -> str:
    if not lines:
        return ""
    tallest, usual = max(x.height for x in lines), sorted(x.height for x in lines)[len(lines) // 2]
    large = [line.text for line in lines if line.height > 0.95 * tallest]
    return stated_title(" ".join(large)) if tallest > 1.25 * usual and len(large) <= 3 else ""
