"""The way of a later edition, up to the check or the sign-off that every draft passes.

    reopen -> check
           -> reread -> recheck -> investigate -> update -> compare -> [sign]

Each step of a refresh is a node, so that one which runs again sees the evidence that it saw before.
"""

import asyncio
import re

from agents.asking.reissue import Reissue
from agents.checks.statements import Statement
from agents.errors import FootnoteError
from agents.paper.amending import inherit
from agents.paper.banning import without_emptied
from agents.paper.changes import changes
from agents.paper.draft import Draft
from agents.paper.manuscript import without, write_manuscript
from agents.pipeline import review
from agents.pipeline.state import PipelineState
from agents.refreshing import prompts, quoting, rereading, updating
from agents.refreshing.carrying import absences, carry
from agents.refreshing.finding import gist_of, unheard_of
from agents.refreshing.rereading import AGENT, FILE
from agents.research.ranking import in_turns
from agents.run import Run, current_run
from agents.teams.workers import look_into
from agents.text.labels import ENGLISH, labels_for

PASSAGES_A_QUERY, MOST_NEWS, MOST_LOOKED_INTO = 20, 16, 12
# The limits that each draft states afresh, and those that a refresh does too.
RESTATED = ("too_short", "check_no_judge", "check_weak")
REFRESHED = ("source_failed", "source_down", "rows_left_out")


async def reopen(state: PipelineState) -> PipelineState:
    """Recall what the first run settled. A correction is then an edit like a reviewer's."""
    run, reissue, edition = await _begin()
    labels = (labels_for(edition.language) or ENGLISH) | edition.labels
    afresh = [*RESTATED, *(() if reissue.text else REFRESHED)]
    afresh += ["unanswered"] if run.config.has_model else []
    patterns = [re.sub(r"\\\{\w+\\\}", ".*", re.escape(labels[key])) for key in afresh]
    for note in edition.notes:
        if not any(re.fullmatch(pattern, note, re.S) for pattern in patterns):
            run.note(note)
    answers = [f"{answer.question} {answer.value}" for answer in run.gates.answers()[-1:]]
    edit = {"action": "edit", "key": reissue.key, "value": reissue.text}
    return {
        "question": "\n".join([run.question, *answers]),
        "labels": labels,
        "revision": reissue.revision,
        "manuscript": reissue.text,
        "change": edit if reissue.text else None,
    }


async def reread(state: PipelineState) -> PipelineState:
    run, reissue, edition = await _begin()
    down = await rereading.reread(run, reissue, edition)
    for origin in down:
        run.note("source_down", source=origin.location, date=origin.fetched_at.date().isoformat())
    return {"unread": [origin.location for origin in down]}


async def recheck(state: PipelineState) -> PipelineState:
    """Keep the verdicts whose evidence is still there, and check the other claims as they stand."""
    run, reissue, edition = await _begin()
    cited = rereading.cited_sources(reissue, edition)
    successors = {origin.number: rereading.read_today(run, origin) for origin in cited}
    carried = await asyncio.to_thread(carry, edition, reissue.earlier, successors)
    draft, held = carried.draft, len(edition.claims) - len(carried.stale)
    message = f"The evidence of {held} of {len(edition.claims)} claims is still there."
    run.emit("check", message, AGENT, supported=held, claims=len(edition.claims))
    if not run.uses_model:
        before = list(draft.blocks)
        await asyncio.to_thread(quoting.requote, carried, reissue.earlier, run.evidence, successors)
        if run.strategy.extractive:
            quoting.add_quotations(draft, await _news(run, reissue), run.evidence, run.topic)
        draft.blocks = without_emptied(draft.blocks, before)
    overtaken = [claim for claim in absences(draft) if claim.verdict == "supported"]
    overtaken = overtaken if overtaken and run.uses_model and await _news(run, reissue) else []
    for claim in overtaken:
        claim.verdict = "unchecked"
    if carried.stale or overtaken or changes(edition, draft):
        draft = await _checked(run, draft, keep_words=True)
        if draft.check_failure:
            # Going on would show the judge's failure as facts that have changed.
            raise FootnoteError(f"The claim check did not finish. {draft.check_failure}")
    return {"refreshed": run.journal.clean(draft.model_dump(mode="json"))}


async def investigate(state: PipelineState) -> PipelineState:
    run, _, edition = await _begin()
    outdated = updating.outdated_in(Draft(**state["refreshed"]), edition)
    facts = list(dict.fromkeys(claim.text for claim in outdated if claim.kind == "fact"))
    if facts and run.uses_model and not run.must_stop_research():
        goal = prompts.LOOK_INTO + "\n".join(f"- {fact}" for fact in facts[:MOST_LOOKED_INTO])
        await look_into(goal, facts[:3], AGENT)
        await run.research.pages.stop()
    return {}


async def update(state: PipelineState) -> PipelineState:
    run, reissue, edition = await _begin()
    if not run.uses_model:
        return {}
    draft = Draft(**state["refreshed"])
    outdated, news = updating.outdated_in(draft, edition), list(await _news(run, reissue))
    if not outdated and not news:
        return {}
    material = run.material(prompts=3)
    patches = await updating.ask_for_patches(material, draft, outdated, news)
    added = updating.apply(patches, draft, outdated, news, material)
    return {"refreshed": run.journal.clean(draft.model_dump(mode="json")), "added": added}


async def compare(state: PipelineState) -> PipelineState:
    """Check what was patched in, and store the draft unless it says what the edition says."""
    run, reissue, edition = await _begin()
    draft, added = Draft(**state["refreshed"]), state.get("added")
    if added is not None:
        draft = await _checked(run, draft, keep_words=False)
        # A new finding that the check doubts is no reason for an edition.
        doubted = [s for s in draft.claims if s.doubtful and (s.original or s.text) in added]
        draft.blocks = without(draft.blocks, [] if draft.check_failure else doubted)
    if not (found := changes(edition, draft)):
        return {"revision": 0, "unchanged": _unchanged(run, state["unread"])}
    run.emit("check", f"Sentences that have changed: {len(found)}.", AGENT, changes=len(found))
    draft.labels, draft.extractive = run.labels, edition.extractive and added is None
    draft.notes = list(dict.fromkeys([*review.notes_for(run, draft, edition), *draft.notes]))
    return await review.hand_in(run, draft, {"key": reissue.key}) | {"refreshed": {}}


async def _begin() -> tuple[Run, Reissue, Draft]:
    run = current_run()
    assert run.ledger.reissue
    edition = await run.ledger.load_draft(run.ledger.reissue.revision)
    return run, run.ledger.reissue, edition


async def _news(run: Run, reissue: Reissue) -> dict[int, list[Statement]]:
    """The sentences that no source had before, by passage, of those that best match the queries."""
    queries = list(reissue.queries) or [run.topic]
    noted = (n for note in run.notebook.notes for n in note.passages)
    matching = in_turns(
        [p.number for p in run.evidence.search(q, PASSAGES_A_QUERY)] for q in queries
    )
    best = (passage.number for passage in run.research.best(queries, PASSAGES_A_QUERY))
    earlier = await asyncio.to_thread(gist_of, reissue.earlier.passages.values())
    news: dict[int, list[Statement]] = {}
    for passage in run.evidence.numbered(dict.fromkeys([*noted, *best, *matching])):
        url = run.evidence.origins[passage.origin].url
        # Another ranking can turn up a part of an old file, which is no news.
        is_old_file = url.startswith(FILE) and url not in reissue.new_files
        if not is_old_file and len(news) < MOST_NEWS and (pieces := unheard_of(passage, earlier)):
            news[passage.number] = pieces
    return news


async def _checked(run: Run, draft: Draft, *, keep_words: bool) -> Draft:
    """Check the claims that are `unchecked`, and those that rest on them."""
    # After a failure, the check takes up just those.
    previous = draft.model_copy(update={"check_failure": "Its sources were read again."})
    verifier = run.verifier_of(run.evidence, keep_words=keep_words)
    checked = await verifier.check(write_manuscript(draft), previous=previous)
    for problem in verifier.problems:
        run.journal.emit_once("warning", problem, "checker")
    inherit(checked, draft, by_person=False)
    return checked


def _unchanged(run: Run, unread: list[str]) -> str:
    gaps = [f"{location} could not be read" for location in unread]
    gaps += [f"{name} could not be searched" for name in run.research.sources.failures()]
    gaps += ["the budget cut the search short"] * (run.uses_model and run.budget.is_low)
    if not gaps:
        return "Nothing has changed, so there is no new edition."
    return (
        f"Nothing has changed in what was read, so there is no new edition. But {'; '.join(gaps)}."
    )
