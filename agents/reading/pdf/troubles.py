"""Why a page's text may not be what the page shows, and how the user is told."""

import re
from collections.abc import Mapping
from enum import Enum

from agents.reading import ocr
from agents.reading.job import Job

MOST_NAMED_PAGES = 10
UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\x80-\x9f\ue000-\uefff\ufffd]")
STRAY_SIGN = re.compile(r"[!\"#&'*+;<=>?@\[\\\]^`{}~]")


class Trouble(Enum):
    PICTURE = "was read without its pages that are pictures: {pages}. {advice}"
    GARBLED = "has a broken text layer, which gives the wrong letters, on {page} {pages}. {advice}"
    LATE = (
        "was read without {page} {pages}, for which OCR had no time. "
        "Split it into smaller files or raise FOOTNOTE_FILE_TIMEOUT."
    )
    RECOGNISED = "was read by OCR on {page} {pages}. Check figures against the original."
    ILLEGIBLE = (
        "has lines on {page} {pages} that OCR could not read. "
        "They may be blurred, handwritten, or in a script that it does not know."
    )
    STRUCK = "has struck-out words on {page} {pages}, which were left out."
    TICKS = "has tick boxes drawn on {page} {pages}, read as ☒ and ☐. Check them on the page."


def warning_of(troubled: Mapping[Trouble, list[int]], job: Job) -> str:
    sentences: list[str] = []
    for trouble in Trouble:
        if numbers := troubled.get(trouble):
            named, others = numbers[:MOST_NAMED_PAGES], len(numbers[MOST_NAMED_PAGES:])
            listed = ", ".join(map(str, named)) + (f" and {others:,} more" if others else "")
            page = "pages" if numbers[1:] else "page"
            cause = trouble.value.format(page=page, pages=listed, advice=ocr.advice())
            sentences.append(f"{'It' if sentences else job.name} {cause}")
    return " ".join(sentences)


def is_garbled(text: str) -> bool:
    """Whether a font's codes have been taken for letters, as when its table of them is wrong."""
    size = len("".join(text.split()))
    if size < 30:
        return False
    if len(UNMAPPED.findall(text)) > 0.15 * size or len(STRAY_SIGN.findall(text)) > 0.35 * size:
        return True
    # Every language that is written in Latin letters has a vowel in about three.
    words = [word for word in re.findall(r"[^\W\d_]{4,}", text) if word.isascii()]
    letters = "".join(dict.fromkeys(words))
    vowels = len(re.findall("[aeiouyAEIOUY]", letters))
    return len(letters) > 40 and sum(map(len, words)) > 0.4 * size and vowels < 0.25 * len(letters)
