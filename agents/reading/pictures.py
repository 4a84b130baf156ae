"""Photographs and scans that are not in a PDF."""

import io
import time
from collections import defaultdict

from agents.reading import ocr
from agents.reading.job import Extract, Job
from agents.reading.memory import cap_memory
from agents.reading.pdf.layout import Sheet, in_reading_order, lines_of
from agents.reading.pdf.troubles import Trouble, warning_of
from agents.reading.pdf.typeset import blocks_by_page

PAGE_POINTS = 842  # The layout's distances are those of a sheet of A4.


def read_picture(data: bytes, job: Job) -> Extract:
    if not ocr.is_installed():
        raise job.unreadable(f"is an image. {ocr.advice()}")
    cap_memory(ocr.MEMORY_MB)
    from PIL import Image, ImageOps, ImageSequence

    started, sheets, troubled = time.monotonic(), [], defaultdict(list)
    try:
        file = Image.open(io.BytesIO(data))
        frames = ImageSequence.Iterator(file) if file.format == "TIFF" else [file]
        for number, frame in enumerate(frames, 1):
            if ocr.is_out_of_time(job, started):
                troubled[Trouble.LATE].append(number)
                continue
            upright = ImageOps.exif_transpose(frame).convert("RGBA")
            image = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
            words, is_whole = ocr.words_in(image, max(image.size) / PAGE_POINTS)
            sheets.append(Sheet(in_reading_order(lines_of(words)), []))
            troubled[Trouble.RECOGNISED].append(number)
            troubled[Trouble.ILLEGIBLE] += [] if is_whole else [number]
    except Image.DecompressionBombError:
        raise job.unreadable("is an image with too many pixels. Save a smaller copy.") from None
    except OSError:
        raise job.damaged() from None
    if not any(sheet.lines for sheet in sheets):
        raise job.unreadable(f"is an image in which OCR found no text. {ocr.advice()}")
    pages = blocks_by_page(sheets)
    return Extract(pages, warning=warning_of(troubled, job), recognised=set(pages))
