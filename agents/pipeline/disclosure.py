"""Keeping a reviewer's change from drawing out what only the owner may read."""

from typing import Any

from agents.asking.changes import Changes
from agents.checks.verifier import Verifier
from agents.evidence.store import Evidence
from agents.journal.steps import fingerprint
from agents.paper.draft import Draft
from agents.paper.exposure import exposed, without_hidden
from agents.run import Run

EARLIER = "The report that this follows up"


async def verifier_for(run: Run, change: dict[str, Any]) -> Verifier:
    """An edit is checked against what its author may read, so no verdict confirms a guess."""
    hidden = await run.ledger.hidden_from(change["key"]) if change.get("action") == "edit" else None
    if hidden is None:
        return run.verifier
    readable = (p for number, p in run.evidence.passages.items() if number not in hidden)
    return run.verifier_of(Evidence(run.evidence.origins.values(), readable))


async def may_show(run: Run, draft: Draft, previous: Draft, change: dict[str, Any]) -> bool:
    """Ask the owner first, if the draft tells whoever asked for it something private.

    Until then the draft is in this gate alone. No revision holds it, so no page can show it.
    """
    hidden = await run.ledger.hidden_from(change["key"]) if change["action"] == "revise" else None
    if hidden is None:
        return True
    texts = {number: passage.text for number, passage in run.evidence.passages.items()}
    # A follow-up's earlier turns are as private as a file. No passage has their numbers.
    turns = {-n: f"{t.question}\n\n{t.answer}" for n, t in enumerate(run.request.history, 1)}
    hidden &= texts.keys()
    changes = Changes(**change["value"])
    known = [without_hidden(previous, hidden).model_dump(), change, run.request.question]
    if not (numbers := exposed(draft, hidden | turns.keys(), texts | turns, known)):
        return True
    before = {sentence.text for sentence in previous.sentences}
    payload = {
        "asked_by": change["by"],
        "comment": change["comment"],
        "notes": changes.sections | {f"“{c.sentence}”": c.text for c in changes.comments},
        "sentences": [sentence.text for sentence in draft.sentences if sentence.text not in before],
        "passages": [
            {"file": EARLIER, "page": None, "text": turns[n]} if n in turns else _shown(run, n)
            for n in numbers
        ],
    }
    key = fingerprint("disclosure", change["key"], numbers)
    return run.gates.ask("disclosure", payload, key=key).action == "approve"


def _shown(run: Run, number: int) -> dict[str, Any]:
    passage = run.evidence.passages[number]
    file = run.evidence.origins[passage.origin].location
    return {"file": file, "page": passage.page, "text": passage.text}
