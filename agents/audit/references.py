"""A document's notes and reference list, and looking a citation up in them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from agents.audit.targets import Target, Targets
from agents.paper.mending import is_reference_heading
from agents.reading.authored.pieces import Piece
from agents.text.words import count_words, words_in

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
LOWERED = str.maketrans(f"{RAISED}⁻", "0123456789-")
YEAR = r"(?:(?:1[5-9]|20)\d\d[a-z]?\b|n\.\s?d\.(?:-[a-z]\b)?)"
# How an entry begins, wherever it stands.
LABEL = re.compile(rf"\[(\^[^\]\s]+|\d{{1,3}})\]:?\s*|([{RAISED}]{{1,3}})\s*")
_NUMBER = re.compile(r"(\d{1,3})[.)]?\s+(?=\D)")
_NOTES = re.compile(r"(?i)\W*(?:end)?notes\W*")
_NEXT_LABEL = re.compile(rf"\n(?=\[\^?\w+\]:? |[{RAISED}])")
_RUN_ON = re.compile(rf"(?<=[\w./)]) (?=(?:\[\d{{1,3}}\] |[{RAISED}]+ ?)\w)")
_NEXT_ENTRY = re.compile(rf"\n(?=\d{{1,3}}[.)] |[^\n(]{{2,150}}\({YEAR})")
_BIBLIOGRAPHIC = re.compile(rf"[(,] ?{YEAR}[).,]|\. {YEAR}\.|\bpp?\. ?\d|\bvol\.", re.IGNORECASE)
_IBID = re.compile(r"(?i)(?:ibid|id|ebd|там же)\b")
_LONGEST_ENTRY, _AUTHORS = 120, 30


@dataclass
class ListedWork:
    """`at` is its place among the pieces. A note that only remarks on something cites nothing."""

    at: int
    label: str
    text: str
    targets: tuple[Target, ...]
    anchors: list[str]


class References:
    """`pieces` are the document's, with entries that ran together set apart.

    `listed` holds the places of those that only name sources, and so make no claims.
    """

    def __init__(self, pieces: Sequence[Piece], targets: Targets) -> None:
        self._targets = targets
        self.pieces: list[Piece] = []
        self.entries: list[ListedWork] = []
        self.listed: set[int] = set()
        self._list_level = 0
        self._needs_labels = False
        linked = {s.target[1:] for p in pieces for s in p.words.spans if s.target[:1] == "#"}
        for whole in pieces:
            for piece in self._apart(whole):
                self.pieces.append(piece)
                self._read(piece, len(self.pieces) - 1, not linked.isdisjoint(piece.anchors))
        for before, entry in pairwise([None, *self.entries]):
            if entry and not entry.targets and entry.at in self.listed:
                is_same = before and _IBID.match(entry.text)
                entry.targets = before.targets if before and is_same else ()
                entry.targets = entry.targets or targets.of_reference(entry.text)

    @property
    def is_numbered(self) -> bool:
        return any(entry.label.isdecimal() for entry in self.entries)

    def labelled(self, label: str, at: int, is_raised: bool = False) -> ListedWork | None:
        """Footnotes may be numbered afresh on each page, so the next with the label is meant."""
        found = [entry for entry in self.entries if entry.label == label]
        alike = [e for e in found if (self.pieces[e.at].words.text[0] in RAISED) == is_raised]
        found = alike or found
        return next((entry for entry in found if entry.at > at), found[-1] if found else None)

    def anchored(self, name: str) -> ListedWork | None:
        return next((entry for entry in self.entries if name in entry.anchors), None)

    def by_author(self, authors: str, year: str) -> list[ListedWork]:
        """The entries of that year which name most of these authors, in full or by initials."""
        names = {fold for word in authors.split() if not word.islower() for fold in words_in(word)}
        dated = re.compile(rf"(?<![\w/]){re.escape(year)}(?![\w/]|-[a-z]\b)")
        scores = []
        for entry in self.entries:
            if dated.search(entry.text):
                head = re.split(rf"\(?{YEAR}", entry.text)[0].split()[:_AUTHORS]
                initials = "".join(word[0] for word in head if word[0].isupper())
                named = words_in(" ".join([*head, initials]))
                is_first = bool(names.intersection(named[:1]))
                scores.append((len(names.intersection(named)) + is_first, entry))
        best = max((score for score, _ in scores), default=0)
        return [entry for score, entry in scores if score == best > 0]

    def _apart(self, piece: Piece) -> Iterator[Piece]:
        if piece.kind not in ("paragraph", "item"):
            yield piece
            return
        text = piece.words.plain
        lines = re.finditer(r"(?m)^.{1,40}$", text)
        titles = [at for line in lines if is_reference_heading(line[0]) for at in line.span()]
        patterns = [_NEXT_LABEL, *[_NEXT_ENTRY] * bool(self._list_level or titles)]
        patterns += [_RUN_ON] * bool(LABEL.match(text))
        cuts = {found.start() for pattern in patterns for found in pattern.finditer(text)}
        for start, end in pairwise(sorted({0, len(text), *cuts, *titles})):
            if (words := piece.words.part(start, end)).text:
                yield Piece("paragraph", words) if start else replace(piece, words=words)

    def _read(self, piece: Piece, at: int, is_linked: bool) -> None:
        text = piece.words.plain
        is_title = piece.kind == "heading" or (piece.kind == "paragraph" and len(text) < 40)
        if is_title and (is_reference_heading(text) or _NOTES.fullmatch(text)):
            self._list_level, self._needs_labels = piece.level or 9, not is_reference_heading(text)
            self.listed.add(at)
        elif piece.kind == "heading":
            self._list_level *= piece.level > self._list_level
        elif piece.kind not in ("table", "code"):
            self._read_entry(piece, at, is_linked)

    def _read_entry(self, piece: Piece, at: int, is_linked: bool) -> None:
        text, in_list = piece.words.plain, bool(self._list_level)
        start = LABEL.match(text) or (_NUMBER.match(text) if in_list else None)
        label = "".join(filter(None, start.groups())).translate(LOWERED) if start else ""
        label = label or (str(piece.number) if in_list and piece.number is not None else "")
        is_note = piece.kind == "note" or (is_linked and piece.kind == "item")
        if not (label or is_note or (in_list and not self._needs_labels)):
            return
        text = text[start.end() :] if start else text
        links = (t for s in piece.words.spans for t in self._targets.of_link(s.target))
        written = (t for mark in self._targets.written_in(piece.words) for t in mark.targets)
        targets = tuple({t.url or t.name: t for t in (*written, *links)}.values())
        is_brief = count_words(text) <= _LONGEST_ENTRY
        is_listed = in_list and not self._needs_labels and (label or piece.kind == "item")
        last = self.entries[-1] if self.entries else None
        goes_on = is_brief and at - 1 in self.listed and piece.kind != "item"
        if goes_on and not (label or is_note) and last and last.label and not last.targets:
            # A numbered entry whose address is on a later line.
            last.text, last.targets = f"{last.text} {text}", targets
            self.listed.add(at)
            return
        if is_brief and (targets or is_listed or _BIBLIOGRAPHIC.search(text) or _IBID.match(text)):
            self.listed.add(at)
        if label or is_note or at in self.listed:
            self.entries.append(ListedWork(at, label, text, targets, piece.anchors))
