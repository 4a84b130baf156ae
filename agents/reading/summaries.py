"""Telling the rows that sum up others from those that hold data.

A label alone decides nothing: Total is also a company, and Nordics may be a total. So each
candidate's numbers are held against those of the rows that it might sum up.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from itertools import combinations
from typing import Any

_TOTAL = (
    r"(?:grand |sub-? ?|sous-)?total[es]?|totaal|totalt|sum|summe|gesamt(?:summe)?|insgesamt"
    r"|zwischensumme|ensemble|razem|toplam|yhteensä|итого|всего|ҳамагӣ|المجموع|合計|合计|总计|小計|小计"
)
_MEAN = r"average|avg\.?|mean|median|durchschnitt|mittelwert|moyenne|promedio|среднее|平均"
_WHOLE = r"all(?: (?!other)\w+){0,2}|alle(?: \w+)?|tous|todos|overall|world|welt|monde|both sexes"
SUMMARY = re.compile(rf"(?i)^(?:{_TOTAL})\b|\b(?:{_TOTAL})\W*$")
PLAINLY_ALL = re.compile(rf"(?i)\W*(?:{_TOTAL}|{_WHOLE})(?: all \w+| \(.*\))?\W*")
MEAN = re.compile(rf"(?i)(?:\w+ )?(?:{_MEAN})\W*")
LONGEST_STATEMENT, MOST_TRIED = 150, 20
# A match by chance is unlikely in a number that is this many times its own last digit's worth.
TELLING = 50

Values = Sequence[Any]


@dataclass
class Summaries:
    """Rows by position. `doubtful` ones equal the sum of the others, perhaps by chance.

    `additive` are the columns that a summary was seen to add up. In a statement, some rows are
    the differences of others, so that no set of its rows can be added.
    """

    rows: set[int] = field(default_factory=set)
    doubtful: set[int] = field(default_factory=set)
    additive: set[int] = field(default_factory=set)
    is_statement: bool = False


def find_summaries(
    rows: list[Values], keys: list[int], sums: list[int], rates: list[int], known: set[int]
) -> Summaries:
    """`keys` are the columns that name a row, `sums` and `rates` those of its numbers."""
    finder = _Finder(rows, keys, sums, rates, Summaries(set(known)))
    for position in known:
        finder.adds_up(position, [n for n in range(len(rows)) if n not in known], note=True)
    # The innermost labels first, so that subtotals are gone before their total is tried.
    for key in reversed(keys):
        if any(isinstance(row[key], str) for row in rows):
            finder.by_blocks(key)
            finder.by_labels(key)
    finder.find_differences()
    return finder.found


class _Finder:
    def __init__(
        self,
        rows: list[Values],
        keys: list[int],
        sums: list[int],
        rates: list[int],
        found: Summaries,
    ) -> None:
        self.rows, self.keys, self.sums, self.rates, self.found = rows, keys, sums, rates, found

    def by_blocks(self, key: int) -> None:
        """Totals of the rows just above or below them, and totals of all."""
        labels = [row[key] for row in self.rows]
        named = {x for x in set(labels) if isinstance(x, str) and is_summary_label(x)}
        marked = [n for n, label in enumerate(labels) if label in named]
        if labels[-1] is None and all(self.rows[-1][other] is None for other in self.keys):
            marked.append(len(labels) - 1)
        edges = sorted({-1, *marked, *self.found.rows, len(labels)})
        for before, row, after in zip(edges, edges[1:], edges[2:], strict=False):
            blocks: list[Sequence[int]] = [range(before + 1, row), range(row + 1, after)]
            if any(self.adds_up(row, block, note=True) for block in blocks):
                self.found.rows.add(row)
        if len(labels) <= LONGEST_STATEMENT and len(self.sums) > 1:
            start = 0
            for row in range(len(labels)):
                block = range(start, row)
                if row in self.found.rows or (len(block) > 1 and self._is_telling([(row, block)])):
                    self.found.rows.add(row)
                    start = row + 1
        start = 0
        for row in [row for row in marked if row not in self.found.rows][-MOST_TRIED:]:
            data = self._data(but=row)
            blocks = [[n for n in data if start <= n < row], [n for n in data if n < row], data]
            stands_apart = self.keys[1:] and sum(bool(self.rows[row][k]) for k in self.keys) == 1
            if any(self.adds_up(row, block, note=True) for block in blocks) or (
                stands_apart and _is_all(str(labels[row])) and self._covers(row, data)
            ):
                self.found.rows.add(row)
                start = row

    def by_labels(self, key: int) -> None:
        """A label whose rows sum up those that are alike in all else, such as the year."""
        others = [other for other in self.keys if other != key]
        data = self._data()
        labels = {self.rows[n][key] for n in data}
        # A column that only restates this one, such as a code, does not set rows apart.
        others = [
            other
            for other in others
            if len(labels) != len({(self.rows[n][key], self.rows[n][other]) for n in data})
        ]
        groups: dict[Any, list[int]] = defaultdict(list)
        for n in data:
            groups[tuple(self.rows[n][other] for other in others)].append(n)
        suspects = {x for x in labels if isinstance(x, str) and is_summary_label(x)}
        largest = max(groups.values(), key=len, default=[])
        if self.sums and largest:
            top = max(largest, key=lambda n: abs(self.rows[n][self.sums[0]] or 0))
            suspects |= {self.rows[top][key]} - {None}
        for label in sorted(suspects, key=lambda x: (not _is_all(str(x)), str(x)))[:MOST_TRIED]:
            cases = list(self._cases(key, label, groups))
            own = [row for row, _ in cases]
            if cases and self._sums_up(str(label), cases):
                self.found.rows.update(own)
            elif cases and all(len(peers) > 2 and self.adds_up(row, peers) for row, peers in cases):
                self.found.doubtful.update(own)

    def _cases(
        self, key: int, label: Any, groups: dict[Any, list[int]]
    ) -> Iterator[tuple[int, Sequence[int]]]:
        for group in groups.values():
            own = [n for n in group if self.rows[n][key] == label]
            if len(own) == 1:
                peers = [n for n in group if n != own[0] and n not in self.found.rows]
                yield own[0], [n for n in peers if not _is_all(str(self.rows[n][key]))]

    def _sums_up(self, label: str, cases: list[tuple[int, Sequence[int]]]) -> bool:
        def mostly(test: Any) -> bool:
            return sum(bool(test(row, peers)) for row, peers in cases) > len(cases) / 2

        if MEAN.fullmatch(label):
            return mostly(lambda row, peers: self._lies_among(row, peers, self.sums + self.rates))
        if is_summary_label(label) and mostly(partial(self.adds_up, note=True)):
            return True
        if _is_all(label):
            return mostly(self._covers)
        return self._is_telling(cases)

    def _covers(self, row: int, peers: Sequence[int]) -> bool:
        """A whole of which only some parts are listed, or the overall value of a rate."""
        if len(peers) < 2:
            return False
        for column in self.sums:
            value, parts = self.rows[row][column], self._numbers(peers, column)
            if value and len(parts) > 1:
                is_mean = math.isclose(value, sum(parts) / len(parts), rel_tol=0.02)
                return bool(abs(value) >= 0.9 * abs(sum(parts))) or is_mean
        return self._lies_among(row, peers, self.rates) or any(
            math.isclose(self.rows[row][column] or 0, 100, abs_tol=0.5) for column in self.rates
        )

    def _lies_among(self, row: int, peers: Sequence[int], columns: list[int]) -> bool:
        pairs = ((self.rows[row][column], self._numbers(peers, column)) for column in columns)
        return any(v is not None and len(p) > 1 and min(p) <= v <= max(p) for v, p in pairs)

    def _is_telling(self, cases: list[tuple[int, Sequence[int]]]) -> bool:
        """Whether rows with an ordinary label add up too well for chance."""
        strength = 0.0
        for row, peers in cases:
            filled = [column for column in self.sums if self.rows[row][column]]
            matches = self.adds_up(row, peers)
            if len(peers) < 2 or not matches or len(matches) < len(filled):
                return False
            for column in matches:
                value, parts = self.rows[row][column], self._numbers(peers, column)
                step = min(_step(number) for number in (value, *parts) if number)
                miss = max(abs(math.fsum(parts) - value), step)
                # A sum that one part all but makes up says little.
                strength += math.log(max((abs(value) - max(map(abs, parts))) / miss, 1))
        few = min(len(peers) for _, peers in cases) < 3
        if strength < math.log(TELLING) * (1.5 if few else 1):
            return False
        return all(self.adds_up(row, peers, note=True) for row, peers in cases)

    def adds_up(self, row: int, peers: Sequence[int], note: bool = False) -> list[int]:
        """The columns in which the row is the sum of its peers, if at least half of them are."""
        filled = [column for column in self.sums if self.rows[row][column]]
        matches = []
        for column in filled:
            value, parts = self.rows[row][column], self._numbers(peers, column)
            miss = abs(math.fsum(parts) - value)
            # Each number may have been rounded, but a whole never misses by much.
            if parts and miss <= 0.02 * abs(value):
                step = min(1, *(_step(number) for number in (value, *parts[:50]) if number))
                if miss <= step * (len(parts) + 1) / 2 * (len(parts) > 1) + 1e-9 * abs(value):
                    matches.append(column)
        if len(matches) < len(filled) / 2:
            return []
        if note and len(peers) > 1:
            self.found.additive.update(matches)
        return matches

    def find_differences(self) -> None:
        """A row such as Profit, which is one earlier row less another."""
        if len(self.rows) > LONGEST_STATEMENT or not self.sums or not self.found.rows:
            return
        for row in range(2, len(self.rows)):
            recent = sorted({0, row - 2, row - 1, *(n for n in self.found.rows if n < row)})[-6:]
            for a, b in combinations(recent, 2):
                numbers = [[self.rows[n][column] or 0 for n in (a, b, row)] for column in self.sums]
                is_difference = all(z and y and math.isclose(x - y, z) for x, y, z in numbers)
                # A total less one of its two parts is only the other part.
                if is_difference and b in self.found.rows and (a in self.found.rows or a == 0):
                    self.found.is_statement = True

    def _data(self, but: int = -1) -> list[int]:
        return [n for n in range(len(self.rows)) if n != but and n not in self.found.rows]

    def _numbers(self, rows: Sequence[int], column: int) -> list[float]:
        return [value for n in rows if (value := self.rows[n][column]) is not None]


def is_summary_label(label: str) -> bool:
    return _is_all(label) or bool(SUMMARY.search(label))


def _is_all(label: str) -> bool:
    return bool(PLAINLY_ALL.fullmatch(label) or MEAN.fullmatch(label))


def _step(number: float) -> float:
    """What its last digit other than 0 is worth: 0.1 for 12.4, and 100 for 600."""
    return float(10.0 ** int(Decimal(repr(number)).normalize().as_tuple().exponent))
