"""Writing an audit's findings into the author's own DOCX, as Word comments."""

import io
import re
import unicodedata
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from agents.audit.references import LOWERED, RAISED
from agents.errors import UnreadableFile
from agents.paper.draft import Row, Sentence
from agents.paper.paper import Paper
from agents.paper.plain import one_line

AUTHOR, INITIALS = "Footnote", "FN"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MARKS = re.compile(f"[{RAISED}]")
_NOTE = re.compile(f"[{RAISED}]+(?= )")
_NEARBY = 2000


@dataclass(frozen=True)
class _Letter:
    """A letter or digit of the body, at an `offset` in a text element."""

    char: str
    element: Any
    offset: int


def with_comments(content: bytes, paper: Paper, notice: str = "") -> bytes:
    """The same document, with a comment on each doubtful sentence. A `notice` goes first."""
    try:
        document = docx.Document(io.BytesIO(content))
    except (OpcError, ValueError, KeyError, SyntaxError):
        raise UnreadableFile(
            "Comments cannot be written into this kind of Word file. Download another format, or "
            "save it as an ordinary Word document (.docx) and audit that."
        ) from None
    body = document.element.body
    letters = list(_letters(body))
    text, cursor = "".join(letter.char for letter in letters), 0
    notes, edges = _note_marks(body, paper), []
    remarks: list[tuple[range | None, str, Sentence | None]] = [(None, notice, None)] * bool(notice)
    for sentence in paper.draft.sentences:
        place = None if id(sentence) in notes else _find(sentence, text, cursor)
        cursor = place.stop if place else cursor
        if sentence.doubtful:
            said = paper.explain(sentence)
            said = said[0].upper() + said[1:]
            remarks.append((place, said if place else f"“{sentence.text}” · {said}", sentence))
    for place, said, claim in remarks:
        number = document.comments.add_comment(one_line(said), AUTHOR, INITIALS).comment_id
        if place:
            edges += [(place.start, False, number), (place.stop - 1, True, number)]
        else:
            run = notes.get(id(claim), next(body.iter(qn("w:r"))))
            run.addprevious(_marker("commentRangeStart", number))
            _close(run, number)
    # From the end, so that a cut leaves the offsets before it as they were.
    for at, is_end, number in sorted(edges, reverse=True):
        if is_end:
            _close(_cut(*_end_of(letters[at])), number)
        else:
            _cut(*_start_of(letters[at])).addnext(_marker("commentRangeStart", number))
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def _key(text: str) -> str:
    """Spaces and signs are left out, since Word has many ways to write each."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text)))


def _letters(body: Any) -> Iterator[_Letter]:
    for element in body.iter(qn("w:t")):
        if next(element.iterancestors(_FALLBACK, qn("w:moveFrom")), None) is None:
            for offset, char in enumerate(element.text or ""):
                yield from (_Letter(part, element, offset) for part in _key(char))


def _find(sentence: Sentence, text: str, cursor: int) -> range | None:
    said = " ".join(sentence.cells) if isinstance(sentence, Row) else sentence.text
    # A footnote's number is not in the text, though any other raised figure is.
    keys = [key for key in (_key(_MARKS.sub("", said)), _key(said)) if key]
    exact = [range(at, at + len(k)) for k in keys if (at := text.find(k, cursor)) >= 0]
    if exact or not keys:
        return min(exact, key=lambda place: place.start, default=None)
    # Hidden text, an equation or a list's own numbering stands in it.
    nearby = text[cursor : cursor + len(keys[0]) + _NEARBY]
    match = SequenceMatcher(None, keys[0], nearby, autojunk=False).find_longest_match()
    start = cursor + match.b
    return range(start, start + match.size) if 3 * match.size >= len(keys[0]) else None


def _note_marks(body: Any, paper: Paper) -> dict[int, Any]:
    """For each sentence of a note, by its `id()`, the run that refers to the note."""
    marks = list(body.iter(qn("w:footnoteReference"), qn("w:endnoteReference")))
    found: dict[int, Any] = {}
    for sentences in (block.sentences for block in paper.draft.blocks if block.kind == "paragraph"):
        label = _NOTE.match(sentences[0].text)
        if label and 0 < (number := int(label[0].translate(LOWERED))) <= len(marks):
            found |= dict.fromkeys(map(id, sentences), marks[number - 1].getparent())
    return found


def _start_of(letter: _Letter) -> tuple[Any, int]:
    before = letter.element.text[: letter.offset]
    return letter.element, len(before.rstrip("\"“„«‘'([$€£"))


def _end_of(letter: _Letter) -> tuple[Any, int]:
    after = letter.element.text[letter.offset + 1 :]
    return letter.element, len(letter.element.text) - len(after.lstrip(".!?。！？%\"”“»’')]"))


def _cut(element: Any, offset: int) -> Any:
    """Cut a run in two alike at this place in its text, and return the first."""
    run, text = element.getparent(), element.text
    if offset < len(text) or element.getnext() is not None:
        rest, at = deepcopy(run), run.index(element)
        for part, words in ((element, text[:offset]), (rest[at], text[offset:])):
            part.text = words
            part.set(qn("xml:space"), "preserve")
        del run[at + 1 :]
        del rest[int(run[0].tag == qn("w:rPr")) : at]
        run.addnext(rest)
    return run


def _close(run: Any, number: int) -> None:
    reference = OxmlElement("w:r")
    reference.append(_marker("commentReference", number))
    run.addnext(reference)
    run.addnext(_marker("commentRangeEnd", number))


def _marker(tag: str, number: int) -> Any:
    return OxmlElement(f"w:{tag}", {qn("w:id"): str(number)})
