"""Keeping a reviewer's change from drawing out what only the owner may read."""

from typing import Any

from agents.checks.verifier import Verifier
from agents.evidence.store import Evidence
from agents.paper.draft import Draft
from agents.paper.exposure import exposed, without_hidden
from agents.run.records import fingerprint
from agents.run.run import Run


async def verifier_for(run: Run, change: dict[str, Any]) -> Verifier:
    """An edit is checked against what its author may read, so no verdict confirms a guess."""
    is_edit = change.get("action") == "edit"
    if not (is_edit and (hidden := await run.ledger.hidden_from(change["key"]))):
        return run.verifier
    readable = (p for number, p in run.evidence.passages.items() if number not in hidden)
    return run.verifier_of(Evidence(run.evidence.origins.values(), readable))


async def may_show(run: Run, draft: Draft, previous: Draft, change: dict[str, Any]) -> bool:
    """Ask the owner first, if the draft tells whoever asked for it something private.

    Until then the draft is in this gate alone. No revision holds it, so no page can show it.
    """
    if change["action"] != "revise" or not (hidden := await run.ledger.hidden_from(change["key"])):
        return True
    known = [without_hidden(previous, hidden).model_dump(), change, run.request.question]
    if not (passages := exposed(draft, hidden, run.evidence.passages, known)):
        return True
    before = {sentence.text for sentence in previous.sentences}
    payload = {
        "asked_by": change["by"],
        "comment": change["comment"],
        "notes": change["value"]["sections"],
        "sentences": [sentence.text for sentence in draft.sentences if sentence.text not in before],
        "passages": [
            {"file": run.evidence.origins[p.origin].location, "page": p.page, "text": p.text}
            for p in passages
        ],
    }
    key = fingerprint("disclosure", change["key"], [passage.number for passage in passages])
    return run.gates.ask("disclosure", payload, key=key).action == "approve"
