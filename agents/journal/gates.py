"""Pausing a run for a person."""

from collections.abc import Sequence
from typing import Any

from langgraph.types import interrupt

from agents.asking.decisions import AnyGate, Decision, Gate
from agents.journal.journal import Journal, place
from agents.journal.ledger import Ledger
from agents.journal.steps import fingerprint


class Gates:
    """Each gate is an interrupt with a key, and its decision is looked up by that key.

    No resume value is ever sent, so a resume that is repeated after a crash cannot answer
    the next gate, and a node may pass several gates in any order. A rejection that ends the
    report never comes back here: the run is not resumed.
    """

    def __init__(self, chosen: Sequence[Gate], ledger: Ledger, journal: Journal) -> None:
        self._chosen, self._ledger, self._journal = chosen, ledger, journal

    def __contains__(self, gate: Gate) -> bool:
        return gate in self._chosen

    def ask(
        self, gate: AnyGate, payload: dict[str, Any], subject: str = "", key: str = ""
    ) -> Decision:
        """Return the decision, pausing the run until there is one. The node then runs again."""
        payload = self._journal.clean(payload)
        key = key or fingerprint(place(), gate, subject, payload)
        decisions = self._ledger.decisions
        decision = decisions.get(key)
        if not payload.get("once") and (decision is None or decision.action == "superseded"):
            standing = (d for d in decisions.values() if (d.gate, d.subject) == (gate, subject))
            decision = next((d for d in standing if d.lasts), decision)
        if decision is None:
            interrupt({"gate": gate, "key": key, "subject": subject, "payload": payload})
            raise RuntimeError("A gate was resumed with a value, and gates take none.")
        return decision

    def clarify(
        self, question: str, choices: Sequence[str] = (), note: str = "", key: str = ""
    ) -> str | None:
        """Ask the requester. The answer is None if the request has no clarify gate.

        With a `key`, the answer is found again even if the question is then worded differently.
        """
        if "clarify" not in self:
            return None
        payload = {"question": question, "choices": list(choices), "note": note}
        return str(self.ask("clarify", payload, key=key).value)

    def answers(self) -> list[Decision]:
        """What the requester has answered so far, in order."""
        decisions = self._ledger.decisions.values()
        return [d for d in decisions if (d.gate, d.action) == ("clarify", "respond")]

    def permit(
        self, tool: str, arguments: dict[str, Any], schema: dict[str, Any], agent: str
    ) -> Decision:
        """Let a person see a tool call before it is made."""
        if "tools" not in self:
            return Decision(action="approve")
        payload = {"tool": tool, "arguments": arguments, "schema": schema, "agent": agent}
        return self.ask("tools", payload, subject=tool)

    def permit_once(
        self,
        tool: str,
        arguments: dict[str, Any],
        schema: dict[str, Any],
        agent: str,
        *,
        is_repeat: bool,
    ) -> Decision:
        """The same for a call that may change something: it asks even without a tools gate.

        `is_repeat` tells the person that the run has sent the same call before.
        """
        payload = {"tool": tool, "arguments": arguments, "schema": schema, "agent": agent}
        key = fingerprint(place(), "once", tool, arguments)
        return self.ask("tools", payload | {"once": True, "repeat": is_repeat}, tool, key)
