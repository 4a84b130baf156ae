"""The steps of a run from its outline to its manuscript."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agents.asking.plan import Plan, Section
from agents.concurrency import together
from agents.errors import BadReply, LimitExceeded
from agents.evidence.records import Passage
from agents.journal.journal import place
from agents.journal.steps import Step, fingerprint
from agents.paper.manuscript import escape_markdown
from agents.research.ranking import in_turns
from agents.run import current_run
from agents.teams.planning import announce, plain_plan, plan_from_evidence
from agents.writing import editing, prompts
from agents.writing.drafting import draft_part, join_sections, needs_opening, opening
from agents.writing.editing import Review, Summary
from agents.writing.parts import (
    FEWEST_PASSAGES,
    WORDS_PER_PASSAGE,
    Part,
    divide,
    next_wave,
    opening_words,
    sections_of,
)
from agents.writing.whole import Written, draft_whole, suits_one_author

# A longer section is written in pieces, side by side. A small window holds less.
LONGEST_PART, ROOM_PER_WORD = 700, 12
# The name of the trajectory's step that says what the editor decided.
EDIT = "edit"


@dataclass(frozen=True)
class Edited:
    """A manuscript, its patched parts, and the `gap` that its editor wants researched."""

    manuscript: str
    parts: list[Part]
    gap: str = ""


async def write_report(plan: Plan | None = None, *, agent: str = "writer", variant: int = 0) -> str:
    """Write and edit the whole report. The headings of a given `plan` stay."""
    written = await write_sections(plan, agent=agent, variant=variant)
    edited = await edit_report(written.title, written.parts, agent=agent, variant=variant)
    return edited.manuscript


async def write_sections(
    plan: Plan | None = None, *, agent: str = "writer", variant: int = 0
) -> Written:
    """Write all that the editor needs: by one author where that suits, else from an outline."""
    if has_one_author() and (written := await write_whole(plan, agent=agent, variant=variant)):
        return written
    plan = plan if plan and variant else await plan_from_evidence(agent, plan)
    parts = await write_parts(await share_out(plan), agent=agent, variant=variant)
    return Written(plan.title, parts)


def has_one_author() -> bool:
    """Whether one author is to write the whole. A quick report cannot wait for that."""
    run = current_run()
    return run.effort.rounds > 1 and not run.budget.is_low and suits_one_author(run.material())


async def write_whole(
    plan: Plan | None = None, *, agent: str = "author", variant: int = 0
) -> Written | None:
    """End the research and have one author write the report. None if that came to nothing."""
    run = current_run()
    await run.research.pages.stop()
    run.research.require_evidence()
    noted = in_turns(note.passages for note in run.notebook.notes)
    wanted = run.request.expected_words // WORDS_PER_PASSAGE - len(set(noted))
    matching = run.research.best_overall(max(wanted, FEWEST_PASSAGES))
    try:
        written = await draft_whole(
            run.material(),
            [*noted, *(passage.number for passage in matching)],
            plan or run.agreed_plan,
            agent=agent,
            variant=variant,
            watcher=None if variant else run.ledger.stream,
        )
    except BadReply as error:
        run.emit("fallback", f"The report is written again, section by section. {error}", agent)
        return None
    written = replace(written, title=written.title or plain_plan().title)
    if not variant:
        sections = [Section(heading=part["heading"]) for part in written.parts if part["index"]]
        if sections and not (plan or run.agreed_plan):
            announce(Plan(title=written.title, sections=sections[:40]), agent)
        for part in written.parts:
            _show(part, f"Wrote “{part['heading'] or written.title}”.", agent)
    return written


async def share_out(plan: Plan) -> list[Part]:
    """End the research, and give each part its length and its passages."""
    run = current_run()
    await run.research.pages.stop()
    run.research.require_evidence()

    def best(queries: list[str], limit: int) -> list[Passage]:
        found = run.research.best(queries, limit) + run.research.best_overall(limit)
        return list({passage.number: passage for passage in found}.values())[:limit]

    longest = min(LONGEST_PART, run.model.room(0) // ROOM_PER_WORD)
    parts = divide(run.commission, plan, run.notebook.notes, best, longest)
    if run.effort.rounds == 1:
        # A quick report does not wait for one section to write the next.
        return [p | {"role": "evidence"} if p.get("role") == "judgment" else p for p in parts]
    return parts


async def write_parts(
    parts: Sequence[Part], *, agent: str = "writer", variant: int = 0
) -> list[Part]:
    """Write the evidence side by side, and then what weighs it."""
    done = {part["index"]: part for part in parts}
    while wave := next_wave(list(done.values())):
        written = list(done.values())
        jobs = (write_part(part, agent=agent, variant=variant, written=written) for part in wave)
        done |= {part["index"]: part for part in await together(jobs)}
    return list(done.values())


async def write_part(
    part: Part,
    *,
    agent: str = "writer",
    advice: str = "",
    variant: int = 0,
    written: Sequence[Part] = (),
) -> Part:
    """Write one part, showing it as it grows. Its writer reads the parts already `written`."""
    run, index, heading = current_run(), part["index"], part["heading"]

    def show(text: str) -> None:
        run.ledger.stream(index, heading, text)

    try:
        text = await draft_part(
            run.material(prompts=2 + run.request.expected_words // max(part["words"], 1)),
            part,
            written,
            agent=agent,
            advice=advice,
            variant=variant,
            on_text=None if variant else show,
        )
    except BadReply as error:
        if not part["others"]:
            raise
        run.emit("fallback", f"{heading} is left out. {error}", agent)
        run.note("not_written", topic=heading)
        text = ""
    if text and not variant:
        message = f"Wrote “{heading}”." if heading else "Wrote the answer."
        _show(part | {"text": text}, message, agent)
    return part | {"text": text}


def _show(part: Part, message: str, agent: str) -> None:
    data = {"part": part["index"], "heading": part["heading"], "text": part["text"]}
    current_run().emit("section", message, agent, **data)


async def edit_report(
    title: str,
    parts: Sequence[Part],
    *,
    agent: str = "editor",
    may_ask: bool = False,
    variant: int = 0,
) -> Edited:
    """Have the editor patch the parts and open them with the answer. It `may_ask` for one gap."""
    run, review = current_run(), None
    if can_edit():
        try:
            review = await editing.review(run.material(), parts, agent=agent, may_ask=may_ask)
        except (BadReply, LimitExceeded) as error:
            run.emit("fallback", f"The sections stand as they were written. {error}", agent)
    return apply_review(title, parts, review, agent=agent, may_ask=may_ask, variant=variant)


def can_edit() -> bool:
    """Bullets are set out by code, and the last of a budget goes to the check."""
    run = current_run()
    return not run.request.bullets and not run.budget.is_bare


def review_task(parts: Sequence[Part], *, may_ask: bool = False) -> str:
    """What an editor needs to give a `Review`."""
    return editing.review_task(current_run().material(), parts, may_ask=may_ask)


def apply_review(
    title: str,
    parts: Sequence[Part],
    review: Review | None,
    *,
    agent: str = "editor",
    may_ask: bool = False,
    variant: int = 0,
) -> Edited:
    run = current_run()
    if review is None:
        return Edited(assemble(title, [], parts), list(parts))
    texts = editing.patch(run.material(), [part.get("text", "") for part in parts], review.edits)
    patched: list[Part] = [part | {"text": text} for part, text in zip(parts, texts, strict=True)]
    gap = review.gap.strip() if may_ask and len(review.gap.split()) > 2 else ""
    if not variant:
        changed = [new for old, new in zip(parts, patched, strict=True) if old != new]
        for part in changed:
            _show(part, f"Edited “{part['heading'] or title}”.", agent)
        run.notebook.mark({s.item: s.status for s in review.checklist}, agent)
        assessed = len({standing.item for standing in review.checklist}) >= len(run.brief.items)
        outcome = {
            "changed": [part["heading"] for part in changed],
            "gap": gap,
            "assessed": assessed,
        }
        key = fingerprint(EDIT, place(), outcome)
        run.journal.record(Step("route", EDIT, agent, output=outcome, key=key))
    return Edited(assemble(title, review.summary, patched), patched, gap)


async def summarise(parts: Sequence[Part], *, agent: str = "writer") -> list[str]:
    """The sentences of the executive summary. There are none for a short format."""
    run = current_run()
    if not needs_opening(run.commission, parts):
        return []
    try:
        reply = await run.model.structured(
            Summary, prompts.SUMMARY, summary_task(parts), agent=agent, max_tokens=900
        )
    except (BadReply, LimitExceeded) as error:
        run.emit("fallback", f"The summary quotes the sections instead. {error}", agent)
        return []
    return reply.summary


def summary_task(parts: Sequence[Part]) -> str:
    """What an editor needs to write the executive summary alone."""
    return editing.opening_task(current_run().material(), parts)


def summary_words() -> int:
    return opening_words(current_run().commission)


def assemble(title: str, summary: Sequence[str], parts: Sequence[Part]) -> str:
    """The manuscript. With no summary given, the first sentence of each section makes one."""
    run, sections = current_run(), sections_of(parts)
    if needs_opening(run.commission, parts):
        heading, text = opening(run.commission, run.evidence, summary, parts)
        sections.insert(0, (heading, text))
        run.emit("section", "Wrote the executive summary.", part=0, heading=heading, text=text)
    return join_sections(title, [(escape_markdown(heading), body) for heading, body in sections])


async def save_manuscript(text: str) -> int:
    """Store a strategy's text as a revision, under the requested file name, before its check."""
    run = current_run()
    content = run.journal.clean({"text": text, "file_name": run.request.file_name})
    return await run.ledger.save_revision("manuscript", fingerprint(place(), text), content)
