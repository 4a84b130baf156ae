"""Numbers and dates in the ways that people write them.

Each function gives every reading that a spelling allows, by convention. Choosing between them
takes the whole column.
"""

import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from agents.text.words import plain_forms

POINT, COMMA = "point", "comma"
DAY_FIRST, MONTH_FIRST = "day first", "month first"

MISSING = {
    *("", "-", "--", "–", "—", ".", "..", "...", "…", "?", ":", "na", "n/a", "n.a.", "nan"),
    *("null", "none", "nil", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "\\n"),
}
UNIT = (
    r"[%‰]|[A-Z]{0,2}\$|[€£¥₽₹₩₺₴元円]"
    r"|USD|EUR|GBP|CHF|JPY|CNY|RUB|CAD|AUD|INR|SEK|Fr\.|kr|zł|руб\.?"
)
NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{UNIT})? ?(?P<inner>[-+(])?"
    rf"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<power>[eE][-+]?\d{{1,3}})?"
    rf"(?P<late>[-)])? ?(?P<after>{UNIT})?(?P<close>\))?"
)
# Groups of three, or the Indian groups of two before the last.
_WHOLE = r"\d*|[1-9]\d{{0,2}}(?:[{0}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
DIGITS = {
    POINT: re.compile(rf"({_WHOLE.format(',')})(?:\.(\d+))?"),
    COMMA: re.compile(rf"({_WHOLE.format('.').rpartition('|')[0]})(?:,(\d+))?"),
}
PLAIN = re.compile(r"-?[0-9]{1,15}(\.(?:[0-9]{1,2}|[0-9]{4,20}))?")
SIGNS = str.maketrans("−–’٫٬", "--'.,")

_MONTH_NAMES = """
    jan january januar janv janvier ene enero январь января янв
    feb february februar févr février febrero февраль февраля фев
    mar march mär märz mrz mars marzo март марта мар
    apr april avr avril abr abril апрель апреля апр
    may mai mayo май мая
    jun june juni juin junio июнь июня июн
    jul july juli juil juillet julio июль июля июл
    aug august août ago agosto август августа авг
    sep sept september septembre septiembre сентябрь сентября сен
    oct october okt oktober octobre octubre октябрь октября окт
    nov november novembre noviembre ноябрь ноября ноя
    dec december dez dezember déc décembre dic diciembre декабрь декабря дек
"""
MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES.strip().split("\n"), 1)
    for name in names.split()
}
CLOCK = re.compile(
    r"(?:,? |t)(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)? ?([ap]m)? ?(z|utc|[-+]\d\d:?\d\d)?$"
)
WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b| ?г\.?$|日$")
YEAR_FIRST = re.compile(r"(\d{4})(?:[-/年]|\. ?)(\d\d?)(?:[-/月]|\. ?)(\d\d?)\.?")
YEAR_LAST = re.compile(r"(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)")


class Shown(str):
    """The text that a workbook shows for a number, with that number and its unit."""

    __slots__ = ("unit", "value")
    value: int | float
    unit: str

    def __new__(cls, text: str, value: float, unit: str) -> "Shown":
        shown = super().__new__(cls, text)
        shown.value, shown.unit = int(value) if value == int(value) else value, unit
        return shown


def is_value(cell: object) -> bool:
    """Whether a cell is a number or a date."""
    if not isinstance(cell, str) or isinstance(cell, Shown):
        return True
    return bool(number_readings(cell)[0] or date_readings(cell))


@lru_cache(maxsize=4096)
def number_readings(text: str) -> tuple[dict[str, int | float], str]:
    """The number with a decimal point and with a decimal comma, and its unit."""
    if plain := PLAIN.fullmatch(text):  # Most cells of a large table.
        return ({POINT: float(text)} if plain[1] else dict.fromkeys(DIGITS, int(text))), ""
    found = len(text) < 50 and NUMBER.fullmatch(plain_forms(text).translate(SIGNS))
    if not found or text.count("(") != text.count(")"):
        return {}, ""
    negative = bool({found["open"], found["sign"], found["inner"], found["late"]} & {"-", "("})
    readings: dict[str, int | float] = {}
    for convention, pattern in DIGITS.items():
        if parts := pattern.fullmatch(found["digits"]):
            whole = "-" * negative + (re.sub(r"\D", "", parts[1]) or "0")
            real = float(f"{whole}.{parts[2] or 0}{found['power'] or ''}")
            if abs(real) != float("inf"):
                readings[convention] = real if parts[2] or found["power"] else int(whole)
    return readings, found["before"] or found["after"] or ""


@lru_cache(maxsize=4096)
def date_readings(text: str) -> dict[str, str]:
    """The ISO date with the day first and with the month first."""
    if not 5 <= len(text) < 60:
        return {}
    text = WEEKDAY.sub("", text.lower())
    clock = CLOCK.search(text)
    text = FILLER.sub("", text[: clock.start()] if clock else text).strip()
    readings = {}
    for convention, (year, month, day) in _date_parts(text).items():
        if len(year) == 2:
            year = ("19" if year >= "69" else "20") + year
        with suppress(ValueError):
            iso = datetime(int(year), int(month), int(day or 1)).date().isoformat()
            readings[convention] = iso + _time(clock) if day else iso[:7]
    return readings


def _date_parts(text: str) -> dict[str, tuple[str, str, str]]:
    if found := YEAR_FIRST.fullmatch(text):
        return dict.fromkeys((DAY_FIRST, MONTH_FIRST), (found[1], found[2], found[3]))
    if found := YEAR_LAST.fullmatch(text):
        first, mark, second, year = found.groups()
        if mark != "." or len(year) == 4 or len(text) == 8:  # 1.2.10 is a version.
            return {DAY_FIRST: (year, second, first), MONTH_FIRST: (year, first, second)}
    words = re.split(r"[-/ .,]+", text)
    months = [str(MONTHS[word]) for word in words if word in MONTHS]
    numbers = [word for word in words if word.isdecimal()]
    if len(months) != 1 or len(numbers) != len(words) - 1 or not numbers:
        return {}
    year = numbers.pop(0 if len(numbers[0]) == 4 else -1)
    if len(numbers) > 1 or len(year) not in ((2, 4) if numbers else (4,)):
        return {}
    return dict.fromkeys((DAY_FIRST, MONTH_FIRST), (year, months[0], "".join(numbers)))


def _time(clock: re.Match[str] | None) -> str:
    if not clock:
        return ""
    hours, minutes, seconds, fraction, half, zone = clock.groups("")
    hour = int(hours) % 12 + 12 * (half == "pm") if half else int(hours)
    zone = "Z" if zone in ("z", "utc") else zone
    time = f"T{hour:02}:{minutes}:{seconds or '00'}{fraction.rstrip('0.')}{zone}"
    return "" if time == "T00:00:00" else time
