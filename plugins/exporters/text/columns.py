"""Tables in a fixed-width font."""

import re
import unicodedata
from itertools import zip_longest

PAGE = 100
NARROWEST = 12
GAP = "  "


def width(text: str) -> int:
    """The columns that text takes up: two for a Chinese character, none for an accent."""
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )


def lay_out(header: list[str], rows: list[list[str]], numeric: list[bool]) -> list[str]:
    """Aligned columns where they can work, else one labelled line for each cell."""
    columns = list(zip(header, *rows, strict=True))
    widths = _fit(columns)
    # Editors reorder right-to-left cells within a line, which puts them under the wrong heading.
    turns = any(unicodedata.bidirectional(c) in ("R", "AL") for c in "".join(map("".join, columns)))
    if rows and (turns or sum(widths) + len(GAP) * len(widths) > PAGE):
        return _records(header, rows)

    def draw(cells: list[str]) -> list[str]:
        lines = zip_longest(*map(_wrap, cells, widths), fillvalue="")
        return [GAP.join(map(_pad, pieces, widths, numeric)) for pieces in lines]

    lines = [*draw(header), GAP.join("-" * size for size in widths)] if any(header) else []
    drawn = [draw(row) for row in rows]
    spacing = [""] if any(len(row) > 1 for row in drawn) else []
    for place, row in enumerate(drawn):
        lines += spacing + row if place else row
    return lines


def _fit(columns: list[tuple[str, ...]]) -> list[int]:
    """Narrow the widest columns until the table fits, but never split a word or a link."""
    widths = [max(3, *map(width, column)) for column in columns]
    # Under a long heading, short cells such as numbers need no more room than they take.
    floors = [
        max(
            [
                min(NARROWEST, max(map(width, column[1:]), default=NARROWEST)),
                *(width(word.rstrip()) for cell in column for word in _words(cell)),
            ]
        )
        for column in columns
    ]
    for limit in range(PAGE, 0, -1):
        widths = [min(size, max(limit, floor)) for size, floor in zip(widths, floors, strict=True)]
        if sum(widths) + len(GAP) * len(widths) <= PAGE:
            break
    return widths


def _words(text: str) -> list[str]:
    """The stretches that stay on one line, each with the space after it."""
    wide = "\u3040-\u30ff\u3400-\u9fff"
    whole = r"https?://[^ ]+|\[\d[^\]]{0,24}\][^ \[]*"
    return re.findall(rf"(?:{whole}|[{wide}][、。，；：！？）」』]*|[^ {wide}]+) *", text)


def _wrap(text: str, size: int) -> list[str]:
    lines = [""]
    for word in _words(text):
        if lines[-1] and width(lines[-1] + word.rstrip()) > size:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


def _pad(text: str, size: int, to_right: bool) -> str:
    padding = " " * (size - width(text))
    return padding + text if to_right else text + padding


def _records(header: list[str], rows: list[list[str]]) -> list[str]:
    lines: list[str] = []
    for cells in rows:
        pairs = zip(header, cells, strict=True)
        record = [f"{name}: {cell}" if name else cell for name, cell in pairs if cell] or [""]
        lines += [*record, ""]
    return lines[:-1]
