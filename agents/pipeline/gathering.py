"""Reading what an audited document cites, and searching for what it does not."""

import asyncio
import re
from typing import Any

from agents.audit.auditor import Followed
from agents.audit.layout import Assertion, Layout
from agents.checks.rules import verbatim
from agents.checks.statements import Statement
from agents.checks.wording import is_claim
from agents.concurrency import together
from agents.evidence.records import Details, Hit, Passage, Segment
from agents.evidence.store import Evidence
from agents.evidence.urls import identity
from agents.journal.steps import Step
from agents.reading.submission import Submission
from agents.research.arguments import ReadArguments
from agents.research.queries import tidy
from agents.run import Run
from agents.text.words import terms

AGENT = "auditor"
MOST_WEB_SEARCHES, QUERY_WORDS, AWAITED_PAGES = 50, 12, 3
# A copy of the document would be among the best hits, so more are asked for than are kept.
ASKED_HITS, KEPT_HITS = 12, 4
SEARCHES_AT_ONCE = 4


class Gathering:
    def __init__(self, run: Run, submission: Submission, layout: Layout) -> None:
        self._run, self._submission, self._layout = run, submission, layout
        self._pages = run.research.pages
        self._cited = {target.url for target in layout.targets}
        web = [url for target in layout.targets if (url := target.url) and not _is_file(url)]
        # A page is read once, under the first of its spellings.
        self._addresses = {identity(url): url for url in reversed(web)}
        self._files: dict[str, list[Hit]] = {}
        self._indexes: dict[str, Evidence] = {}
        self._copies = dict.fromkeys(submission.twins, True)
        self._turns = asyncio.Semaphore(SEARCHES_AT_ONCE)

    async def gather(self) -> list[int]:
        """Return the places of the assertions that the web sources were not searched for."""
        if self._addresses and self._run.request.options["follow_links"]:
            arguments = ReadArguments(urls=list(self._addresses.values())[::-1])
            await self._run.research.call("read_pages", arguments, self._read_links, AGENT)
        if self._submission.files:
            await together(map(self._look_in_files, self._layout.assertions))
        unsearched = await self._search_web()
        await self._pages.stop()
        return unsearched

    async def evidence(self) -> Evidence:
        """All that was read, less any copy of the document."""
        read = self._run.evidence
        cited = {p.origin for url in self._addresses.values() for p in self._pages.passages_at(url)}
        for origin in (origin for origin in read.origins.values() if not _is_file(origin.url)):
            texts = (passage.text for passage in read.of(origin))
            self._note(origin.url, self._submission.is_copy(texts, origin.number in cited))
        origins = [o for o in read.origins.values() if not self._copies.get(o.url)]
        return Evidence(origins, (passage for origin in origins for passage in read.of(origin)))

    async def followed(self, evidence: Evidence) -> Followed:
        followed, labels = Followed(), self._run.labels
        for target in self._layout.targets:
            if target.gap:
                found = followed.gaps if target.gap == "audit_no_address" else followed.faults
                found[target] = labels[target.gap].format(source=target.name)
                continue
            url = self._addresses.get(identity(target.url), target.url)
            passages = self._pages.passages_at(url)
            if passages and passages[0].origin in evidence.origins:
                followed.origins[target] = passages[0].origin
            elif passages or (_is_file(url) and await self._is_copy(url)):
                followed.gaps[target] = labels["audit_copy"]
            elif _is_file(url) or self._run.request.options["follow_links"]:
                unread = labels["audit_unread"].format(source=target.name)
                followed.faults[target] = f"{unread} {self._pages.failure_at(url)}".strip()
            else:
                followed.faults[target] = labels["audit_unfollowed"]
        return followed

    async def search_files(self, text: str) -> list[Passage]:
        """Nothing goes out, so no gate asks."""
        run = self._run

        async def search(_: Step) -> dict[str, Any]:
            async with self._turns:
                hits = await run.ledger.search_documents(text, ASKED_HITS)
                hits = [hit for hit in hits if not await self._is_copy(hit.url)][:KEPT_HITS]
            return {"passages": [p.number for hit in hits for p in self._pages.keep(hit, AGENT)]}

        if not self._submission.files:
            return []
        found = await run.journal.once(Step("tool", "search_documents", AGENT, text), search)
        return [run.evidence.passages[number] for number in found["passages"]]

    async def _read_links(self, arguments: ReadArguments) -> dict[str, Any]:
        def about(url: str) -> str:
            # Of a book, only the passages closest to this are kept.
            citing = (a for a in self._layout.assertions if any(t.url == url for t in a.targets))
            return " ".join(assertion.bare.text for assertion in citing)

        hits = [Hit(url=url, snippet=about(url)) for url in arguments.urls]
        read = await together(self._pages.fetch(hit, AGENT) for hit in hits)
        return {"passages": [], "text": f"{sum(read)} of {len(hits)} cited pages were read."}

    async def _look_in_files(self, assertion: Assertion) -> None:
        text = assertion.bare.text
        files = [t.url for t in assertion.targets or assertion.nearby if _is_file(t.url)]
        for url in files:
            if not await self._is_copy(url):
                for hit in self._closest(url, text):
                    self._pages.keep(hit, AGENT)
        if files or self._cites_nothing(assertion):
            await self.search_files(text)

    def _closest(self, url: str, text: str) -> list[Hit]:
        """A search of all the files may find nothing in the one that is cited."""
        hits = self._files[url]
        if url not in self._indexes:
            self._indexes[url] = Evidence()
            parts = (Segment(text=hit.text, page=hit.page, heading=hit.heading) for hit in hits)
            self._indexes[url].add(url, "", parts, Details())
        best = {passage.text for passage in self._indexes[url].search(text, KEPT_HITS)}
        return [hit for hit in hits if hit.text in best] or hits[:1]

    async def _search_web(self) -> list[int]:
        run = self._run
        chosen = run.research.sources.chosen
        sources = [name for name, source in chosen.items() if source.category != "documents"]
        evidence = await self.evidence() if sources else Evidence()
        queries = {
            place: _query(text)
            for place, assertion in enumerate(self._layout.assertions if sources else [], 1)
            if self._cites_nothing(assertion)
            and not verbatim(Statement(text := assertion.bare.text), evidence.search(text))
        }
        if asked := tidy(queries.values())[:MOST_WEB_SEARCHES]:
            await run.research.search(asked, agent=AGENT, sources=sources)
        steps = run.journal.finished("tool")
        trails = {q: t for step in steps for q, t in step.output.get("found", {}).items()}
        # Research goes on without a slow page, but here that would read as "no source found".
        best = (url for trail in trails.values() for url in trail["urls"][:AWAITED_PAGES])
        await together(
            self._pages.fetch(Hit(url=u), AGENT) for u in best if not run.evidence.find(u)
        )
        answered = {query.casefold() for query, trail in trails.items() if trail["answered"]}
        return [place for place, query in queries.items() if query.casefold() not in answered]

    def _cites_nothing(self, assertion: Assertion) -> bool:
        has_address = any(target.url for target in assertion.targets)
        return not has_address and is_claim(assertion.bare.text, cited=False)

    async def _is_copy(self, url: str) -> bool:
        if url not in self._copies:
            hits = await self._run.ledger.read_document(url)
            if url in self._cited:
                self._files[url] = hits
            texts = (hit.text for hit in hits)
            self._copies[url] = self._submission.is_copy(texts, url in self._cited)
        self._note(url, self._copies[url])
        return self._copies[url]

    def _note(self, url: str, is_copy: bool) -> None:
        self._copies[url] = is_copy
        if is_copy:
            name = url.partition("/")[2] if _is_file(url) else url
            message = f"Skipped {name}: it is the audited document, or a copy of it."
            self._run.journal.emit_once("skipped", message, AGENT)
            self._run.note("audit_copy")


def _is_file(url: str) -> bool:
    return url.startswith("doc:")


def _query(text: str) -> str:
    """The telling words. A figure may be the very thing that is wrong, so years alone stay."""
    words = (word for word in re.findall(r"\w[\w.,'-]*\w|\w", text) if terms(word))
    kept = [w for w in words if not w[0].isdigit() or re.fullmatch(r"(?:19|20)\d\d", w)]
    return " ".join((tidy([" ".join(kept[:QUERY_WORDS])]) or tidy([text]))[:1])
