"""After the strategy: the check, sign-off by every role, and revisions until they agree."""

from typing import Any, Literal, TypedDict

from langgraph.graph import END
from langgraph.types import Command, Send

from agents.errors import BadReply, DeadEnd, LimitExceeded
from agents.paper.draft import Draft, Heading
from agents.paper.manuscript import split_sections, write_manuscript
from agents.pipeline import disclosure
from agents.pipeline.state import PipelineState
from agents.run.records import fingerprint
from agents.run.run import Run, current_run
from agents.writing import revising
from agents.writing.length import fit_length, is_short_of
from agents.writing.planning import plain_plan


class Signature(TypedDict):
    role: str
    revision: int


async def check(state: PipelineState) -> PipelineState:
    run, change = current_run(), state.get("change") or {}
    previous = await run.ledger.load_draft(state["revision"]) if change else None
    by_person = change.get("action") == "edit"
    verifier = await disclosure.verifier_for(run, change)
    draft = await verifier.check(state["manuscript"], previous=previous, by_person=by_person)
    for problem in verifier.problems:
        run.journal.emit_once("warning", problem, "checker")
    if previous and not await disclosure.may_show(run, draft, previous, change):
        draft = previous.model_copy()
    if not draft.sentences and previous:
        # The reviewers get their draft back, with what the evidence contradicted listed.
        draft = previous.model_copy(update={"dropped": draft.dropped})
    elif not draft.sentences:
        raise DeadEnd("The evidence contradicted every claim of the draft. Try a stronger model.")

    if draft.dropped and not previous and is_short_of(draft.words, run.request.words):
        # Make up for what the check took out. Only the new sentences are checked.
        longer = await fit_length(write_manuscript(draft), run.request.words)
        draft = await run.verifier.check(longer, previous=draft)

    draft.title = draft.title or (previous.title if previous else plain_plan().title)
    draft.labels, draft.notes = run.labels, _notes(run, draft, previous)
    # A brief stays extractive only while people do no more than cut from it.
    only_cut = by_person and not any(sentence.by_person for sentence in draft.sentences)
    draft.extractive = previous.extractive and only_cut if previous else run.strategy.extractive
    supported = sum(claim.verdict == "supported" for claim in draft.claims)
    message = f"{supported} of {len(draft.claims)} claims supported; {len(draft.dropped)} dropped."
    run.emit("check", message, "checker", supported=supported, claims=len(draft.claims))

    content = run.journal.clean(draft.model_dump(mode="json"))
    key, edit = fingerprint("draft", change.get("key")), change["key"] if by_person else ""
    return {
        "revision": await run.ledger.save_revision("draft", key, content, edit),
        "manuscript": "",
    }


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
    }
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
        return Command(goto="check", update=update | {"manuscript": change.value})
    return Command(goto="revise", update=update)


async def revise(state: PipelineState) -> PipelineState:
    run, change = current_run(), state["change"] or {}
    text = write_manuscript(await run.ledger.load_draft(state["revision"]))
    comment, sections = change["comment"], change["value"]["sections"]
    try:
        own = await run.strategy.revise(text, comment, sections)
        return {"manuscript": own or await revising.revise(text, comment, sections)}
    except (BadReply, LimitExceeded) as error:
        # Failing here would keep the reviewers from the draft that they already had.
        run.emit("warning", f"The draft comes back unchanged. {error}", "reviser")
        return {"manuscript": text}


def _roles(run: Run) -> list[str]:
    return run.request.roles or [""]


def _key(revision: int, role: str) -> str:
    return fingerprint("draft", revision, role)


def _notes(run: Run, draft: Draft, previous: Draft | None) -> list[str]:
    labels = run.labels
    written = {block.text for block in draft.blocks if isinstance(block, Heading)}
    notes = [
        labels[note["label"]].format(**note["values"]) if note["label"] in labels else note["label"]
        for note in run.ledger.notes
        if note["values"].get("topic") not in written
    ]
    for name in run.research.sources.failures():
        source = run.research.sources.chosen.get(name)
        notes.append(labels["source_failed"].format(source=source.label() if source else name))
    # A text that a reviewer had shortened is not short for want of evidence.
    target = run.request.words
    if is_short_of(draft.words, target) and (not previous or is_short_of(previous.words, target)):
        notes.append(labels["too_short"].format(target=target, words=draft.words))
    return notes
