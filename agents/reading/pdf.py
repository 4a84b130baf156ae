"""PDF files, page by page."""

import ctypes
import math
import re
from collections import Counter
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from agents.reading.cells import is_amount
from agents.reading.drawings import rules_on
from agents.reading.glyphs import Glyphs
from agents.reading.job import Extract, Job
from agents.reading.layout import Line, Sheet, in_reading_order, lines_of
from agents.reading.outline import UNIT
from agents.reading.tidy import one_line
from agents.reading.titles import filing_title, stated_title
from agents.reading.typeset import blocks_by_page

PAGE_NUMBER = re.compile(r"[-–— ]*(?:[ivx]{1,6}|\d{1,4})[-–— ]*")
MOST_NAMED_PAGES = 10


def read_pdf(data: bytes, job: Job) -> Extract:
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > job.max_pages:
                cause = f"has {len(document):,} pages, and the limit is {job.max_pages:,}"
                raise job.over_limit(cause, "FOOTNOTE_MAX_FILE_PAGES")
            sheets, pictured = zip(*map(_read_page, document), strict=True)
            stated = document.get_metadata_dict()
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise (job.encrypted() if locked else job.damaged()) from None
    pages = tuple(sheet.lines for sheet in sheets)
    _remove_running_heads(pages)
    # Scanners stamp a few words on their pictures.
    if any(pictured) and all(
        has_picture or not lines for lines, has_picture in zip(pages, pictured, strict=True)
    ):
        raise job.unreadable(
            "is scanned: its pages are pictures with no text. "
            "Run text recognition (OCR) on it and use the result."
        )
    cover = [line.text for line in sorted(pages[0], key=lambda line: line.top)]
    title = filing_title(cover) or stated_title(stated.get("Title", "")) or _largest_text(pages[0])
    authors = [name for name in map(one_line, stated.get("Author", "")[:1000].split(";")) if name]
    warning = _warn_of([number for number, is_picture in enumerate(pictured, 1) if is_picture], job)
    return Extract(blocks_by_page(sheets), title, {"authors": authors}, warning=warning)


def _warn_of(pictures: list[int], job: Job) -> str:
    if not pictures:
        return ""
    named, others = pictures[:MOST_NAMED_PAGES], len(pictures[MOST_NAMED_PAGES:])
    listed = ", ".join(map(str, named)) + (f" and {others:,} more" if others else "")
    return (
        f"{job.name} was read without its pages that are pictures: {listed}. "
        "If they are scans, run text recognition (OCR) on it and use the result."
    )


def _read_page(page: pypdfium2.PdfPage) -> tuple[Sheet, bool]:
    """A page's lines, and whether it is a picture with next to no text."""
    with closing(page), closing(page.get_textpage()) as text_page:
        glyphs = Glyphs(text_page)
        words, rules = glyphs.words(), rules_on(page, glyphs)
        area = page.get_width() * page.get_height()
        is_picture = text_page.count_chars() < 40 and any(
            not words or math.prod(_extent(image)) > area / 2
            for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
        )
    return Sheet(in_reading_order(lines_of(words)), rules), is_picture


def _extent(image: pypdfium2.PdfObject) -> tuple[float, float]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(image.raw, left, bottom, right, top)
    return right.value - left.value, top.value - bottom.value


def _remove_running_heads(pages: tuple[list[Line], ...]) -> None:
    """Drop lines in the margins that recur, unchanged but for the page number."""
    margins = [
        [
            (line, _disguises(line, number))
            for line in _margin_lines(lines)
            if not _is_data(line, lines)
        ]
        for number, lines in enumerate(pages)
    ]
    seen = Counter(key for page in margins for key in {k for _, keys in page for k in keys})
    needed = 2 if len(pages) <= 3 else 3
    recurring = [
        [line for line, keys in page if any(seen[key] >= needed for key in keys)]
        for page in margins
    ]
    # Where most pages have a running head, a short chapter's own is one too.
    heights = Counter(round(line.top) for page in recurring for line in page)
    usual = {top for top, count in heights.items() if count >= max(5, len(pages) / 2)}
    for lines, page, found in zip(pages, margins, recurring, strict=True):
        found += [line for line, _ in page if round(line.top) in usual]
        lines[:] = [line for line in lines if not any(line is other for other in found)]


def _is_data(line: Line, lines: list[Line]) -> bool:
    """Whether figures need a line, however often it recurs: a unit, a row, or column names."""
    if UNIT.search(line.text) or sum(is_amount(run.text) for run in line.runs) > 1:
        return True
    near = (other for other in lines if 0 < abs(other.top - line.top) < 3 * line.height)
    return len(line.runs) > 1 and any(
        len(other.runs) >= len(line.runs) and is_amount(other.runs[-1].text) for other in near
    )


def _margin_lines(lines: list[Line]) -> list[Line]:
    """Up to three lines at the top and at the foot, if a gap sets them off from the rest."""
    rows = sorted(lines, key=lambda line: line.top)
    found = []
    for edge in (rows[:4], rows[::-1][:4]):
        for count, (line, inner) in enumerate(zip(edge, edge[1:], strict=False), 1):  # noqa: RUF007
            if abs(inner.top - line.top) > 1.7 * line.height:
                found += edge[:count]
                break
    return (
        [line for line in found if len(line.text) < 200]
        if len(found) < len(rows)
        else [line for line in found if len(line.text.split()) < 8 and not line.text.endswith(".")]
    )


def _disguises(line: Line, page: int) -> list[tuple[object, ...]]:
    text, place = line.text, round(line.top / 4)
    if PAGE_NUMBER.fullmatch(text):
        return [(place,), (int(text) - page,)] if text.isdecimal() else [(place,)]
    numbers = re.finditer(r"\d{1,5}", text)
    return [(place, text)] + [
        (place, text[: n.start()], int(n[0]) - page, text[n.end() :]) for n in numbers
    ]


def _largest_text(lines: list[Line]) -> str:
    if not lines:
        return ""
    tallest, usual = max(x.height for x in lines), sorted(x.height for x in lines)[len(lines) // 2]
    large = [line.text for line in lines if line.height > 0.95 * tallest]
    return " ".join(large) if tallest > 1.25 * usual and len(large) <= 3 else ""
