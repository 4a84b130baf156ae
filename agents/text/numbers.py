"""Numbers, however they are written, and whether one text's figures stand in another."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from agents.text.dates import Date, Day, month_of, take_dates
from agents.text.number_words import COUNTING, SCALES
from agents.text.words import UNSPACED, fold, plain_forms, terms

_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬٪’", "01234567890123456789.,%'")
_TOKEN = re.compile(
    r"(?P<digits>[0-9]{1,3}(?:[ '][0-9]{3})+(?![0-9])(?:[.,][0-9]+)?"
    r"|[0-9]{1,30}(?:[.,][0-9]{1,30}){0,8}(?:e[-+][0-9]{1,2}\b)?)"
    rf"|[{UNSPACED}]|[^\W\d_{UNSPACED}]+"
)
_GROUPED = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d+)(?:\.\d+)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?"),
}
_SUFFIXES = {"k": 10**3, "m": 10**6, "b": 10**9}
_PERCENT = re.compile(
    r"\)? ?(?:%|per ?cent|prozent|процент|фоиз|дарсад|pour ?cent|por ciento|بالم)", re.I
)
_ROUGHLY = re.compile(
    r"(?:\b(?:about|around|roughly|approximately|nearly|almost|some|over|under|than|etwa|rund|fast"
    r"|ca\.|über|knapp|около|примерно|почти|более|свыше|тақрибан|қариб|environ|près de|unos|casi"
    r"|حوالي|نحو) |[~≈约約近])\W?$",
    re.IGNORECASE,
)
_POINTS = re.compile(
    r"[ -]?(?:percentage[ -]points?|points?|pp\b|pts\b|prozentpunkt|процентн\w+ пункт|п\. ?п\."
    r"|puntos|个百分点|ポイント)",
    re.IGNORECASE,
)
_CURRENCY = r"(?:[$€£¥₽₹]|\b(?:USD|EUR|CHF|GBP)\b)"
_MONEY_BEFORE = re.compile(rf"{_CURRENCY}[ (−-]{{0,3}}$")
_MONEY_AFTER = re.compile(rf" ?(?:{_CURRENCY}(?! ?\(?\d)|dollar|euro|руб|доллар)", re.IGNORECASE)
_MINUS = re.compile(rf"(?:^|[\s(|:;=])[-−–]{_CURRENCY}?$|{_CURRENCY}[-−]$")
_BRACKET = re.compile(rf"\({_CURRENCY}? ?$")
# "9th", and "10-K".
_LABEL = re.compile(r"(?:st|nd|rd|th)\b|-[A-Z]\b")
_SEASON = re.compile(r"\b(19|20)(\d\d)[-–/](\d\d)\b")
_RANGE = re.compile(r" ?(?:[-–—]|to|and|bis|до|至) ?\W?")


class RoundedValue(NamedTuple):
    """A value, and the size of the last place that was written."""

    value: float
    step: float


@dataclass(frozen=True)
class Number:
    """A number in a text. "1.200" has two readings, and a version such as "1.2.3" has none."""

    text: str
    readings: tuple[RoundedValue, ...]
    unit: str = ""
    rough: bool = False
    # A word such as "two" or "second" often counts nothing, or counts what a source lists.
    casual: bool = False
    # Part of a name, as in "PostgreSQL 15".
    naming: bool = False
    # What a word such as "million" has multiplied the readings by.
    scale: float = 1
    money: bool = False
    # Written with a minus, or in brackets as accounts do.
    negative: bool = False
    # An ordinal, or the start of a name such as "10-K".
    label: bool = False

    @property
    def is_amount(self) -> bool:
        """Whether it measures something, and is no year, name or manner of speaking."""
        is_year = self.is_year and not self.money
        return bool(self.readings) and not (is_year or self.casual or self.naming or self.label)

    def times(self, factor: float) -> "Number":
        readings = tuple(RoundedValue(r.value * factor, r.step * factor) for r in self.readings)
        return replace(self, text=f"{self.text} × {factor:g}", readings=readings, naming=False)

    @property
    def is_year(self) -> bool:
        return len(self.text) == 4 and self.text.isdigit() and 1500 <= int(self.text) <= 2100

    def agrees(self, source: "Number") -> bool:
        """Whether this is the source's number, perhaps rounded."""
        if self.text == source.text:
            return True
        if self.naming or not self.readings:
            same = {r.value for r in self.readings} & {r.value for r in source.readings}
            return bool(same) or source.text.startswith(f"{self.text}.")
        values = [reading.value for reading in source.readings]
        if self.unit == "%" and source.unit != "%":
            values += [value * 100 for value in values if value < 1]
        return any(map(self.rounds, values))

    def rounds(self, value: float, slack: float = 0) -> bool:
        """Whether this is a fair way to write the value, which may itself be `slack` off."""
        return any(abs(value - mine.value) <= self._leeway(mine) + slack for mine in self.readings)

    def _leeway(self, reading: RoundedValue) -> float:
        value, step = reading
        if not self.rough or self.is_year:
            return step * 0.500001
        while value and value % (step * 10) == 0:
            step *= 10
        return max(reading.step, min(step, value / 5))


class Figures(NamedTuple):
    numbers: tuple[Number, ...]
    dates: tuple[Date, ...]


@lru_cache(maxsize=4096)
def figures_in(text: str, point: str = "") -> Figures:
    """`point` is the decimal sign, where it is known. It settles what "1,200" means."""
    text = " ".join(plain_forms(text).translate(_DIGITS).split())
    dates, rest = take_dates(text)
    rest = _SEASON.sub(r"\1\2–\1\3", rest)
    return Figures(tuple(_numbers(rest, point)), tuple(dates))


def missing_figures(claim: str, sources: Iterable[str]) -> list[str]:
    """The claim's numbers and dates that none of the sources gives."""
    wanted = figures_in(claim)
    if not any(wanted):
        return []
    texts = list(sources)
    days = [day for text in texts for date in figures_in(text).dates for day in date.readings]
    numbers = [number for text in texts for number in figures_in(text).numbers]
    numbers += (part for number in tuple(numbers) for part in parts_of(number))
    numbers += (_plain(str(part)) for day in days for part in (day.year, day.day) if part)

    def has_number(number: Number) -> bool:
        if any(map(number.agrees, numbers)):
            return True
        if number.casual:
            rivals = (other for other in numbers if other.unit and other.unit == number.unit)
            return number.readings[0].value < 2 or not any(rivals)
        return bool(parts := parts_of(number)) and all(map(has_number, parts))

    def has_day(day: Day) -> bool:
        # A source often gives the year once, and then only days and months.
        has_year = not day.year or has_number(_plain(str(day.year)))
        same_month = [other for other in days if other.month == day.month]
        if not same_month and not day.day:
            return has_year and any(
                day.month in map(month_of, re.findall(r"\w+", t)) for t in texts
            )
        return any(
            day.day in (0, other.day)
            and (day.year in (0, other.year) or (has_year and not other.year))
            for other in same_month
        )

    missing = [date.text for date in wanted.dates if not any(map(has_day, date.readings))]
    return missing + [number.text for number in wanted.numbers if not has_number(number)]


def _plain(digits: str) -> Number:
    return Number(digits, _readings(digits))


def parts_of(number: Number) -> list[Number]:
    """ "5 100" and "1,2,3" may each be several numbers."""
    listed = re.fullmatch(r"[\d.]+(?: [\d.]+)+", number.text) or not number.readings
    parts = re.split("[ ,]", number.text) if listed else []
    return list(map(_plain, parts)) if len(parts) > 1 else []


def _readings(digits: str, known_point: str = "") -> tuple[RoundedValue, ...]:
    digits, _, exponent = digits.replace(" ", "").replace("'", "").partition("e")
    scale = 10.0 ** int(exponent or 0)
    readings = []
    for point, pattern in _GROUPED.items():
        if pattern.fullmatch(digits):
            whole, _, fraction = digits.partition(point)
            value = float(f"{re.sub('[.,]', '', whole)}.{fraction}")
            readings.append(RoundedValue(value * scale, scale / 10 ** len(fraction)))
            if point == known_point:
                return (readings[-1],)
    # "1.200" may be 1200 or 1.2. Read as 1.2 it must match to its last place, so little is lost.
    return tuple(dict.fromkeys(readings))


def _numbers(text: str, point: str) -> Iterator[Number]:
    runs: list[list[re.Match[str]]] = []
    for token in _TOKEN.finditer(text):
        word = fold(token[0])
        if token["digits"] or word in COUNTING or word in SCALES:
            if runs and _continues(runs[-1], token):
                runs[-1].append(token)
            else:
                runs.append([token])
    for index, run in enumerate(runs):
        readings = _total(run, point)
        scale = max(SCALES.get(fold(token[0]), 0) for token in run)
        start, end = run[0].start(), run[-1].end()
        following = runs[index + 1] if index + 1 < len(runs) else None
        if len(run) == 1 and run[0]["digits"]:
            suffix = re.match(r"[kmb]\b", text[end : end + 2].lower())
            scale = _SUFFIXES[suffix[0]] if suffix else 0
            if following and _RANGE.fullmatch(text, end, following[0].start()):
                scale = SCALES.get(fold(following[-1][0]), 0)
            readings += tuple(
                RoundedValue(r.value * scale, r.step * scale) for r in readings if scale
            )
        before = text[max(0, start - 20) : start]
        spelled = not any(token["digits"] for token in run)
        is_points = _POINTS.match(text, end)
        is_percent = _PERCENT.match(text, end) or before.endswith("百分之")
        unit = "pp" if is_points else "%" if is_percent else ""
        money = bool(_MONEY_BEFORE.search(before) or _MONEY_AFTER.match(text, end))
        in_brackets = _BRACKET.search(before) and text.startswith((")", "%)", " )"), end)
        yield Number(
            text[start:end],
            readings,
            unit=unit or "".join(terms(text[end : end + 30].split(". ")[0])[:1]),
            rough=bool(_ROUGHLY.search(before)),
            casual=spelled and (readings[0].value <= 12 or all(fold(t[0]) in SCALES for t in run)),
            naming=bool(re.search(r"(?:\w[A-Z]\w*[ -]?|. [A-Z]\w+ |[A-Za-z])$", before))
            and not money
            and len(run) == 1
            and not unit,
            scale=scale or 1,
            money=money,
            negative=bool(_MINUS.search(before) or in_brackets),
            label=bool(_LABEL.match(text, end)),
        )


def _continues(run: list[re.Match[str]], token: re.Match[str]) -> bool:
    last = run[-1]
    gap = token.string[last.end() : token.start()]
    previous, word = fold(last[0]), fold(token[0])
    if word in SCALES:
        return gap in ("", " ", "-")
    if previous in SCALES:
        # In "$3 billion five-year loan", the word starts a number of its own.
        is_spelled = not (token["digits"] or run[0]["digits"])
        return not gap or (is_spelled and gap in (" ", " and "))
    if last["digits"] or token["digits"] or gap not in (" ", "-", " y "):
        return False
    first, second = COUNTING[previous], COUNTING[word]
    return first >= 20 and first % 10 == 0 and 0 < second < (100 if first >= 100 else 10)


def _total(run: list[re.Match[str]], point: str) -> tuple[RoundedValue, ...]:
    """Add up "two hundred and five", "1.2 million" or "1亿2000万"."""
    if len(run) == 1 and run[0]["digits"]:
        return _readings(run[0][0], point)
    totals = []
    for choice in (0, -1):
        groups: list[float] = []
        step = 1.0
        for token in run[:20]:
            if scale := SCALES.get(fold(token[0])):
                smaller = 0.0
                while groups and (groups[-1] < scale or not smaller):
                    smaller += groups.pop()
                groups.append((smaller or 1) * scale)
                step *= scale if smaller else 1
            elif token["digits"]:
                value, step = (_readings(token[0], point) or (RoundedValue(0, 1),))[choice]
                groups.append(value)
            else:
                groups.append(COUNTING[fold(token[0])])
                step = 1
        total = sum(groups)
        # "2 million" stands for 2.1 million, but hardly for 1.5.
        totals.append(RoundedValue(total, min(step, max(1, total / 5))))
    return tuple(dict.fromkeys(totals))
