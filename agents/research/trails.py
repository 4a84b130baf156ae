"""Following a query from the sources to the pages that they name, and ranking what it found."""

import asyncio
from collections.abc import Sequence
from typing import Any

from agents.concurrency import together
from agents.embedding.ranking import rerank
from agents.evidence.records import Passage, Query
from agents.kit.contracts import Source
from agents.research.inquiry import Inquiry
from agents.research.pacing import Skipped
from agents.research.pages import Pages
from agents.research.queries import languages_of
from agents.research.ranking import fuse, in_turns
from agents.research.sources import Sources

PAGES_PER_QUERY, WEB_HITS = 5, 10

# One query's `text`, the `urls` and `passages` that it led to, and whether a source `answered`.
# `listed` has a line on each hit, for an agent to choose from. A search's step stores all this.
Trail = dict[str, Any]


class Trails:
    def __init__(self, run: Inquiry, sources: Sources, pages: Pages) -> None:
        self._run, self.sources, self.pages = run, sources, pages

    async def follow(
        self,
        wordings: Sequence[dict[str, str]],
        sources: list[Source],
        domains: Sequence[str],
        agent: str,
    ) -> list[Trail]:
        return await together(
            self._follow(wording, sources, domains, agent) for wording in wordings
        )

    async def _follow(
        self, wordings: dict[str, str], sources: list[Source], domains: Sequence[str], agent: str
    ) -> Trail:
        """Search for one query, in each language that a source calls for, and read its hits."""
        run = self._run
        trail: Trail = {
            "text": " ".join(wordings.values()),
            "urls": [],
            "passages": [],
            "listed": [],
            "answered": False,
        }
        reads: list[asyncio.Task[bool]] = []
        filters = run.request.filters.model_dump() | (
            {"include_domains": domains} if domains else {}
        )

        skipped: dict[tuple[Source, str], Skipped] = {}

        def has_hits() -> bool:
            return bool(trail["urls"] or trail["passages"])

        async def ask(source: Source, language: str, alone: bool) -> None:
            own = source.category == "documents"
            limit = min(max(8, run.request.expected_words // 150), 30) if own else WEB_HITS
            query = Query(text=wordings[language], language=language, limit=limit, **filters)
            try:
                hits = await self.sources.search(source, query, agent, alone=alone)
            except Skipped as why:
                skipped[source, language] = why
                return
            skipped.pop((source, language), None)
            trail["answered"] |= hits is not None
            hits = [hit for hit in hits or [] if not run.evidence.is_banned(hit.url, hit.details)]
            web = (hit for hit in hits if hit.url.startswith(("http://", "https://")))
            trail["listed"] += [f"{hit.url} {hit.title[:80]}".strip() for hit in web]
            for hit in hits[: limit if own else PAGES_PER_QUERY]:
                if not hit.url.startswith(("http://", "https://")):
                    trail["passages"] += [p.number for p in self.pages.keep(hit, agent)]
                    continue
                trail["urls"].append(hit.url)
                if hit.text:
                    self.pages.keep(hit, agent)
                elif not own and not run.evidence.find(hit.url, hit.details):
                    reads.append(self.pages.fetch(hit, agent))

        async def ask_all(asked: list[tuple[Source, str]], alone: bool) -> None:
            searches = {asyncio.create_task(ask(*pair, alone)): pair[0] for pair in asked}
            await self.sources.wait_for(searches, has_hits, agent)

        asked = [
            (source, language)
            for source in sources
            for language in [w for w in wordings if w in languages_of(run, source)]
            or list(wordings)[:1]
        ]
        await ask_all(asked, alone=len(sources) == 1)
        if len(sources) > 1 and not has_hits() and not (trail["answered"] and run.evidence):
            await ask_all(list(skipped), alone=True)
        for (source, _), why in skipped.items():
            self.sources.report_skipped(source, why, agent)
        has_some = bool(trail["passages"]) or any(map(self.pages.passages_at, trail["urls"]))
        await self.pages.wait_for_hits(reads, has_some)
        return trail

    async def best(self, trail: Trail, limit: int) -> list[Passage]:
        """The ranking, with the meaning of what was read weighed in. Files' hits have that."""
        ranked = self.rank(trail, 2 * limit if trail["urls"] else limit)
        if not trail["urls"]:
            return ranked
        texts = [f"{passage.heading}\n{passage.text}" for passage in ranked]
        return [ranked[at] for at in await rerank(trail["text"], texts, self._run.config)][:limit]

    def rank(self, trail: Trail, limit: int) -> list[Passage]:
        """Weigh a passage's own words together with the rank that its source gave it."""
        evidence = self._run.evidence
        matching = evidence.search(trail["text"], limit=max(3 * limit, 60))
        place = {passage.number: rank for rank, passage in enumerate(matching)}
        pages = (
            sorted(self.pages.passages_at(url), key=lambda p: place.get(p.number, len(place)))[
                :limit
            ]
            for url in trail["urls"]
        )
        # Hits in the user's files were ranked against all of those files, which says more
        # than a second ranking among the few passages that are stored here.
        direct = evidence.numbered(trail["passages"])
        read = fuse(evidence, [in_turns(pages), matching], limit)
        return (in_turns([direct, read]) if trail["urls"] else direct + read)[:limit]
