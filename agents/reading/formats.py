"""A workbook's numbers as its cells show them: 7.5%, $1,200, 02134."""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache
from typing import NamedTuple

from agents.reading.values import Shown

# Quoted text, an escaped sign, a currency, a colour or condition, padding, or any other sign.
TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(General|.)', re.I)
DIGITS = "0#?.,"
CODE = re.compile(r"00+|[0#(]+(?:[-) ]+[0#]+)+")


class _Format(NamedTuple):
    before: str
    digits: str
    after: str
    scale: Decimal


def formatted(value: float, code: str) -> str | float:
    """The number under an Excel format. One that adds nothing to it leaves it as it is."""
    if not (form := _parse(code)):
        return value
    if CODE.fullmatch(form.digits):
        is_code = value >= 0 and value == int(value)
        return form.before + _as_code(int(value), form.digits) + form.after if is_code else value
    scaled = Decimal(repr(value)) * form.scale
    whole, _, places = form.digits.rstrip(",").partition(".")
    text = str(abs(value))
    if form.digits != "General":
        with localcontext(rounding=ROUND_HALF_UP):
            text = f"{abs(scaled):{',' * (',' in whole)}.{len(places)}f}"
        for _ in range(len(places) - places.count("0")):
            text = text.removesuffix("0").removesuffix(".")
    text = f"{'-' * (value < 0)}{form.before}{text}{form.after}".strip()
    return Shown(text, float(scaled), f"{form.before.strip()} {form.after.strip()}".strip())


@lru_cache(maxsize=256)
def _parse(code: str) -> _Format | None:
    if re.search(r"\[[<>=]", code):  # Which section applies would depend on the value.
        return None
    before, digits, after, scale = "", "", "", Decimal(1)
    for quoted, escaped, currency, sign in TOKEN.findall(code):
        if sign == ";":
            break
        if sign.lower() == "general" or (sign and sign in DIGITS):
            digits, after = digits + after + sign.title(), ""
            continue
        if sign and sign in "eE/@":
            return None
        scale *= 100 if sign == "%" else 1
        if digits:
            after += quoted + escaped + currency + sign
        else:
            before += quoted + escaped + currency + sign
    is_plain = digits == "General" and not (before + after).strip()
    if is_plain or not (
        CODE.fullmatch(digits) or re.fullmatch(r"[0#?,]*\.?[0#?]*,*|General", digits)
    ):
        return None
    # Each comma after the digits shows the number in thousands.
    scale /= 1000 ** (len(digits) - len(digits.rstrip(",")))
    return _Format(before, digits, after, scale) if digits else None


def _as_code(number: int, pattern: str) -> str:
    left, filled = str(number), ""
    for sign in reversed(pattern):
        if sign in "0#":
            sign, left = left[-1:] or sign.strip("#"), left[:-1]
        filled = sign + filled
    return left + filled
