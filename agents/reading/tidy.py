"""Cleaning text, and putting lines and table rows into the form that every reader gives."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

SOFT_HYPHEN = "\xad"
SUPERSCRIPT = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
RAISED_NUMBER = re.compile(r"[-+−–(),\d ]*\d[-–(),\d ]*")
INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2060\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)
LIGATURE = re.compile("[\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]")
UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
BULLET = re.compile(r"\s*(?:[-*+•◦▪‣●○■–]\s|[•◦▪‣●]|\(?\d{1,2}[.)]\s|\(?[a-z]\)\s)")
SENTENCE_END = re.compile(r"[.!?:。！？؟][\"'”’»)\]]*$")
HYPHENATED = re.compile(r"(?<!\w)[^\W\d]++(?:[-‐][^\W\d]++)++")
LAST_WORD, FIRST_WORD = re.compile(r"[^\W\d]+$"), re.compile(r"[^\W\d]+")
# "pre- and post-war" leaves a hyphen hanging on purpose.
CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "и", "или"}


def tidy(paragraph: str) -> str:
    """Remove what cannot be seen or stored. Line breaks and indents stay; blank lines go."""
    text = LIGATURE.sub(_spell_out, INVISIBLE.sub("", paragraph))
    lines = (line.rstrip() for line in unicodedata.normalize("NFC", text).splitlines())
    return "\n".join(filter(None, lines)).replace("\t", "    ").strip()


def one_line(text: str) -> str:
    return " ".join(tidy(text).split())


def raised(text: str) -> str:
    """Superscript as it can be written on the line. Run together, 10 to the 6th would be 106."""
    mark = text.strip()
    if RAISED_NUMBER.fullmatch(mark):
        return text.replace(mark, mark.translate(SUPERSCRIPT))
    if re.fullmatch(r"[-+−]?\d+[./]\d+|[-−]?\d*[a-z]\s?[-+−]\s?\d+", mark):
        return text.replace(mark, f"^({mark})")
    return text.replace(mark, f"^{mark}") if re.fullmatch("[a-z]", mark) else text


def ordinal(number: int, kind: str) -> str:
    """A list item's number, in the style of "1", "a", "A", "i" or "I"."""
    text = str(number)
    if kind in ("a", "A") and 0 < number <= 260:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif kind in ("i", "I") and 0 < number < 100:
        tens = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
        ones = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
        text = tens[number // 10] + ones[number % 10]
    return text.upper() if kind.isupper() else text


def _spell_out(ligature: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", ligature[0])


def compounds_in(lines: Iterable[str]) -> set[str]:
    """Pairs of words that a document joins with a hyphen in the middle of a line."""
    pairs: set[str] = set()
    for line in lines:
        for compound in HYPHENATED.findall(line):
            words = re.split("[-‐]", compound.lower())
            pairs.update(map("-".join, zip(words, words[1:], strict=False)))  # noqa: RUF007
    return pairs


def join_lines(lines: Iterable[str], compounds: set[str]) -> str:
    """Undo line wrapping, and the hyphens that it brought."""
    pieces: list[str] = []
    for line in filter(None, (" ".join(line.split()) for line in lines)):
        if pieces:
            pieces[-1] = _before(pieces[-1], line, compounds)
        pieces.append(line)
    return "".join(pieces)


def _before(line: str, following: str, compounds: set[str]) -> str:
    if line.endswith(SOFT_HYPHEN):
        return line[:-1]
    if line[-1] in "-‐" and line[-2:-1].isalnum():
        head, tail = LAST_WORD.search(line[-60:-1]), FIRST_WORD.match(following)
        if not head or not tail or f"{head[0]}-{tail[0]}".lower() in compounds:
            return line
        if tail[0] in CONJUNCTIONS:
            return line + " "
        same_case = tail[0][0].islower() != head[0][-1].isupper()
        return line[:-1] if same_case and len(head[0]) > 1 else line
    if UNSPACED.match(line[-1]) and UNSPACED.match(following):
        return line
    return line + " "


def table_lines(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """One line for each row, with its column names, so that any row can be quoted alone."""
    lines = []
    for row in rows:
        names = [*header, *[""] * (len(row) - len(header))]
        cells = (
            f"{name.rstrip(':')}: {cell}" if name else cell
            for name, cell in zip(names, row, strict=False)
            if cell
        )
        lines.append("; ".join(cells))
    return [line for line in lines if line] or ["; ".join(filter(None, header))]
