"""Text recognition, where the `ocr` extra is installed. Its models come with the package."""

import time
from functools import cache
from importlib.util import find_spec
from statistics import median
from typing import Any

from agents.reading.job import Job
from agents.reading.memory import cap_memory
from agents.reading.pdf.layout import Box

LONGEST_SIDE = 2000  # In pixels: about 170 to the inch on a sheet of A4.
SURE = 0.8
FAINTEST = 16  # In 256 shades. A page with less contrast is blank, and not worth seconds.
# Address space. About a third of it is ever in use.
MEMORY_MB = 4000


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def advice() -> str:
    if is_installed():
        return "If there is text for OCR to read, add a sharp copy as a file."
    return (
        "If there is text to read, install text recognition (OCR) with "
        "`pip install 'footnote-research[ocr]'` or `make run EXTRAS=ocr`, and add the file again."
    )


def is_out_of_time(job: Job, started: float) -> bool:
    """Whether to stop, so that the pages read so far are not lost to the time limit."""
    return time.monotonic() - started > 0.75 * job.timeout


def words_in(image: Any, scale: float) -> tuple[list[Box], bool]:
    """A picture's stretches of text, `scale` pixels to the point, and whether all were legible."""
    darkest, lightest = image.convert("L").getextrema()
    if lightest - darkest < FAINTEST:
        return [], True
    found = _engine()(image.convert("RGB"))
    if not found.txts:
        return [], True
    lines = [
        (text.strip(), corners / scale)
        for text, corners, score in zip(found.txts, found.boxes, found.scores, strict=True)
        if score >= SURE and text.strip()
    ]
    if not lines:
        return [], False
    # A scan is never quite straight, and a table's rows must be.
    longest = sorted((c for _, c in lines), key=lambda c: c[0][0] - c[1][0])[:9]
    slope = median((c[1][1] - c[0][1]) / max(c[1][0] - c[0][0], 1) for c in longest)
    usual = median(float(c[3][1] - c[0][1]) for _, c in lines)
    words = []
    for text, corners in lines:
        level = float(corners[:, 1].mean() - slope * corners[:, 0].mean())
        height = float(corners[3][1] - corners[0][1])
        # The boxes fit their letters loosely, so only a large difference is one of type.
        height = 0.8 * (height if height > 1.4 * usual else usual)
        left, right = float(corners[:, 0].min()), float(corners[:, 0].max())
        top, bottom = level - height / 2, level + height / 2
        words.append(Box(text, left, right, top, bottom, baseline=bottom))
    return _level_by_level(words), len(lines) >= 0.9 * len(found.txts)


def _level_by_level(words: list[Box]) -> list[Box]:
    levels: list[list[Box]] = []
    for word in sorted(words, key=lambda word: word.baseline):
        if levels and word.baseline - levels[-1][0].baseline < 0.5 * word.height:
            levels[-1].append(word._replace(baseline=levels[-1][0].baseline))
        else:
            levels.append([word])
    return [word for level in levels for word in sorted(level, key=lambda word: word.left)]


def _engine() -> Any:
    cap_memory(MEMORY_MB)
    return _load()


@cache
def _load() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.text_score": 0.0,
            "EngineConfig.onnxruntime.intra_op_num_threads": 2,
        }
    )
