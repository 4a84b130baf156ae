"""Symbol fonts, in which "m" shows as µ and "þ" as a ticked box."""

import re

# Each font's signs, by the code at which a run of them starts.
SYMBOL = {
    0x22: "∀#∃%&∋()∗+,−",
    0x40: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
    0xC0: "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
    0xF1: "⟩∫",
}
WINGDINGS = {
    0x6C: "●❍■☐☐☐☐",
    0x76: "❖",
    0x78: "☒",
    0x9F: "•",
    0xA7: "▪☐",
    0xD8: "➢",
    0xDF: "←→↑↓",
    0xE7: "←→↑↓",
    0xFB: "✗✓☒☑",
}
WINGDINGS_2 = {0x4F: "✗✓☒☑☒☒", 0xA3: "☐"}
# Programs store a symbol font's codes as they are, or moved into the private use area.
PRIVATE = 0xF000


def _table(runs: dict[int, str], offsets: tuple[int, ...] = (0, PRIVATE)) -> dict[int, str]:
    table = {PRIVATE + code: chr(code) for code in range(0x20, 0x40)} if runs is SYMBOL else {}
    for start, signs in runs.items():
        for offset in offsets:
            table |= dict(enumerate(signs, start + offset))
    return table


FONTS = [
    (re.compile(r"(?i)wingdings\W?2"), _table(WINGDINGS_2)),
    (re.compile(r"(?i)wingdings(?!\W?3)"), _table(WINGDINGS)),
    (re.compile(r"(?i)(?:^|\+)['\"]?symbol(?:mt|\d)?\b"), _table(SYMBOL)),
]
UNKNOWN_FONT = (
    _table(SYMBOL, (PRIVATE,))
    | {PRIVATE + 0xA7: "▪"}
    | {PRIVATE + code: sign for code, sign in enumerate(WINGDINGS[0xFB], 0xFB)}
)


def is_symbol_font(font: str) -> bool:
    return any(name.search(font) for name, _ in FONTS)


def shown_in(font: str, text: str) -> str:
    """What text looks like in a font."""
    return text.translate(next((table for name, table in FONTS if name.search(font)), {}))


def without_private_signs(text: str) -> str:
    """For text whose font is not known. Symbol is by far the likeliest."""
    return text if text.isascii() else text.translate(UNKNOWN_FONT)
