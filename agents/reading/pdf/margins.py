"""Running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Sequence

from agents.reading.cells import is_amount
from agents.reading.outline import UNIT
from agents.reading.pdf.layout import Line

PAGE_NUMBER = re.compile(r"[-–— ]*(?:[ivx]{1,6}|\d{1,4})[-–— ]*")
STATUS = re.compile(
    r"(?i)\b(?:draft|superseded|unaudited|preliminary|provisional|withdrawn|obsolete|restated"
    r"|confidential|not for|entwurf|projet|borrador|проект)\b"
)


def remove_running_heads(pages: Sequence[list[Line]]) -> None:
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
    said: set[str] = set()
    for lines, page, found in zip(pages, margins, recurring, strict=True):
        found += [line for line, _ in page if round(line.top) in usual]
        # That a document is a draft may stand nowhere else, so it is kept once.
        news = [line for line in found if STATUS.search(line.text) and not said]
        said.update(line.text for line in news)
        found = [line for line in found if line not in news]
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
