"""What research needs of the run that it works for."""

from typing import Protocol

from agents.asking.request import Request
from agents.config import Config
from agents.evidence.store import Evidence
from agents.journal.budget import Budget
from agents.journal.gates import Gates
from agents.journal.journal import Journal
from agents.journal.ledger import Ledger
from agents.kit.registry import Registry
from agents.llm.model import Model


class Inquiry(Protocol):
    """Read at each use, since a clarification changes the question after research is set up."""

    request: Request
    question: str
    topic: str
    banned: list[str]

    config: Config
    registry: Registry
    evidence: Evidence
    ledger: Ledger
    journal: Journal
    budget: Budget
    gates: Gates

    @property
    def opening_queries(self) -> list[str]: ...

    @property
    def uses_model(self) -> bool: ...

    @property
    def fast_model(self) -> Model: ...

    def must_stop_research(self) -> bool: ...
