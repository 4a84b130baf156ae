"""Finding where a paragraph cites something, in whichever style."""

import re
from collections.abc import Iterable, Iterator

from agents.audit.references import LOWERED, RAISED, YEAR, ListedWork, References
from agents.audit.targets import Mark, Target, Targets
from agents.reading.authored.pieces import Words

_PAGES = r"(?:(?:pp?|ch|sec|S|с)\.|pages?|§) ?[\d–, -]*\d"
_NUMBERS = re.compile(rf"\[(\d{{1,3}}(?: ?[,;–-] ?\d{{1,3}})*)(?:, ?{_PAGES})?\]")
_NOTE = re.compile(r"\[(\^[^\]\s]+)\]")
# Not a power, as in m² or 10⁶.
_SUPERSCRIPT = re.compile(
    rf"(?<![{RAISED}⁻])(?<!\b10)(?<!\b[a-z])(?<!\b[ckm]m)(?<!\bft)(?<!\dm)"
    rf"[{RAISED}]+(?:[,⁻] ?[{RAISED}]+)*"
)
_BRACKETS = re.compile(r"\([^()]{2,400}\)|\[[^\[\]]{2,400}\]|<[^<>]{2,400}>")
_DATED = re.compile(rf"([^\d;]+?),? ({YEAR}(?:, ?{YEAR})*)(?:[,:] ?(?:{_PAGES}|[\d–-]+))?")
_NAMES = r"[A-ZÀ-ÞА-Я][\w'’-]+(?: (?:and |& )?[A-ZÀ-ÞА-Я][\w'’-]+){0,5}(?: et al\.?)?"
_PLAINLY_CITED = re.compile(rf"{_NAMES}(?:,|(?<=al\.)) {YEAR}.*")
_NARRATIVE = re.compile(rf"({_NAMES})(?:['’]s)? (\(({YEAR})(?:[,:] ?[^()]{{1,20}})?\))")
_ONLY_CITES = re.compile(
    rf"(?i)[\W\d{RAISED}]*|\W*(?:source|link|ref)\W*\d*\W*|(?:https?://|www\.)\S+"
)
_BETWEEN = re.compile(rf"(?i)(?:{_PAGES}|\b(?:see|also|and|cf|e\.g|sources?|via)\b|[^\w%$€£])*+")
_MOST_IN_RANGE = 20


class Citations:
    def __init__(self, references: References, targets: Targets) -> None:
        self._references, self._targets = references, targets

    def in_words(self, words: Words, at: int) -> list[Mark]:
        """The marks in the piece at this place, in order. No two overlap."""
        text = words.plain
        marks = [Mark(s.start, s.end) for s in words.spans if s.kind == "label"]
        code = [Mark(s.start, s.end) for s in words.spans if s.kind == "code"]
        _add(marks, self._links(words))
        _add(marks, self._targets.written_in(words))
        styles = (*self._labels(text, at), *self._dated(text))
        _add(marks, (m for m in styles if not any(c.overlaps(m.start, m.end) for c in code)))
        return _with_brackets(text, sorted(marks, key=lambda mark: mark.start))

    def _links(self, words: Words) -> Iterator[Mark]:
        for link in (span for span in words.spans if span.kind == "link"):
            said = words.text[link.start : link.end]
            is_aside = bool(_ONLY_CITES.fullmatch(said)) and not _is_figure(words, link.start, said)
            if link.target.startswith("#"):
                if entry := self._references.anchored(link.target[1:]):
                    yield Mark(link.start, link.end, entry.targets, is_aside)
            elif targets := self._targets.of_link(link.target):
                yield Mark(link.start, link.end, targets, is_aside)

    def _labels(self, text: str, at: int) -> Iterator[Mark]:
        references = self._references
        for found in _NOTE.finditer(text):
            yield Mark(*found.span(), _cited(references.labelled(found[1], at), found[0]))
        for found in _NUMBERS.finditer(text):
            entries = {n: references.labelled(n, at) for n in _numbers(found[1])}
            is_index = text[found.start() - 1 : found.start()].isalnum()
            if any(entries.values()) or not is_index:
                targets = (t for n, entry in entries.items() for t in _cited(entry, f"[{n}]"))
                yield Mark(*found.span(), tuple(targets))
        for found in _SUPERSCRIPT.finditer(text):
            labels = _numbers(found[0].translate(LOWERED))
            notes = [references.labelled(label, at, is_raised=True) for label in labels]
            if all(notes):
                yield Mark(*found.span(), tuple(t for note in notes for t in _cited(note, "")))

    def _dated(self, text: str) -> Iterator[Mark]:
        for found in _NARRATIVE.finditer(text):
            if entries := self._references.by_author(found[1], found[3]):
                yield Mark(*found.span(2), tuple(t for entry in entries for t in entry.targets))
        for brackets in _BRACKETS.finditer(text):
            for part in re.finditer(r"[^;\s][^;]*", brackets[0][1:-1]):
                if targets := self._of_author(part[0].strip()):
                    start = brackets.start() + 1
                    yield Mark(start + part.start(), start + part.end(), targets)

    def _of_author(self, text: str) -> tuple[Target, ...]:
        if not (cited := _DATED.fullmatch(text)):
            return ()
        years = re.findall(YEAR, cited[2])
        entries = [e for year in years for e in self._references.by_author(cited[1], year)]
        if not entries and _PLAINLY_CITED.fullmatch(text):
            return (Target(text, gap="audit_no_address"),)
        return tuple(target for entry in entries for target in entry.targets)


def _is_figure(words: Words, start: int, said: str) -> bool:
    """Whether a linked number is what the sentence states, as in "rose [12%](…)"."""
    before = words.text[:start].rstrip()[-1:]
    is_mark = said[0] in f"[({RAISED}" or before in ("[", "(", ".", "]")
    return any(map(str.isdecimal, said)) and not any(map(str.isalpha, said)) and not is_mark


def _cited(entry: ListedWork | None, name: str) -> tuple[Target, ...]:
    return entry.targets if entry else (Target(name, gap="audit_no_entry"),)


def _numbers(text: str) -> list[str]:
    ranges = re.findall(r"(\d{1,4})(?: ?[–-] ?(\d{1,4}))?", text)
    numbers = (range(int(a), max(int(a), int(b or a)) + 1)[:_MOST_IN_RANGE] for a, b in ranges)
    return [str(number) for run in numbers for number in run]


def _add(marks: list[Mark], more: Iterable[Mark]) -> None:
    for mark in more:
        if not any(other.overlaps(mark.start, mark.end) for other in marks):
            marks.append(mark)


def _with_brackets(text: str, marks: list[Mark]) -> list[Mark]:
    """Brackets that hold nothing but citations become one aside."""
    blanked = list(text)
    for mark in marks:
        blanked[mark.start : mark.end] = " " * (mark.end - mark.start)
    for found in re.finditer(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>", "".join(blanked)):
        inside = [mark for mark in marks if mark.overlaps(*found.span())]
        if inside and _BETWEEN.fullmatch(found[0]):
            targets = tuple(target for mark in inside for target in mark.targets)
            whole = Mark(*found.span(), targets)
            marks = [mark for mark in marks if mark not in inside] + [whole]
    return sorted(marks, key=lambda mark: mark.start)
