"""Reading pages into the evidence."""

import asyncio
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from agents.concurrency import stop
from agents.errors import FootnoteError, UnreadablePage
from agents.evidence.cutting import cut, cut_shared
from agents.evidence.records import Chart, Hit, Page, Passage, Segment
from agents.evidence.store import bm25
from agents.evidence.urls import identity, passes, urls_in
from agents.journal.steps import Step
from agents.mcp.specs import PREFIX as MCP
from agents.research.inquiry import Inquiry
from agents.web.reader import read_page
from agents.web.retry import retrying
from agents.web.walls import wall_in

# A page is kept whole, so that an agent can read on in it. Of a book, the closest passages are.
MOST_PASSAGES, MOST_LINKS = 1000, 400
# Seconds that a search waits for its other hits once one is read. Most pages load in less.
PATIENCE = 3.0


class Pages:
    """A hit that is slow goes on loading while the run works, and an agent can still open it."""

    def __init__(self, run: Inquiry) -> None:
        self._run = run
        self._reads: dict[str, asyncio.Task[bool]] = {}

    def keep(self, hit: Hit, agent: str, chart: Chart | None = None) -> list[Passage]:
        """Store evidence whose text a source or a tool has supplied."""
        text, details = hit.text or hit.snippet, hit.details
        if details.patent_number and details.patent_number not in text:
            # Claims about a patent name these facts, so its passage must hold them.
            facts = ", ".join(filter(None, [details.assignee, details.published]))
            text = f"Patent {details.patent_number} ({facts}): {hit.title}. {text}"
        parts = [Segment(text=text, page=hit.page, heading=hit.heading)]
        if hit.url.startswith("http"):
            page = Page(title=hit.title, parts=tuple(parts))
            if wall := wall_in(page):
                self._run.journal.emit_once(
                    "skipped", f"Skipped {hit.url}: {wall}", agent, url=hit.url
                )
                return []
            parts = _closest(cut(page), self._run.topic)
        elif hit.url.startswith(MCP):
            parts = cut(Page(parts=tuple(parts)))
        return self._store(hit, parts, agent, chart)

    def fetch(self, hit: Hit, agent: str) -> asyncio.Task[bool]:
        """Start reading a page, unless that has begun already. The task says whether it worked."""
        if (key := identity(hit.url)) not in self._reads:
            self._reads[key] = asyncio.create_task(self._read(hit, agent))
        return self._reads[key]

    async def wait_for_hits(self, reads: Iterable[asyncio.Task[bool]], has_some: bool) -> None:
        pending = set(reads)
        while pending and not has_some:
            done, pending = await asyncio.wait(pending, return_when="FIRST_COMPLETED")
            has_some = any(not task.cancelled() and task.result() for task in done)
        if pending:
            await asyncio.wait(pending, timeout=PATIENCE)

    async def stop(self) -> None:
        """Give up on pages still loading, so that the evidence holds still from here on."""
        slow = {key: task for key, task in self._reads.items() if not task.done()}
        await stop(slow.values())
        for key in slow:
            self._reads.pop(key, None)

    def passages_at(self, url: str) -> list[Passage]:
        evidence = self._run.evidence
        # The page may be stored under the address that it redirected to.
        origin = evidence.find(url) or evidence.find(self._outcome_at(url).get("url", url))
        return evidence.of(origin) if origin else []

    def links_at(self, url: str) -> list[Hit]:
        return _links(self._outcome_at(url))

    def failure_at(self, url: str) -> str:
        return next((s.error for s in self._run.journal.failed("read") if s.name == url), "")

    def _outcome_at(self, url: str) -> dict[str, Any]:
        key, reads = identity(url), self._run.journal.finished("read")
        return next((step.output for step in reads if identity(step.name) == key), {})

    def supplied(self) -> dict[str, Hit]:
        """Every address that may be read: from the user, a source or a page already read."""
        run = self._run
        hits = [Hit(url=url) for url in urls_in(run.question)]
        hits += [Hit(**hit) for step in run.journal.finished("search") for hit in step.output]
        hits += [Hit(url=origin.url) for origin in run.evidence.origins.values()]
        hits += [hit for step in run.journal.finished("read") for hit in _links(step.output)]
        web = (hit for hit in reversed(hits) if hit.url.startswith(("http://", "https://")))
        return dict(reversed({identity(hit.url): hit for hit in web}.items()))

    def leads(self, limit: int) -> list[Hit]:
        """Supplied addresses that look relevant and have not been tried."""
        run = self._run
        steps = [*run.journal.finished("read"), *run.journal.failed("read")]
        tried = {identity(step.name) for step in steps} | self._reads.keys()
        hits = [
            hit
            for key, hit in self.supplied().items()
            if key not in tried
            and not run.evidence.find(hit.url)
            and passes(run.request.filters, hit.url, hit.details)
        ]
        scores = bm25(run.topic, (f"{hit.title} {hit.snippet} {hit.url}" for hit in hits))
        ranked = sorted(zip(scores, hits, strict=True), key=lambda pair: -pair[0])
        return [hit for score, hit in ranked if score or hit.snippet][:limit]

    async def _read(self, hit: Hit, agent: str) -> bool:
        run = self._run
        occasion = run.ledger.reissue.key if run.ledger.reissue else ""

        async def read(step: Step) -> dict[str, Any]:
            page = await retrying(
                lambda: read_page(hit.url, run.config, owner=run.ledger.owner, occasion=occasion),
                attempts=3,
                patience=5,
            )
            details = page.details.model_copy(update=hit.details.model_dump(exclude_defaults=True))
            was_asked_for = hit.url in urls_in(run.question)
            if not was_asked_for and not passes(run.request.filters, page.url, details):
                raise UnreadablePage("It lies outside the domains or dates of the request.")
            if page.warning:
                run.journal.emit_once("skipped", page.warning, agent, url=hit.url)
            found = Hit(url=page.url, title=page.title or hit.title, details=details)
            parts = await asyncio.to_thread(cut_shared, page)
            passages = self._store(found, _closest(parts, f"{run.topic} {hit.snippet}"), agent)
            links, anchors = page.links[:MOST_LINKS], dict(page.anchors)
            return {
                "url": page.url,
                "passages": len(passages),
                "links": links,
                "anchors": [anchors.get(link, "") for link in links],
            }

        try:
            await run.journal.once(Step("read", hit.url, agent), read)
        except FootnoteError as error:
            run.journal.emit_once("skipped", f"Skipped {hit.url}: {error}", agent, url=hit.url)
            return False
        except asyncio.CancelledError:
            run.journal.emit_once("skipped", f"Stopped waiting for {hit.url}.", agent, url=hit.url)
            raise
        return True

    def _store(
        self, hit: Hit, parts: Sequence[Segment], agent: str, chart: Chart | None = None
    ) -> list[Passage]:
        run = self._run
        hit = Hit(**run.journal.clean(hit.model_dump()))
        parts = [Segment(**run.journal.clean(vars(part))) for part in parts]
        parts = [part for part in parts if part.text.strip()]
        if not parts or run.evidence.is_banned(hit.url, hit.details):
            return []
        known = run.evidence.last_passage
        origin, passages = run.evidence.add(hit.url, hit.title, parts, hit.details, chart)
        run.ledger.add_evidence(
            origin, list({p.number: p for p in passages if p.number > known}.values())
        )
        data = {"url": origin.url, "title": origin.title, "number": origin.number}
        run.journal.emit_once("read", f"Read [{origin.number}] {origin.title}", agent, **data)
        return passages


def _links(outcome: dict[str, Any]) -> list[Hit]:
    pairs = zip_longest(outcome.get("links", ()), outcome.get("anchors", ()), fillvalue="")
    return [Hit(url=url, title=anchor) for url, anchor in pairs]


def _closest(parts: list[Segment], about: str) -> list[Segment]:
    if len(parts) <= MOST_PASSAGES:
        return parts
    scores = bm25(about, (part.text for part in parts))
    best = sorted(range(len(parts)), key=lambda index: -scores[index])[:MOST_PASSAGES]
    return [parts[index] for index in sorted(best)]
