"""Writing into an HTML tree's text what only its markup shows, before any markup is dropped."""

import re

from lxml.html import HtmlElement

from agents.reading.formulas import formula
from agents.reading.symbols import is_symbol_font, shown_in
from agents.reading.tidy import ordinal, raised

RAISED = re.compile(r"vertical-align\s*:\s*(?:super|text-top|top)|relative;\s*top\s*:\s*-")
# A style sheet also aligns much else to the top, so its rules must say more.
SUPER = re.compile(r"vertical-align\s*:\s*super|(?s:font-size.*[\s;]top\s*:\s*-0?\.[3-6]\d*em)")
STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through")
FONT = re.compile(r"font-family\s*:\s*([^;,]+)")
CLASS_RULE = re.compile(r"(?:^|[},])\s*[a-z]*\.([\w-]+)\s*(?=(?:,[^{}]{0,300})?\{([^{}]{0,600})\})")
MARK_CLASSES = {"sup", "super", "superscript", "footnote-reference", "footnote-ref"}
INLINE = ("span", "font", "a", "small", "i", "em", "b")
LONGEST_MARK = 12


def spell_out(root: HtmlElement, styles: str = "") -> None:
    """Superscripts, equations, symbols, list numbers and form values. Struck-out text goes."""
    sheets = [styles, *(sheet.text or "" for sheet in root.iter("style"))]
    rules = [rule for sheet in sheets for rule in CLASS_RULE.findall(sheet)]
    raising = MARK_CLASSES | {name for name, style in rules if SUPER.search(style)}
    striking = {name for name, style in rules if STRUCK.search(style)}
    for element in list(root.iterdescendants()):
        tag, style = element.tag, element.get("style", "")
        classes = element.get("class", "").split()
        if tag in ("del", "s", "strike") or STRUCK.search(style) or striking.intersection(classes):
            _replace(element, "")
        elif tag in ("math", "mml:math", "m:math"):
            _replace(element, formula(element))
        elif tag == "sup" or (
            tag in INLINE and (RAISED.search(style) or raising.intersection(classes))
        ):
            text = element.text_content()
            if len(text) <= LONGEST_MARK and raised(text) != text:
                _replace(element, raised(text))
        elif tag == "ol":
            _number(element)
        elif tag == "input":
            _show_value(element)
        elif element.text and (style or tag == "font"):
            font = element.get("face") or "".join(FONT.findall(style)[:1])
            if is_symbol_font(font):
                element.text = shown_in(font, element.text)


def _replace(element: HtmlElement, text: str) -> None:
    if element.getparent() is None:  # It stood within something that is gone.
        return
    if element.tag in ("td", "th"):  # Its neighbours must keep their columns.
        element[:], element.text = [], text
    else:
        element.tail = text + (element.tail or "")
        element.drop_tree()


def _number(items: HtmlElement) -> None:
    """So that "Clause 2" can be followed."""
    if "none" in items.get("style", ""):
        return
    number = _whole(items.get("start"), 1)
    for item in items.iterchildren("li"):
        number = _whole(item.get("value"), number)
        first = item
        while not (first.text or "").strip() and len(first) and first[0].tag in ("p", "div"):
            first = first[0]
        words = item.text_content().strip()
        is_link = words == "".join(link.text_content() for link in item.iter("a")).strip()
        if not is_link:
            first.text = f"{ordinal(number, items.get('type', '1'))}. {first.text or ''}"
        number += 1


def _whole(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 7 else default


def _show_value(field: HtmlElement) -> None:
    kind = field.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        # A box with no words beside it only works a menu.
        if (field.tail or "").strip() or field.xpath("../self::td|../self::p|../self::li"):
            _replace(field, " ☒ " if "checked" in field.attrib else " ☐ ")
    elif kind in ("text", "number", "date"):
        _replace(field, f" {field.get('value', '')} ")
