"""From a line of Markdown to plain sentences and the passages that each one cites."""

import re
from bisect import bisect_left
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it.token import Token

from agents.paper.draft import Sentence
from agents.paper.markup import BREAK, CITED, GONE, MARKER, SHIELD_ADDRESS, UNSHIELD, flatten
from agents.paper.styles import StyledText
from agents.text.links import ADDRESS, without_links
from agents.text.sentences import ends_sentence, sentence_spans
from agents.text.words import UNSPACED

_TYPED_MARKER = re.compile(r" ?\[P\d{1,9}(?:[,;] ?P?\d{1,9})*\]")
_PLACEHOLDER = re.compile(r" ?\[P(?:#|n|\?|x+|…|\.\.\.)?\]| ?\[P\d*(?:, ?P?\d*)*$")
_NUMBERS = r"\[\d{1,3}(?: ?[,–-] ?\d{1,3})*\]"
FOOTNOTE_MARK = re.compile(
    rf"(?:^| |(?<=[.,;:!?”\"。，{UNSPACED}{CITED}]))(?:{_NUMBERS})+"
    r"| ?\[\^\w+\]| ?【\d+(?:[:†][^】]*)?】| ?\[citation needed\]"
)
_MARKER_GROUP = re.compile(rf" ?[(\[](?:\w+:?)?({CITED}[{CITED},; ]*)[)\]]")
_BETWEEN_MARKERS = re.compile(rf"(?<={CITED})(?:[,;，、]| and)(?={CITED})")
_HIDDEN_HTML = re.compile(
    r"<!--.{0,2000}?-->|<(script|style|iframe|svg)\b.{0,2000}?</\1 ?>", re.IGNORECASE
)
_HTML = re.compile(
    r"</?(?:(br|p|div|li|ul|ol|t[dhr]|table|tbody|thead|h[1-6r]|blockquote|details|summary)|a|b|i"
    r"|u|s|em|strong|span|su[bp]|code|pre|mark|small|font|center|cite|del|ins|kbd|img|script"
    r"|style|iframe|svg|video|audio|embed)(?: [^<>]*=[^<>]*| ?/)?>",
    re.IGNORECASE,
)
_LEFTOVER_BOLD = re.compile(r"\*\*(?=\S)([^*]+?)\*\*")
_AROUND_GONE = re.compile(r" ?[(\[（](?:\w+:? )?\x00[\x00,; ]*[)\]）]| ?\x00(?:[,;] ?\x00)*")
_PLACES = re.compile(f"[{CITED}{BREAK}]|$")
_STOP = re.compile(r"[.!?。！？]")
_AFTER_STOP = re.compile(r"(?<=[.!?] )\S")


@dataclass(frozen=True)
class Wording:
    """Whose words are read. A person's stay as typed; a model's keep only a person's `links`."""

    by_person: bool = False
    links: frozenset[str] = frozenset()

    def unlinked(self, line: StyledText) -> StyledText:
        """The line less the addresses that may not stay. Those that may are styled as links."""
        if not (self.by_person or self.links):
            return without_links(line, StyledText.sub)

        def keep(address: re.Match[str]) -> StyledText:
            words = line[address.start() : address.end()]
            if not self.by_person and address[0] not in self.links:
                return words
            if address[0].startswith(("http://", "https://")):
                words.add("link", 0, len(words.text))
            return words.translate(SHIELD_ADDRESS)

        kept = line.sub(ADDRESS, keep)
        return (kept if self.by_person else without_links(kept, StyledText.sub)).translate(UNSHIELD)


@dataclass
class InlineText:
    """Styled text, with the offsets at which markers and line breaks stood."""

    wording: Wording
    styled: StyledText = field(default_factory=StyledText.of)
    markers: list[tuple[int, list[int]]] = field(default_factory=list)
    breaks: list[int] = field(default_factory=list)

    @property
    def passages(self) -> list[int]:
        return list(dict.fromkeys(number for _, numbers in self.markers for number in numbers))

    def whole(self) -> Sentence:
        """The line uncut, as a heading or a cell is."""
        return self._sentence(0, len(self.styled.text))

    def sentences(self, language: str) -> list[Sentence]:
        cuts = {*self.breaks, *(at for at, _ in self.markers if self._closes_sentence(at))}
        edges = sorted({0, *cuts, len(self.styled.text)})
        starts, sentences = [], []
        for left, right in pairwise(edges):
            for start, end in spans_outside_code(self.styled[left:right], language):
                sentence = self._sentence(left + start, left + end)
                if any(map(str.isalnum, sentence.text)) or self.wording.by_person:
                    starts.append(left + start)
                    sentences.append(sentence)
        for at, numbers in self.markers if sentences else ():
            owner = sentences[max(0, bisect_left(starts, at) - 1)]
            owner.passages = list(dict.fromkeys(owner.passages + numbers))
        return sentences

    def _sentence(self, start: int, end: int) -> Sentence:
        words = self.wording.unlinked(self.styled[start:end]).squeezed()
        return Sentence(text=words.text, styles=words.styles)

    def _closes_sentence(self, at: int) -> bool:
        """A marker after a stop settles it, even where the stop is that of "the U.S."."""
        following = self.styled[at : at + 2].squeezed()[:1]
        is_code = any("code" in kinds for kinds in following.kinds)
        opens = is_code or (following.text.isalnum() and not following.text.islower())
        return opens and ends_sentence(self.styled.text[max(0, at - 8) : at])


def spans_outside_code(line: StyledText, language: str) -> list[tuple[int, int]]:
    """Where sentences start and end, given that no stop in code ends one."""
    masked = _STOP.sub(
        lambda stop: "x" if "code" in line.kinds[stop.start()] else stop[0], line.text
    )
    # Code cannot take a capital, so one that follows a stop is given one here.
    masked = _AFTER_STOP.sub(
        lambda first: "X" if "code" in line.kinds[first.start()] else first[0], masked
    )
    return sentence_spans(masked, language)


def read_line(
    tokens: Sequence[Token], wording: Wording, known: Container[int] | None
) -> InlineText:
    """`known` holds the passages that exist. In a person's line, any other marker is text."""
    cited: list[list[int]] = []

    def note(marker: re.Match[str]) -> str:
        numbers = _numbers(marker[0])
        if wording.by_person and known is not None and not all(n in known for n in numbers):
            return marker[0]
        cited.append(numbers)
        return CITED

    text = flatten(tokens, wording.by_person).squeezed()
    if wording.by_person:
        text = text.sub(_TYPED_MARKER, note).sub(re.compile(GONE), "")
    else:
        text = _without_markup(text).sub(MARKER, note).sub(_PLACEHOLDER, "").sub(FOOTNOTE_MARK, "")
        text = text.sub(_MARKER_GROUP, lambda group: CITED * group[1].count(CITED))
        text = text.sub(_BETWEEN_MARKERS, "")
    text = wording.unlinked(text.translate(UNSHIELD))
    line, done = InlineText(wording), 0
    for place in _PLACES.finditer(text.text):
        piece, done = text[done : place.start()], place.end()
        # The marker took the space before it: "as [P1]shown", or "Done. [P1]Next".
        last, first = line.styled.text[-1:], piece.text[:1]
        if (last + first).isascii() and last.strip() and first.isalnum():
            line.styled.extend(StyledText.of(" "))
        line.styled.extend(piece)
        if place[0] == CITED:
            line.markers.append((len(line.styled.text), cited[len(line.markers)]))
        elif place[0] == BREAK:
            line.breaks.append(len(line.styled.text))
            line.styled.extend(StyledText.of(" "))
    return line


def _without_markup(text: StyledText) -> StyledText:
    bare = text.sub(_HIDDEN_HTML, "").sub(_HTML, lambda tag: " " if tag[1] else "")
    bare = bare.sub(_AROUND_GONE, "")

    def bold(found: re.Match[str]) -> StyledText:
        words = bare[found.start(1) : found.end(1)]
        words.add("bold", 0, len(words.text))
        return words

    return bare.sub(_LEFTOVER_BOLD, bold)


def _numbers(marker: str) -> list[int]:
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[–-] ?[PpРр]?(\d+))?", marker):
        start, end = int(first), int(last or first)
        numbers += range(start, end + 1) if 0 <= end - start < 10 else [start, end]
    return numbers
