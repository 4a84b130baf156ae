"""What an agent is shown when it opens a page, finds words in a source or reads on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agents.errors import FootnoteError
from agents.evidence.records import Hit, Origin, Passage
from agents.evidence.store import bm25
from agents.journal.ledger import Ledger
from agents.llm.tokens import within
from agents.research.browsing import find_words, start_of
from agents.research.pages import Pages

LINKS_SHARE = 0.4
# What a passage's marker and label add to its text.
LABEL = " " * 120


@dataclass(frozen=True)
class View:
    """Passages, and the lines that stand before and after them."""

    passages: list[Passage]
    before: str = ""
    after: str = ""


class Desk:
    """The sources that a run has open. Each method shows about `tokens` of them."""

    def __init__(self, ledger: Ledger, pages: Pages) -> None:
        self._ledger, self._evidence, self._pages = ledger, ledger.evidence, pages
        self._documents: dict[str, list[Hit]] = {}

    async def open(
        self, url: str, words: Sequence[str], tokens: int, agent: str, *, links: bool
    ) -> View:
        """The beginning of a page that has been fetched, or the places of `words` in it."""
        if not (passages := self._pages.passages_at(url)):
            return View([], f"{url} could not be read. {self._pages.failure_at(url)}".strip())
        origin = self._evidence.origins[passages[0].origin]
        if words:
            view = await self.find([origin], words, tokens, agent)
        else:
            view = await self.read_on(origin, None, None, tokens, agent)
        listed = self._links(url, words, tokens * LINKS_SHARE) if links else ""
        after = "\n".join(filter(None, [view.after, listed]))
        return View(view.passages, f"Page {url}: {view.before}".rstrip(": "), after)

    async def find(
        self, origins: Sequence[Origin], words: Sequence[str], tokens: int, agent: str
    ) -> View:
        source = [stretch for origin in origins for stretch in await self._whole(origin)]
        matches = find_words(words, source)
        shown = self._show([source[at] for at in matches.places], tokens, agent)
        left = len(matches.places) - len(shown)
        advice = f"{left} more are not shown: find narrower words, or read on." if left > 0 else ""
        return View(shown, matches.tally, advice)

    async def read_on(
        self, origin: Origin, after: Passage | None, page: int | None, tokens: int, agent: str
    ) -> View:
        source = await self._whole(origin)
        rest = source[start_of(source, after, page) :]
        shown = self._show(rest, tokens, agent)
        if shown and (left := len(rest) - len(shown)):
            return View(shown, after=f"{left} more passages follow P{shown[-1].number}.")
        return View(shown, after="That is the end of this source.")

    def locate(self, name: str) -> tuple[Origin, Passage | None]:
        """The source that an agent means by a passage's marker, an address or a file's name."""
        evidence, name = self._evidence, name.strip()
        marker = re.fullmatch(r"\[?P?(\d{1,9})\]?", name, re.I)
        if marker and (passage := evidence.passages.get(int(marker[1]))):
            return evidence.origins[passage.origin], passage
        for origin in evidence.origins.values():
            if name in (origin.url, origin.location, origin.title):
                return origin, None
        if name.startswith("http") and (passages := self._pages.passages_at(name)):
            return evidence.origins[passages[0].origin], None
        raise FootnoteError(
            f"“{name[:200]}” has not been read. Name a source by one of its passages, such as P7."
        )

    async def _whole(self, origin: Origin) -> Sequence[Passage | Hit]:
        if origin.url.startswith("doc:") and origin.url not in self._documents:
            self._documents[origin.url] = await self._ledger.read_document(origin.url)
        return self._documents.get(origin.url) or self._evidence.of(origin)

    def _show(self, source: Sequence[Passage | Hit], tokens: int, agent: str) -> list[Passage]:
        count = len(within(tokens, (LABEL + stretch.text for stretch in source), at_least=1))
        return [
            passage
            for stretch in source[:count]
            for passage in (
                self._pages.keep(stretch, agent) if isinstance(stretch, Hit) else [stretch]
            )
        ]

    def _links(self, url: str, words: Sequence[str], tokens: float) -> str:
        lines = [f"{hit.url} {hit.title[:70]}".strip() for hit in self._pages.links_at(url)]
        scores = bm25(" ".join(words), lines)
        # Someone who looks for certain words needs only the links that have them.
        wanted = (at for at in range(len(lines)) if scores[at] or not words)
        ranked = sorted(wanted, key=lambda at: -scores[at])
        shown = within(tokens, (lines[at] for at in ranked))
        return "\n".join(["Its links:", *shown]) if shown else ""
