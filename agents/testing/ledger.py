"""A ledger that keeps everything in memory."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from agents.asking.brief import Brief
from agents.asking.decisions import Decision
from agents.asking.reissue import Reissue
from agents.evidence.records import Hit, Note, Origin, Passage
from agents.evidence.store import Evidence
from agents.journal.steps import Allowance, Event, Step
from agents.paper.draft import Draft
from agents.reading.submission import Submission
from agents.reading.tables import DataTable
from agents.web.pace import RequestLimit, Traffic, Wait


class MemoryPaces:
    def __init__(self) -> None:
        self._traffic: dict[str, Traffic] = defaultdict(Traffic)

    async def take_turn(
        self, service: str, interval: float, limits: Sequence[RequestLimit]
    ) -> Wait | None:
        """The interval is left out, so that a plugin's tests do not wait for it."""
        return self._traffic[service].take_turn(time.time(), 0, limits)

    async def pause(self, service: str, seconds: float, reason: str) -> None:
        self._traffic[service].pause(time.time(), seconds, reason)


@dataclass
class MemoryLedger:
    owner: str = "test"
    seconds: float = 0
    evidence: Evidence = field(default_factory=Evidence)
    brief: Brief | None = None
    reissue: Reissue | None = None
    research_notes: list[Note] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    notes: list[dict[str, Any]] = field(default_factory=list)
    decisions: dict[str, Decision] = field(default_factory=dict)
    document_languages: list[str] = field(default_factory=list)
    events: dict[str, Event] = field(default_factory=dict)
    revisions: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    data_tables: list[DataTable] = field(default_factory=list)
    submitted: Submission | None = None
    paces: MemoryPaces = field(default_factory=MemoryPaces)

    def add_event(self, event: Event) -> None:
        self.events.setdefault(event.key, event)

    def add_step(self, step: Step, usage: dict[str, Any]) -> None:
        self.steps.append(step)

    def add_evidence(self, origin: Origin, passages: list[Passage]) -> None:
        """`evidence` holds them already."""

    def save_brief(self, brief: Brief) -> None:
        self.brief = brief

    def add_note(self, note: Note) -> None:
        self.research_notes.append(note)

    def stream(self, part: int, heading: str, text: str) -> None:
        """Nobody is watching."""

    async def flush(self) -> None:
        """Nothing is ever queued."""

    async def save_revision(
        self, kind: str, key: str, content: dict[str, Any], edit: str = ""
    ) -> int:
        stored = self.revisions.setdefault(kind, {})
        stored.setdefault(key, content)
        return list(stored).index(key) + 1

    async def load_draft(self, number: int) -> Draft:
        return Draft.model_validate(list(self.revisions["draft"].values())[number - 1])

    async def hidden_from(self, decision: str) -> set[int] | None:
        return None

    async def allowance(self) -> Allowance:
        return Allowance()

    async def search_documents(self, text: str, limit: int) -> list[Hit]:
        return []

    async def read_document(self, url: str) -> list[Hit]:
        return []

    async def submission(self) -> Submission:
        if self.submitted is None:
            raise LookupError("This ledger is not an audit's.")
        return self.submitted

    async def tables(self) -> list[DataTable]:
        return self.data_tables
