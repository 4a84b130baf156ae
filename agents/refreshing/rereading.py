"""Searching again, and reading each cited source as it is today."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import Any

from agents.asking.reissue import Reissue
from agents.concurrency import together
from agents.errors import FootnoteError, NoEvidence
from agents.evidence.records import Hit, Origin, Passage, Segment
from agents.evidence.store import bm25
from agents.evidence.urls import urls_in
from agents.journal.steps import Step, fingerprint
from agents.paper.draft import Draft
from agents.refreshing.finding import gist, gist_of
from agents.research.arguments import ReadArguments
from agents.run import Run

AGENT = "refresher"
FILE, ANSWER, PROFILE, PROGRAM = "doc:", "answer:", "profile:", "python:"
# Of a file, this many passages are kept for each one that the edition cites.
CLOSEST = 4


def cited_sources(reissue: Reissue, edition: Draft) -> dict[Origin, list[Passage]]:
    earlier, cited = reissue.earlier, defaultdict(list)
    for number in sorted(edition.model_copy(update={"dropped": []}).cited & set(earlier.passages)):
        passage = earlier.passages[number]
        cited[earlier.origins[passage.origin]].append(passage)
    return cited


def read_today(run: Run, origin: Origin) -> list[Passage]:
    """What stands for an earlier source in this run's evidence."""
    same = run.evidence.find(origin.url, origin.details)
    here = [*(run.evidence.of(same) if same else ()), *run.research.pages.passages_at(origin.url)]
    return list({passage.number: passage for passage in here}.values())


async def reread(run: Run, reissue: Reissue, edition: Draft) -> list[Origin]:
    """Fill the run's evidence, and return the sources that could not be read.

    Those come along as they were: a source that is down has not changed its mind.
    """
    cited = cited_sources(reissue, edition)
    if reissue.queries:
        await run.research.search(reissue.queries, agent=AGENT, translate=False)
    # Some sources supply their own text, and the search may have brought it again.
    due = {
        origin: passages for origin, passages in cited.items() if not _has(run, origin, passages)
    }
    await together(_read_file(run, o, passages) for o, passages in due.items() if _is(o, FILE))
    await _compute(run, reissue, list(cited))
    read = await _read_pages(run, {o: passages for o, passages in due.items() if o.is_web})
    await run.research.pages.stop()

    kept = [o for o in due if not _is(o, FILE, PROFILE, PROGRAM) and o.url not in read]
    # A plugin's own addresses cannot be opened, so what its search gave is all that there is.
    kept = [origin for origin in kept if origin.is_web or not read_today(run, origin)]
    down = [origin for origin in kept if not _is(origin, ANSWER)]
    if down and len(down) == len(cited) and not run.evidence:
        names = ", ".join(origin.location for origin in down[:5])
        raise FootnoteError(f"No source could be read again, so nothing is known of: {names}.")
    for origin in kept:
        await _bring_along(run, origin, reissue.earlier.of(origin))
    return down


def _is(origin: Origin, *kinds: str) -> bool:
    return origin.url.startswith(kinds)


def _has(run: Run, origin: Origin, passages: list[Passage]) -> bool:
    today = gist_of(read_today(run, origin))
    return all(gist(passage.text) in today for passage in passages)


async def _read_file(run: Run, origin: Origin, cited: list[Passage]) -> None:
    """A file that is no longer there gives nothing."""

    def choose(hits: list[Hit]) -> list[Hit]:
        chosen: set[int] = set()
        for passage in cited:
            scores = bm25(passage.text, (hit.text for hit in hits))
            chosen.update(sorted(range(len(hits)), key=lambda at: -scores[at])[:CLOSEST])
        return [hits[at] for at in sorted(chosen)]

    async def read(_: Step) -> dict[str, Any]:
        for hit in await asyncio.to_thread(choose, await run.ledger.read_document(origin.url)):
            run.research.pages.keep(hit, AGENT)
        return {"passages": []}

    await run.journal.once(Step("tool", "reread_file", AGENT, origin.url), read)


async def _read_pages(run: Run, cited: dict[Origin, list[Passage]]) -> list[str]:
    """The addresses that could be read. Those in the request are read whether cited or not."""
    given = urls_in(run.request.question) if run.research.may_go_out else []
    hits = {url: Hit(url=url) for url in given}
    for origin, passages in cited.items():
        about = " ".join(passage.text for passage in passages)
        hits[origin.url] = Hit(url=origin.url, title=origin.title, snippet=about)

    async def read(arguments: ReadArguments) -> dict[str, Any]:
        wanted = [hits.get(url) or Hit(url=url) for url in arguments.urls]
        worked = await asyncio.gather(*(run.research.pages.fetch(hit, AGENT) for hit in wanted))
        read = [hit.url for hit, is_read in zip(wanted, worked, strict=True) if is_read]
        return {"passages": [], "text": "\n".join(read)}

    if not hits:
        return []
    findings = await run.research.call("read_pages", ReadArguments(urls=list(hits)), read, AGENT)
    return findings.text.splitlines()


async def _compute(run: Run, reissue: Reissue, cited: list[Origin]) -> None:
    """Work out again, from today's tables, what was worked out from the old ones."""
    if not any(_is(origin, PROFILE, PROGRAM) for origin in cited):
        return
    from agents.analysis.coder import run_program
    from agents.analysis.tables import profile_tables

    with suppress(NoEvidence):
        await profile_tables(AGENT)
    for code in reissue.programs:
        if any(_is(origin, f"{PROGRAM}{fingerprint(code)}") for origin in cited):
            await run_program(run, code, AGENT)


async def _bring_along(run: Run, origin: Origin, passages: list[Passage]) -> None:
    async def copy(_: Step) -> dict[str, Any]:
        known = run.evidence.last_passage
        parts = [Segment(text=p.text, page=p.page, heading=p.heading) for p in passages]
        same, copies = run.evidence.add(
            origin.url, origin.title, parts, origin.details, fetched_at=origin.fetched_at
        )
        run.ledger.add_evidence(same, [passage for passage in copies if passage.number > known])
        return {"passages": []}

    await run.journal.once(Step("tool", "keep_unread", AGENT, origin.url), copy)
