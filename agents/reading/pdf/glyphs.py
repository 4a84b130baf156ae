"""The words on a PDF page, with their places and their type."""

import ctypes
import math
import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import groupby

import pypdfium2
from pypdfium2 import raw

from agents.reading.pdf.layout import Box
from agents.reading.symbols import shown_in
from agents.reading.tidy import SUPERSCRIPT, raised

# PDFium's stand-ins for a hyphen at the end of a line.
HYPHENS = str.maketrans("\x02\ufffe", "--")
WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
LAST_DIGIT = re.compile(r"\d(?=\D+$)")
MARK = re.compile(r"[-−–+]?\(?\d{1,3}\)?(?:,?\(?\d{1,3}\)?)*,?|[-−–]")
BOLD, ITALIC = re.compile(rb"(?i)bold|black|heavy|demi|cmbx|-medi\b"), re.compile(rb"(?i)ital|obli")
# A superscript is smaller than its line's letters, and its foot stands above theirs.
SMALLER, LIFT = 0.87, 0.15


class Glyphs:
    """A page's characters, turned so that its text runs from left to right."""

    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self.handle, count = text_page.raw, text_page.count_chars()
        self.text = text_page.get_text_range(errors="replace") if count > 0 else ""
        if len(self.text) != count:  # Some characters have no text, or take two places.
            codes = (raw.FPDFText_GetUnicode(self.handle, at) for at in range(count))
            self.text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        angles = (raw.FPDFText_GetCharAngle(self.handle, count * n // 7) for n in range(7))
        turns = Counter(round(max(angle, 0) / (math.pi / 2)) % 4 for angle in angles)
        self.turns = turns.most_common()[0][0]
        self._rectangle, self._font = raw.FS_RECTF(), ctypes.create_string_buffer(128)
        self._origin = ctypes.c_double(), ctypes.c_double()

    def words(self) -> list[Box]:
        return _with_marks([self._word(word[0], word.start()) for word in WORD.finditer(self.text)])

    def upright(self, left: float, bottom: float, right: float, top: float, text: str = "") -> Box:
        """A rectangle of the page, in the terms of `layout`."""
        top, bottom = -top, -bottom
        for _ in range(self.turns):  # Landscape pages are often drawn on their side.
            left, right, top, bottom = top, bottom, -right, -left
        return Box(text, left, right, top, bottom)

    def _box(self, at: int) -> Box:
        found = self._rectangle
        raw.FPDFText_GetLooseCharBox(self.handle, at, found)
        return self.upright(found.left, found.bottom, found.right, found.top)

    def _baseline(self, at: int) -> float:
        x, y = self._origin
        raw.FPDFText_GetCharOrigin(self.handle, at, x, y)
        return (-y.value, -x.value, y.value, x.value)[self.turns]

    def _word(self, text: str, start: int) -> Box:
        end = start + len(text) - 1
        first = self._box(start)
        last = self._box(end) if text[1:] else first
        body, at = (last, end) if last.height > first.height else (first, start)
        baseline = self._baseline(at)
        inner = None if text.isalpha() else LAST_DIGIT.search(text)
        probes = [first, last, self._box(start + inner.start())] if inner else [first, last]
        if any(probe.height < SMALLER * body.height for probe in probes):
            text = self._with_superscripts(text, start, body._replace(baseline=baseline))
        text = text.translate(HYPHENS)
        if not text.isascii():
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if not text.isascii() or len(text) == 1:
            text = self._with_symbols(text, start)
        raw.FPDFText_GetFontInfo(self.handle, start, self._font, len(self._font), None)
        left, right = min(first.left, last.left), max(first.right, last.right)
        return Box(text, left, right, body.top, body.bottom, *_style(self._font.value), baseline)

    def _with_symbols(self, text: str, start: int) -> str:
        """PDFium knows the Symbol font's codes, but not those of Wingdings, nor private ones."""
        signs = list(text)
        for at, sign in enumerate(text):
            is_private = "\uf020" <= sign <= "\uf0ff"
            if is_private or len(text) == 1:
                raw.FPDFText_GetFontInfo(self.handle, start + at, self._font, len(self._font), None)
                if is_private or b"ingdings" in self._font.value:
                    font = self._font.value.decode("latin-1").replace("OpenSymbol", "Symbol")
                    signs[at] = shown_in(font, sign)
        return "".join(signs)

    def _with_superscripts(self, text: str, start: int, body: Box) -> str:
        letters = [
            self._box(at)._replace(text=letter, baseline=self._baseline(at))
            for at, letter in enumerate(text, start)
        ]
        runs = groupby(letters, key=lambda letter: _is_raised(letter, body))
        texts = ((lifted, "".join(letter.text for letter in run)) for lifted, run in runs)
        return "".join(raised(run) if lifted else run for lifted, run in texts)


@lru_cache(maxsize=256)
def _style(font: bytes) -> tuple[bool, bool]:
    return bool(BOLD.search(font)), bool(ITALIC.search(font))


def _is_raised(mark: Box, beside: Box) -> bool:
    lift = (beside.baseline - mark.baseline) / max(beside.height, 1)
    return mark.height < SMALLER * beside.height and LIFT < lift < 0.65


def _with_marks(words: list[Box]) -> list[Box]:
    """Join each superscript that stands apart to its word. Some are drawn after all the rest."""
    levels: dict[int, list[int]] = defaultdict(list)
    for at, word in enumerate(words):
        levels[int(word.baseline // 4)].append(at)
    joined = set()
    for at, mark in enumerate(words):
        if not MARK.fullmatch(mark.text):
            continue
        if mark.text[0] == "(":  # Small and in brackets, it is a mark even if it is not raised.
            mark = mark._replace(baseline=mark.baseline - 0.3 * mark.height)
        lowest = int((mark.baseline + mark.height) // 4)
        near = (n for level in range(int(mark.baseline // 4), lowest + 1) for n in levels[level])
        gaps = [
            (max(mark.left - words[n].right, words[n].left - mark.right), n)
            for n in near
            if words[n].baseline > mark.baseline + 1
            and _is_raised(mark, words[n])
            and n not in joined
        ]
        before = [
            (gap, n) for gap, n in gaps if words[n].left < mark.left and gap < 2 * mark.height
        ]
        gap, n = min(before or gaps, default=(math.inf, 0))
        if gap < 2.5 * mark.height:
            word, text = words[n], mark.text.translate(SUPERSCRIPT)
            if word.left < mark.left:
                words[n] = word._replace(text=word.text + text, right=max(word.right, mark.right))
            else:
                words[n] = word._replace(text=f"{text} {word.text}", left=mark.left)
            joined.add(at)
    return [word for at, word in enumerate(words) if at not in joined and word.text]
