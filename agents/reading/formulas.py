"""Equations on one line, from MathML or from Office's own markup."""

import re

from lxml.etree import _Element as Element

from agents.reading.tidy import RAISED_NUMBER, raised

UNSHOWN = ("annotation", "annotation-xml", "mphantom")
DEEPEST = 60
EMPTY_SLOT = "❑"


def formula(element: Element, depth: int = 0) -> str:
    name = _name(element)
    if name in UNSHOWN or name.endswith("Pr"):
        return ""
    if depth > DEEPEST:
        return "…"
    children = [child for child in element if not _name(child).endswith("Pr")]
    parts = [formula(child, depth + 1) for child in children]
    match name, parts:
        case "mfrac" | "f", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msup" | "sSup", [base, power]:
            return base + _power(power)
        case "msub" | "sSub" | "munder" | "limLow", [base, index]:
            return f"{base}_{_grouped(index)}"
        case "msubsup" | "sSubSup" | "munderover", [base, index, power]:
            return f"{base}_{_grouped(index)}{_power(power)}"
        case ("mroot", [base, degree]) | ("rad", [degree, base]):
            return f"{raised(degree)}√{_grouped(base)}"
        case "msqrt" | "rad", _:
            return f"√{_grouped(''.join(parts))}"
        case "nary", [start, end, body]:
            limits = (f"_{_grouped(start)}" if start else "") + (_power(end) if end else "")
            return f"{_sign(element, 'chr', '∫')}{limits} {body}"
        case "d" | "mfenced", _:
            opening, closing = _sign(element, "begChr", "("), _sign(element, "endChr", ")")
            return f"{opening}{', '.join(parts)}{closing}"
        case "mtable" | "m" | "eqArr", _:
            return "; ".join(parts)
        case "mtr" | "mr" | "func", _:
            return " ".join(parts)
    text = element.text or ""
    for child, part in zip(children, parts, strict=True):
        # Two and a half is not 21/2.
        text += f" {part}" if _name(child) in ("mfrac", "f") and text[-1:].isdigit() else part
    return text if name in ("t", "mtext") else text.strip().replace(EMPTY_SLOT, "")


def _name(element: Element) -> str:
    return re.split("[}:]", str(element.tag))[-1]


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.]+|\([^()]*\)", text) else f"({text})"


def _power(text: str) -> str:
    return raised(text) if RAISED_NUMBER.fullmatch(text) else f"^{_grouped(text)}"


def _sign(element: Element, name: str, default: str) -> str:
    stated = element.find(f"*/{{*}}{name}")
    return default if stated is None else str(next(iter(stated.values()), default))
