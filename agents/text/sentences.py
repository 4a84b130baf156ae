"""Finding where sentences end."""

import re

import sentencex

_CYRILLIC = re.compile("[\u0400-\u04ff]{2}")
_GERMAN = re.compile(
    r"\b(?:der|und|ist|nicht|wird|wurde|mit|von|für|eine?|dem|[Dd]as|[AaIi]m \d)\b"
)
_END = re.compile(r"""[.!?…。！？؟۔।።։][\s"'”’“»«)\]）」』*_]*$""")
_MARKERS = re.compile(r"(?:\s*[\[【(][Pp]\d+(?:[,; ]+[Pp]?\d+)*[\]】)])+\s*$")
# A stop with no space after it, as in ASP.NET, cgi.FieldStorage or search?Query.
_IN_NAME = re.compile(r"[!-~][!-~]|[.!?]\w(?<![\u3000-\ud7ff])")
# Stops that end no sentence, whatever follows, and those that end none before a small letter.
_NEVER_ENDS = re.compile(r"(?:^|[\s(])(?:т\. ?[екн]|e\.g|i\.e|vs|cf|z\. ?B|d\. ?h|bzw|ca)\.\s*$")
_SELDOM_ENDS = re.compile(r"(?:^|[\s(.])(?:[^\W\d_]|etc|al|approx|Inc|Ltd|тыс|млн|млрд)\.\s*$")


def split_sentences(text: str, language: str = "") -> list[str]:
    """The sentences of a text, each an exact part of it. `language` is a hint."""
    return [text[start:end] for start, end in sentence_spans(text, language)]


def sentence_spans(text: str, language: str = "") -> list[tuple[int, int]]:
    """Where each sentence starts and ends, without the space around it."""
    starts = [0]
    position = 0
    previous = ""
    # The splitter takes only valid Unicode; the replacement keeps every offset.
    valid = text.encode(errors="replace").decode()
    for piece in sentencex.segment(_rules(valid, language), valid):
        if not (piece := piece.strip()) or (start := valid.find(piece, position)) < 0:
            continue
        in_name = start == position and _IN_NAME.match(valid, start - 1)
        if previous and (
            "\n" in valid[position:start] or not (in_name or _runs_on(previous, piece))
        ):
            starts.append(start)
        position, previous = start + len(piece), piece
    spans = []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def ends_sentence(text: str) -> bool:
    """Whether text stops at the end of a sentence, citation markers aside."""
    tail = text.rstrip()[-200:]
    tail = _MARKERS.sub("", tail) if tail.endswith(("]", "】", ")")) else tail
    return bool(_END.search(tail[-20:]))


def _rules(text: str, language: str) -> str:
    # Reports quote passages in other languages, so the script outranks the hint.
    if not text.isascii() and _CYRILLIC.search(text):
        return language if language in ("uk", "bg", "kk") else "ru"
    if language in ("", "ru", "tg", "zh", "ja", "ar"):
        return "de" if len(_GERMAN.findall(text, 0, 600)) > 1 else "en"
    return language


def _runs_on(previous: str, piece: str) -> bool:
    tail = previous[-12:]
    if _NEVER_ENDS.search(tail) or not all(any(map(str.isalnum, s)) for s in (previous, piece)):
        return True
    return piece[0].islower() and bool(_SELDOM_ENDS.search(tail))
