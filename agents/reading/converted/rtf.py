"""Rich Text Format."""

import re
from typing import NamedTuple

from agents.reading.converted.prepared import LOWER, RAISE, Prepared
from agents.reading.symbols import is_symbol_font, shown_in

TOKEN = re.compile(r"(?s)\\([a-z]+)(-?\d{1,10})? ?|\\'[0-9a-fA-F]{2}|\\.|[{}]|[\r\n]+|[^\\{}\r\n]+")
FONT = re.compile(r"\\f(\d+)(?:\\[a-z]+-?\d* ?|\{[^{}]*\})*\s*([^\\{};]{1,60})[;{]")
TITLE = re.compile(r"\{\\title ([^\\{}]*)\}")
MARGINS = re.compile(r"(?:header|footer)[lrf]?")
NOT_TEXT = ("fonttbl", "stylesheet", "listtable", "info", "fldinst", "pict", "objdata", "colortbl")


class _Looks(NamedTuple):
    font: str = ""
    is_raised: bool = False
    is_hidden: bool = False
    is_text: bool = True


def prepare_rtf(data: bytes) -> Prepared:
    source = data[data.index(b"{") :].decode("latin-1")
    fonts = {number: name for number, name in FONT.findall(source) if is_symbol_font(name)}
    pieces, stack, looks = [], list[_Looks](), _Looks()
    is_stand_in = False  # After \u comes a character for programs that know no Unicode.
    for token in TOKEN.finditer(source):
        text, word, number = token[0], token[1], token[2]
        if text == "{":
            stack.append(looks)
        elif text == "}":
            looks = stack.pop() if stack else looks
        elif word and MARGINS.fullmatch(word) and looks.is_text:
            text = ""  # The group is then read as part of the body.
        elif word:
            looks = _after(looks, word, number, fonts)
        elif text == "\\*":
            looks = looks._replace(is_text=False)
        elif looks.is_text and not is_stand_in and (text[0] not in "\\\r\n" or text[1:2] == "'"):
            text = _spelt_out(text, looks)
        is_stand_in = word == "u"
        pieces.append(text)
    warning = "breaks off before its end. Save or download it again." if stack else ""
    title = "".join(TITLE.findall(source)[:1])
    return Prepared("".join(pieces).encode("latin-1"), title, warning=warning)


def _after(looks: _Looks, word: str, number: str | None, fonts: dict[str, str]) -> _Looks:
    match word:
        case "plain":
            return _Looks(is_text=looks.is_text)
        case "f":
            return looks._replace(font=fonts.get(number or "", ""))
        case "super" | "up" | "nosupersub" | "sub":
            return looks._replace(is_raised=word in ("super", "up") and number != "0")
        case "v":
            return looks._replace(is_hidden=number != "0")
    return looks._replace(is_text=False) if word in NOT_TEXT else looks


def _spelt_out(text: str, looks: _Looks) -> str:
    if looks.is_hidden:
        return "{}"
    if looks.font:
        text = _escaped(shown_in(looks.font, chr(int(text[2:], 16)) if text[0] == "\\" else text))
    return f"{_escaped(RAISE)}{text}{_escaped(LOWER)}" if looks.is_raised else text


def _escaped(text: str) -> str:
    codes = (ord(sign) - 0x10000 * (ord(sign) > 0x7FFF) for sign in text)
    return "{\\uc1" + "".join(f"\\u{code}?" for code in codes) + "}"
