"""The run that a graph is working for."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from datetime import date
from functools import cached_property
from typing import Any
from weakref import ref

from agents.asking.brief import Brief, Item
from agents.asking.changes import banned_by
from agents.asking.commission import Commission
from agents.asking.depth import EFFORTS
from agents.asking.plan import Plan
from agents.asking.request import Request
from agents.asking.wishes import topic_of
from agents.checks.verifier import Verifier
from agents.concurrency import stop
from agents.errors import ConfigError
from agents.evidence.store import Evidence
from agents.journal.budget import Budget
from agents.journal.gates import Gates
from agents.journal.journal import Journal
from agents.journal.ledger import Ledger
from agents.kit.contracts import Checker, Strategy
from agents.kit.registry import Registry
from agents.llm.model import Model
from agents.research.notebook import Notebook
from agents.research.queries import opening_queries
from agents.research.research import Research
from agents.text.labels import ENGLISH
from agents.writing.material import Material

# Weak, since a pooled connection or a timer keeps the context that it was made in.
_current: ContextVar[ref["Run"]] = ContextVar("run")


def current_run() -> "Run":
    """The run of the node, tool or source that calls this."""
    if (run := _current.get()()) is None:
        raise LookupError("The run that started this has ended.")
    return run


class Run:
    """Models, sources, evidence, gates, budget and progress for one report.

    `question` includes any clarification, `topic` is its gist for searching, and `agreed_plan`
    is the plan that a person approved, if there was a plan gate.
    """

    def __init__(self, request: Request, registry: Registry, ledger: Ledger) -> None:
        self.request, self.registry, self.ledger = request, registry, ledger
        self.config = registry.config
        self.evidence = ledger.evidence
        self.banned = sorted({*request.banned, *banned_by(ledger.decisions.values())})
        self.evidence.ban(self.banned)
        self.budget = Budget(request, self.config, ledger)
        self.journal = Journal(self.config, ledger, self.budget)
        self.gates = Gates(request.gates, ledger, self.journal)
        self.research = Research(self)
        self.notebook = Notebook(ledger, self.journal)
        self.effort = EFFORTS[request.depth]
        self.question, self.topic = request.question, topic_of(request.question)
        self.agreed_plan: Plan | None = None
        self.labels = ENGLISH
        self._checks: list[asyncio.Task[None]] = []

    @asynccontextmanager
    async def activated(self) -> AsyncIterator[None]:
        """Make this the current run, and afterwards end whatever it left in the background."""
        token = _current.set(ref(self))
        try:
            await self.budget.refresh()
            yield
        finally:
            await self.research.pages.stop()
            await stop(self._checks)
            await self.research.servers.close()
            _current.reset(token)

    @cached_property
    def strategy(self) -> Strategy:
        """Looked up when first used: a finished draft is signed and published without it."""
        return self.registry.get(Strategy, self.request.strategy)

    @cached_property
    def options(self) -> Any:
        options, given = self.strategy.all_options(), self.request.options
        # A waiting run may hold an option that a newer release of its plugin has dropped.
        return options.model_validate({n: v for n, v in given.items() if n in options.model_fields})

    @property
    def brief(self) -> Brief:
        """What was asked. A run that began before briefs existed has its question as one item."""
        if self.ledger.brief:
            return self.ledger.brief
        asked = self.request.model_dump(include={"words", "bullets", "language", "file_name"})
        return Brief(**asked, items=[Item(text=self.topic)])

    @property
    def today(self) -> date:
        """The day of filing, so that a resumed run's prompts are the same as before."""
        return self.request.today

    @property
    def commission(self) -> Commission:
        return Commission(self.question, self.request, self.brief, self.today, self.labels)

    def material(self, prompts: int = 4) -> Material:
        """What writing starts from. The rest of the budget must last for so many `prompts`."""
        tokens = self.budget.tokens_left // prompts
        return Material(self.model, self.commission, self.evidence, self.notebook.notes, tokens)

    @cached_property
    def model(self) -> Model:
        return Model(self.config, "main", self.journal)

    @cached_property
    def fast_model(self) -> Model:
        return Model(self.config, "fast", self.journal)

    @cached_property
    def judge_model(self) -> Model:
        return Model(self.config, "judge", self.journal)

    @property
    def uses_model(self) -> bool:
        return (self.request.is_audit or self.strategy.needs_model) and self.config.has_model

    @cached_property
    def verifier(self) -> Verifier:
        return self.verifier_of(self.evidence)

    def verifier_of(self, evidence: Evidence, *, keep_words: bool = False) -> Verifier:
        has_model = self.config.has_model
        try:
            uses_model = self.uses_model
        except ConfigError:  # A reviewer's edit is checked even if the strategy has gone.
            uses_model = False
        return Verifier(
            evidence,
            self.request.language,
            judge=self.judge_model if has_model else None,
            writer=self.model if uses_model else None,
            checkers=[self.registry.get(Checker, name) for name in self.config.checkers],
            judge_all=self.config.judge_all and uses_model,
            request=f"{self.question}\n(Asked on {self.today.isoformat()}.)",
            labels=self.labels,
            keep_words=keep_words,
            # Evidence that was narrowed for a reviewer must not grow again.
            search=self.research.search_documents if evidence is self.evidence else None,
        )

    @property
    def opening_queries(self) -> list[str]:
        """What to search for first: the brief's queries, or else the topic itself."""
        return self.brief.queries[:5] or opening_queries(self.topic)

    def check_ahead(self, body: str) -> None:
        """Begin checking a finished section now. The final check reuses the work."""
        self._checks.append(asyncio.create_task(self.verifier.check_section(body)))

    def emit(self, type: str, message: str, agent: str = "", /, **data: Any) -> None:
        """Add a line to the report's progress."""
        self.journal.emit(type, message, agent, **data)

    def note(self, label: str, /, **values: str) -> None:
        """Tell the reader, at the end of the report, about one of its limits.

        `label` is the key of a fixed label, such as `step_limit`, or a sentence of one's own.
        """
        self.journal.note(label, **values)

    def must_stop_research(self) -> bool:
        """Whether only enough budget is left to write. The report then says so."""
        if self.uses_model and self.budget.is_low:
            self.note("budget_reached")
            return True
        return False
