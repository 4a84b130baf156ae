"""Moving about in one source as a reader does: finding words in it, and reading on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from agents.evidence.records import Hit, Passage
from agents.evidence.store import bm25
from agents.research.ranking import in_turns
from agents.text.words import fold

# A page is stored whole. Of a user's file, only what an agent was shown becomes evidence.
Stretch = TypeVar("Stretch", bound=Passage | Hit)

CLOSEST, LISTED_PAGES = 2, 15
# A source is typeset, and the words to find in it are typed.
_AS_TYPED = str.maketrans("‘’“”‐–—−", "''\"\"----")


@dataclass(frozen=True)
class Matches:
    """`places` are indexes into the source, the best first, and `tally` says how many there are."""

    places: list[int]
    tally: str


def find_words(phrases: Sequence[str], source: Sequence[Stretch]) -> Matches:
    """Where each phrase stands. If none stands anywhere, the closest passages."""
    # Only the last heading counts, or a chapter's name would match every passage under it.
    texts = [(_plain(s.heading.rpartition(" > ")[2]), _plain(s.text)) for s in source]
    rankings, closest, lines = [], [], []
    for phrase in filter(str.strip, phrases):
        wanted = _plain(phrase)
        places = [at for at, (head, text) in enumerate(texts) if wanted in head or wanted in text]
        scores = bm25(phrase, (" ".join(texts[at]) for at in places or range(len(texts))))
        if places:
            pages = sorted({page for at in places if (page := source[at].page)})
            listed = f", on pages {', '.join(map(str, pages[:LISTED_PAGES]))}" if pages else ""
            lines.append(f"“{phrase}” stands in {len(places)} passages{listed}.")
            # The passage under that very heading defines what the others only mention.
            score = dict(zip(places, scores, strict=True))
            places.sort(key=lambda at: (wanted not in texts[at][0], -score[at]))
            rankings.append(places)
        else:
            lines.append(f"“{phrase}” does not occur in these words.")
            ranked = sorted(range(len(texts)), key=lambda at: -scores[at])
            closest.append([at for at in ranked[:CLOSEST] if scores[at]])
    return Matches(list(dict.fromkeys(in_turns(rankings or closest))), " ".join(lines))


def start_of(source: Sequence[Stretch], after: Passage | None, page: int | None) -> int:
    """Where to read on: at a page, or else after a passage, or else from the beginning."""
    if page:
        return next((at for at, s in enumerate(source) if (s.page or 0) >= page), len(source))
    places = (at for at, s in enumerate(source) if after and s.text == after.text)
    return next(places, -1) + 1


def _plain(text: str) -> str:
    return " ".join(fold(text).translate(_AS_TYPED).split())
