"""Telling what a program computed from what its author typed.

The program also runs on altered copies of the tables. What it prints regardless of the data
was not computed from them, and is no evidence.
"""

import asyncio
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from agents.analysis.figures import in_words, is_number
from agents.analysis.periods import DATE
from agents.analysis.sandbox import Data, Execution, Row, Sandbox
from agents.evidence.records import Chart
from agents.reading.quantities import YEARS

NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
DAY = re.compile(r"\d{4}-\d{2}-\d{2}(?:[T ][\d:]{5,8})?")
# A number that the code filters or slices by may be named, as in "orders above 100".
THRESHOLD = re.compile(rf"(?:\s[<>]=?|[\])][<>]=?|==|\[:)\s*['\"]?-?({NUMBER.pattern})")
# Small counts stay the same by chance, so they are suspect only if the code spells them out.
SMALL, SPELT_OUT = 12, re.compile(r"(?<![\w.\[])(?:[2-9]|1[0-2]|[01](?=\s?%))(?![\w\])]|\.\d)")
LONGEST_CAPTION, MOST_ALTERED, MOST_LABELS = 8, 4000, 1000


@dataclass
class Sifted:
    """`typed` holds the lines, and the charts in words, that do not count."""

    lines: list[str] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)


async def sift(box: Sandbox, code: str, data: Data, real: Execution) -> Sifted:
    others, samples = [], {name: await asyncio.to_thread(_sample, r) for name, r in data.items()}
    for alter in (_rescaled, _redrawn, _renamed):
        other = await box.run(code, await asyncio.to_thread(_altered, samples, alter))
        if not other.error:
            others.append([*other.lines, *map(in_words, other.charts)])
    names, dates = await asyncio.to_thread(_names_in, data)
    allowed = names | _numbers(" ".join(THRESHOLD.findall(code)))
    spelt_out = _numbers(" ".join(SPELT_OUT.findall(code)))
    placed = [{pair for line in lines for pair in _placed(line)} for lines in others]
    constant = set.intersection(*placed) if placed else set()

    def has_typed_number(text: str) -> bool:
        text = DAY.sub(lambda day: re.sub(r"\d", "0", day[0]) if day[0] in dates else day[0], text)
        suspects = {number for _, number in _placed(text) & constant} - allowed
        return any(n > SMALL or n % 1 or n in spelt_out for n in suspects)

    def is_computed(text: str) -> bool:
        return any(text not in lines for lines in others) and not has_typed_number(text)

    sifted = Sifted()
    for line, following in zip(real.lines, [*real.lines[1:], ""], strict=False):
        is_caption = line.endswith(":") and len(line.split()) <= LONGEST_CAPTION
        introduces = is_caption and following and is_computed(following)
        counts = is_computed(line) or (introduces and not has_typed_number(line))
        (sifted.lines if counts else sifted.typed).append(line)
    for chart in real.charts:
        if is_computed(in_words(chart)):
            sifted.charts.append(chart)
        else:
            sifted.typed.append(in_words(chart))
    return sifted


def _numbers(text: str) -> set[float]:
    return {float(number.replace(",", "")) for number in NUMBER.findall(text)}


def _placed(text: str) -> set[tuple[int, float]]:
    """Each number with its place from either end, so that a chance match elsewhere is none."""
    numbers = [float(number.replace(",", "")) for number in NUMBER.findall(text)]
    return {*enumerate(numbers), *enumerate(numbers, -len(numbers))}


def _names_in(data: Data) -> tuple[set[float], set[str]]:
    """The numbers that name something (years, digits in labels and headers), and the dates."""
    every = (cell for rows in data.values() for row in rows for cell in row.values())
    cells = {cell for cell in every if isinstance(cell, str) or cell in YEARS}
    headers = [column for rows in data.values() for row in rows[:1] for column in row]
    texts = [cell[:4] if DATE.match(cell) else cell for cell in cells if isinstance(cell, str)]
    numbers = _numbers(" ".join([*data, *headers, *texts])) | {c for c in cells if c in YEARS}
    dates = {cell for cell in cells if isinstance(cell, str) and DATE.match(cell)}
    return numbers, dates | {date[:10] for date in dates}


Alteration = Callable[[Sequence[Row], random.Random], list[Row]]


def _altered(data: Data, alter: Alteration) -> Data:
    chance = random.Random(alter.__name__)
    return {name: alter(rows, chance) if rows else [] for name, rows in data.items()}


def _sample(rows: Sequence[Row]) -> Sequence[Row]:
    """Enough of a large table for code to run on, with a row for each of its rarer labels."""
    if len(rows) <= MOST_ALTERED:
        return rows
    kept = set(range(0, len(rows), 2 * len(rows) // MOST_ALTERED))
    places: dict[str, dict[object, int]] = {column: {} for column in rows[0]}
    for n, row in enumerate(rows):
        for column, seen in places.items():
            if len(seen) <= MOST_LABELS:
                seen[row[column]] = n
    kept.update(n for seen in places.values() if len(seen) <= MOST_LABELS for n in seen.values())
    return [rows[n] for n in sorted(kept)]


def _rescaled(rows: Sequence[Row], chance: random.Random) -> list[Row]:
    """Other amounts and some rows twice, under the same labels and years."""
    amounts = {c for c in rows[0] if any(is_number(r[c]) and r[c] not in YEARS for r in rows)}

    def rescale(cell: object) -> object:
        if isinstance(cell, bool) or not isinstance(cell, int | float):
            return cell
        return type(cell)(cell * chance.uniform(1.2, 3) + 1)

    more = [*rows, *chance.choices(rows, k=len(rows) // 4 + 1)]
    return [{c: rescale(cell) if c in amounts else cell for c, cell in r.items()} for r in more]


def _redrawn(rows: Sequence[Row], chance: random.Random) -> list[Row]:
    """Only values that the table holds, for code that relies on them, but paired anew."""
    drawn = [{c: chance.choice(rows)[c] for c in rows[0]} for _ in range(len(rows) // 2 + 2)]
    return [*rows, *drawn]


def _renamed(rows: Sequence[Row], chance: random.Random) -> list[Row]:
    """Other labels and dates, and more of them."""

    def rename(cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        if DATE.match(cell):
            return f"{chance.randint(1950, 1990)}-{chance.randint(1, 12):02}-15{cell[10:]}"
        return cell + chance.choice("xyz")

    return [{c: rename(cell) for c, cell in row.items()} for row in _rescaled(rows, chance)]
