"""Running a strategy through the real pipeline, with no database."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver

from agents.asking.decisions import Decision, validate
from agents.asking.request import Request
from agents.config import Config
from agents.kit.contracts import Plugin, Source, Strategy
from agents.kit.registry import Entry, Registry
from agents.paper.draft import Draft
from agents.pipeline.graph import advance
from agents.run import Run
from agents.testing.ledger import MemoryLedger
from agents.testing.model import ScriptedModel


class Trial:
    """One report. `request` takes the fields of a request, such as `words`, `gates`, `options`.

    `plugins` are the sources to search and any other plugins that the run may use.
    """

    def __init__(
        self,
        strategy: type[Strategy],
        question: str,
        *,
        model: ScriptedModel | None = None,
        plugins: Sequence[type[Plugin]] = (),
        settings: Mapping[str, str] | None = None,
        **request: Any,
    ) -> None:
        offline = {"FOOTNOTE_EMBEDDING_MODEL": "off"}  # A test must not download a model.
        config = Config.load({**offline, **(model.settings if model else {}), **(settings or {})})
        entries = [Entry(plugin.name, "test", "0", plugin) for plugin in (strategy, *plugins)]
        sources = [plugin.name for plugin in plugins if issubclass(plugin, Source)]
        self._registry = Registry(config, entries=entries)
        self._request = Request(
            question=question, strategy=strategy.name, sources=sources, **request
        )
        self._checkpoints = InMemorySaver()
        self.ledger = MemoryLedger()
        # The open gates, each with its `gate`, `subject` and `payload`.
        self.waiting: list[dict[str, Any]] = []

    def run(self) -> "Trial":
        """Go on until the run ends or waits at a gate. A failed run raises its error."""

        async def go() -> list[dict[str, Any]]:
            run = Run(self._request, self._registry, self.ledger)
            return list((await advance(run, self._checkpoints, "trial")).gates.values())

        self.waiting = asyncio.run(go())
        return self

    def decide(self, action: Any, comment: str = "", value: Any = None) -> "Trial":
        """Decide the first open gate, and go on."""
        gate = self.waiting[0]
        self.ledger.decisions[gate["key"]] = Decision(
            action=action,
            comment=comment,
            value=validate(gate["gate"], gate["payload"], action, comment, value),
            by="a reviewer",
            question=gate["payload"].get("question", ""),
            **{name: gate[name] for name in ("gate", "subject", "key")},
        )
        return self.run()

    @property
    def draft(self) -> Draft:
        """The latest checked draft."""
        return Draft.model_validate(list(self.ledger.revisions["draft"].values())[-1])

    def progress(self, type: str = "") -> list[str]:
        """The messages so far, or those of one type."""
        return [e.message for e in self.ledger.events.values() if type in ("", e.type)]
