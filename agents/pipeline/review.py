"""After the strategy: the check, sign-off by every role, and revisions until they agree."""

from collections.abc import Container
from contextlib import suppress
from typing import Any, Literal, TypedDict

from langgraph.graph import END
from langgraph.types import Command, Send

from agents.asking.changes import Changes
from agents.errors import DeadEnd, FootnoteError, LimitExceeded
from agents.journal.steps import fingerprint
from agents.paper.amending import Amendment, amended, inherit, note_places
from agents.paper.banning import without_banned
from agents.paper.draft import Draft, Heading
from agents.paper.manuscript import parse_manuscript, split_sections, without, write_manuscript
from agents.paper.paper import tally
from agents.pipeline import disclosure
from agents.pipeline.state import PipelineState
from agents.pipeline.writing import settle_checklist
from agents.run import Run, current_run
from agents.teams import revising
from agents.teams.planning import plain_plan
from agents.text.labels import ENGLISH
from agents.text.links import remove_links
from agents.writing.length import is_short_of


class Signature(TypedDict):
    role: str
    revision: int


async def check(state: PipelineState) -> PipelineState:
    run, change = current_run(), state.get("change") or {}
    previous = await _previous(run, state["revision"]) if change else None
    if previous and change.get("failure"):
        draft = previous.model_copy()
    elif previous and change["action"] == "edit" and isinstance(change["value"], dict):
        draft = await _amend(run, previous, change)
    elif previous and change["action"] == "revise":
        try:
            async with run.budget.in_time():
                draft = await _check_manuscript(run, state["manuscript"], previous, change)
        except LimitExceeded as error:
            draft, change = previous.model_copy(), change | {"failure": str(error)}
    else:
        draft = await _check_manuscript(run, state["manuscript"], previous, change)
    draft.revision_failure = change.get("failure", "")
    return await hand_in(run, draft, change)


async def hand_in(run: Run, draft: Draft, change: dict[str, Any]) -> PipelineState:
    """Store a checked draft as the next revision."""
    _report_check(run, draft)
    is_stopped = bool(draft.check_failure) and "draft" not in run.gates
    key = fingerprint("unchecked" if is_stopped else "draft", change.get("key"))
    content = run.journal.clean(draft.model_dump(mode="json"))
    edit = change["key"] if change.get("action") == "edit" else ""
    revision = await run.ledger.save_revision("draft", key, content, edit)
    if is_stopped:
        # No reviewer would see the warning. The last checkpoint is just before this node.
        kept = "" if run.ledger.reissue else " The draft is kept: Retry repeats only the check."
        raise FootnoteError(
            f"The claim check did not finish, so the report is not published. "
            f"{draft.check_failure}{kept}"
        )
    return {"revision": revision, "manuscript": ""}


async def _previous(run: Run, revision: int) -> Draft:
    """The draft that was reviewed. A ban holds even if the rest of the change comes to nothing."""
    draft = await run.ledger.load_draft(revision)
    rest = without_banned(draft, run.evidence.banned_passages)
    return rest if rest.sentences else draft


async def _check_manuscript(
    run: Run, manuscript: str, previous: Draft | None, change: dict[str, Any]
) -> Draft:
    by_person = change.get("action") == "edit"
    draft = await _verify(run, manuscript, previous, change, by_person)
    if previous and not await disclosure.may_show(run, draft, previous, change):
        draft = previous.model_copy()
    if not draft.sentences and previous:
        # The reviewers get their draft back, with what the evidence contradicted listed.
        draft = previous.model_copy(update={"dropped": draft.dropped})
    elif not draft.sentences:
        raise DeadEnd("The evidence contradicted every claim of the draft. Try a stronger model.")

    draft.title = draft.title or (previous.title if previous else plain_plan().title)
    # A brief stays extractive only while changes do no more than cut from it.
    quoted = {s.text for s in previous.sentences if not s.by_person} if previous else set()
    only_cut = all(s.text in quoted and not s.by_person for s in draft.sentences)
    draft.extractive = previous.extractive and only_cut if previous else run.strategy.extractive
    if previous:
        inherit(draft, previous, by_person)
        if run.config.has_model and any(item.status != "answered" for item in run.brief.items):
            # An outdated checklist is no reason to keep the draft from its reviewers.
            with suppress(FootnoteError):
                await settle_checklist(run, write_manuscript(draft))
    draft.labels = run.labels
    draft.notes = list(dict.fromkeys([*notes_for(run, draft, previous), *draft.notes]))
    return draft


async def _amend(run: Run, previous: Draft, change: dict[str, Any]) -> Draft:
    """Make a reviewer's amendment, and check only what it leaves to be checked."""
    amendment = Amendment(**change["value"])
    draft = amended(previous, amendment)
    before = {claim.text for claim in previous.claims}
    reworded = [c for c in draft.claims if c.verdict == "unchecked" and c.text not in before]
    if not reworded and not amendment.recheck:
        return draft
    # Checked as a person's, the words that came back are not rewritten once more.
    known = draft.model_copy(update={"blocks": without(draft.blocks, reworded)})
    checked = await _verify(run, write_manuscript(draft), known, change, bool(reworded))
    typed = set(draft.typed)
    for sentence in checked.sentences:
        sentence.by_person = sentence.text in typed
    inherit(checked, draft, by_person=False)
    checked.labels, checked.extractive = draft.labels, draft.extractive
    checked.notes = list(dict.fromkeys([*draft.notes, *checked.notes]))
    return checked


async def _verify(
    run: Run, manuscript: str, previous: Draft | None, change: dict[str, Any], by_person: bool
) -> Draft:
    verifier = await disclosure.verifier_for(run, change)
    draft = await verifier.check(manuscript, previous=previous, by_person=by_person)
    for problem in verifier.problems:
        run.journal.emit_once("warning", problem, "checker")
    if draft.dropped and not by_person:
        passages = run.evidence.passages
        _, written = parse_manuscript(manuscript, draft.language, passages, previous=previous)
        note_places(draft, written)
    return draft


def _report_check(run: Run, draft: Draft) -> None:
    supported = sum(claim.verdict == "supported" for claim in draft.claims)
    message = f"{tally(draft, ENGLISH.__getitem__)}; {len(draft.dropped)} dropped."
    run.emit("check", message, "checker", supported=supported, claims=len(draft.claims))


async def call_signers(state: PipelineState) -> list[Send] | str:
    run = current_run()
    if "draft" not in run.gates:
        return END
    return [Send("sign", Signature(role=role, revision=state["revision"])) for role in _roles(run)]


async def sign(state: Signature) -> None:
    run = current_run()
    draft = await run.ledger.load_draft(state["revision"])
    text = write_manuscript(draft)
    payload = {
        "revision": state["revision"],
        "title": draft.title,
        "text": text,
        "sections": [heading for heading, _ in split_sections(text) if heading],
        "can_revise": run.config.has_model,
        "check_failed": bool(draft.check_failure),
        "revision_failed": bool(draft.revision_failure),
    }
    if run.request.is_audit:
        payload |= {"is_audit": True, "can_revise": False}
    run.gates.ask("draft", payload, state["role"], _key(state["revision"], state["role"]))


async def settle(state: PipelineState) -> Command[Literal["check", "revise", "__end__"]]:
    """Every role has now approved, or one has asked for a change and superseded the others."""
    run = current_run()
    decisions = [run.ledger.decisions[_key(state["revision"], role)] for role in _roles(run)]
    change = next((d for d in decisions if d.action in ("edit", "revise")), None)
    if change is None:
        return Command(goto="__end__")
    update: dict[str, Any] = {"change": change.model_dump()}
    if change.action == "edit":
        typed = change.value if isinstance(change.value, str) else ""
        return Command(goto="check", update=update | {"manuscript": typed})
    return Command(goto="revise", update=update)


async def revise(state: PipelineState) -> PipelineState:
    run, change = current_run(), state["change"] or {}
    draft = await run.ledger.load_draft(state["revision"])
    try:
        async with run.budget.in_time():
            revised = await _rewrite(run, draft, change["comment"], Changes(**change["value"]))
        is_same = revised.strip() == write_manuscript(draft).strip()
        failure = "The model changed nothing." if is_same else ""
    except FootnoteError as error:
        # Failing here would keep the reviewers from the draft that they already had.
        revised, failure = "", str(error)
    if failure:
        run.emit("warning", f"The draft comes back unchanged. {failure}", "reviser")
    return {"manuscript": revised, "change": change | {"failure": failure}}


async def _rewrite(run: Run, draft: Draft, comment: str, changes: Changes) -> str:
    draft = await revising.revise_sentences(run, draft, changes.comments)
    if not draft.sentences:
        raise FootnoteError("Nothing would be left of the draft. Reject it, and ask anew.")
    text, by_people = write_manuscript(draft), [s for s in draft.sentences if s.by_person]
    if not comment and not changes.sections:
        return text
    own = await run.strategy.revise(text, comment, changes.sections)
    return own or await revising.revise(run, text, comment, changes.sections, by_people)


def _roles(run: Run) -> list[str]:
    return run.request.roles or [""]


def _key(revision: int, role: str) -> str:
    return fingerprint("draft", revision, role)


def limits_of(run: Run, written: Container[str] = ()) -> list[str]:
    """What the run has noted for its readers, but on topics that were `written` after all."""
    labels = run.labels
    notes = [
        labels[note["label"]].format(**note["values"]) if note["label"] in labels else note["label"]
        for note in run.ledger.notes
        if note["values"].get("topic") not in written
    ]
    for name in run.research.sources.failures():
        source = run.research.sources.chosen.get(name)
        notes.append(labels["source_failed"].format(source=source.label() if source else name))
    return notes


def notes_for(run: Run, draft: Draft, previous: Draft | None) -> list[str]:
    labels = run.labels
    notes = limits_of(run, {block.text for block in draft.blocks if isinstance(block, Heading)})
    # Only a model can tell an open question from one that is answered in other words.
    if run.config.has_model and not draft.extractive:
        unanswered = (item for item in run.brief.items if item.status == "unanswered")
        notes += (labels["unanswered"].format(item=remove_links(item.text)) for item in unanswered)
    # A text that a reviewer had shortened is as long as they wanted.
    target, words = run.request.words, draft.words_with_code
    was_short = not previous or is_short_of(previous.words_with_code, target)
    if was_short and is_short_of(words, target):
        notes.append(labels["too_short"].format(target=target, words=words))
    return notes
