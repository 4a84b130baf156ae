"""Taking addresses out of text. Only code writes a report's links."""

import re
from collections.abc import Callable
from typing import TypeVar

from agents.text.words import UNSPACED

Text = TypeVar("Text")

OMITTED = "[…]"
_REST = rf"""[^\s<>"“”«»()\[\]【】（）。，、；{UNSPACED}\ue000-\uf8ff]"""
# What a command or a setting connects to is no link: nobody can follow it from a page.
_SERVICES = ("s3", "gs", "postgres", "postgresql", "mysql", "sqlite", "redis", "mongodb", "amqp")
_NO_SERVICE = "".join(rf"(?<!\b{scheme})" for scheme in _SERVICES)
_URL = (
    rf"(?:(?i:[a-z0-9+]{{0,16}}{_NO_SERVICE}://"
    r"|\bwww\.(?=\w)|\bmailto:|\bjavascript:(?=\w+\()|\bdata:\w+/)"
    r"|(?<![\w.-])(?:[\w-]{1,63}\.){1,6}(?:com|org|net|gov|edu|info|io|example)/(?=\w))"
    rf"(?:{_REST}|\({_REST}*\))+(?<![.,;:!?'])"
)
_BRACKETED = re.compile(rf" ?[(\[<（](?:\w+:? ){{0,2}}{_URL}(?:[,; ]+{_URL})*[)\]>）]")
_TRAILING = re.compile(rf"(?:^|(?<=[.!?。\ue000-\uf8ff]) )(?:\w+: )?{_URL}\.?(?= *$)")
ADDRESS = re.compile(_URL)
_IMAGE = re.compile(r"!\[[^\]\n]{0,300}\]\([^)\n]*\)|<img\b[^<>]*>", re.IGNORECASE)
_HINT = re.compile(r"/|www\.|mailto:|javascript:|!\[|<img", re.IGNORECASE)


def has_link(text: str) -> bool:
    return bool(_HINT.search(text) and ADDRESS.search(text))


def remove_links(text: str) -> str:
    """Drop images and addresses. An address that a sentence leans on leaves `[…]` behind."""
    return without_links(text, lambda text, pattern, new: pattern.sub(new, text))


def without_links(text: Text, replace: Callable[[Text, re.Pattern[str], str], Text]) -> Text:
    """`remove_links` for anything whose `str` is text, given the way to replace a pattern in it."""
    # Taking one out can join the halves of another.
    while _HINT.search(before := str(text)):
        for pattern, new in ((_IMAGE, ""), (_BRACKETED, ""), (_TRAILING, ""), (ADDRESS, OMITTED)):
            text = replace(text, pattern, new)
        if str(text) == before:
            break
    return text
