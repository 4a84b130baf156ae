"""What sources have in common, on the way out and on the way back."""

import html
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime

from agents.evidence.records import Hit

MARKUP = re.compile(r"</?(i|b|em|strong|sub|sup|scp|p|span|(jats|mml):\w+)( [^<>]*)?>", re.I)
OPERATOR = re.compile(r"\b(AND|OR|NOT)\b")


class PartialHits(list[Hit]):
    """The hits of a search in which part of the service took no part, with a sentence on that."""

    def __init__(self, hits: Iterable[Hit], remark: str) -> None:
        super().__init__(hits)
        self.remark = remark


def plain_query(
    text: str,
    most_chars: int,
    syntax: re.Pattern[str] | None = None,
    operators: re.Pattern[str] = OPERATOR,
) -> str:
    """One short line. If the service has a query `syntax`, it and the operators become harmless."""
    if syntax:
        text = operators.sub(lambda found: found[0].lower(), syntax.sub(" ", text))
    return " ".join(text.split())[:most_chars]


def plain_text(text: str) -> str:
    """A title or an abstract on one line, without its highlighting and entities."""
    return " ".join(MARKUP.sub("", html.unescape(text)).split())


def iso_day(text: str) -> str:
    """The day of a date in ISO or mail form, or nothing."""
    for parse, written in ((datetime.fromisoformat, text[:10]), (parsedate_to_datetime, text)):
        with suppress(ValueError, OverflowError):
            return parse(written).date().isoformat()
    return ""
