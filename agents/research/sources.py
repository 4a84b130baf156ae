"""Asking the sources of a run: queued fairly, paced, timed and retried."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import Any

from agents.concurrency import stop
from agents.errors import ConfigError, FootnoteError, ServiceError
from agents.evidence.records import Hit, Query
from agents.evidence.urls import passes
from agents.journal.steps import Step
from agents.kit.contracts import Source
from agents.kit.searching import PartialHits
from agents.mcp.source import ServerTool, takes_queries
from agents.research.inquiry import Inquiry
from agents.research.pacing import Pacer, Skipped
from agents.web.pace import Wait
from agents.web.retry import retrying

logger = logging.getLogger(__name__)

# The categories that are not on the web, and so have no domains or dates to filter by.
OWN = ("documents", "mcp")
ATTEMPTS, ATTEMPTS_AT_SERVER = 4, 2
# Seconds to wait for a source's answer once another has answered.
PATIENCE = 8
# Seconds to wait for a source's turn: while others are asked too, when the query depends on
# it, and when the run has nothing to cite without it.
TURN_BESIDE_OTHERS, TURN_ALONE, TURN_WITH_NOTHING = 4, 30, 300

Call = Callable[[], Awaitable[list[Hit]]]


class Sources:
    def __init__(self, run: Inquiry) -> None:
        self._run = run
        self._unusable: dict[str, str] = {}
        self._skipped: set[str] = set()
        self.remarks: dict[str, str] = {}

    @cached_property
    def chosen(self) -> dict[str, Source]:
        """The request's sources, less any that were switched off since it was filed."""
        sources = {}
        for name in self._run.request.sources:
            try:
                sources[name] = self._run.registry.get(Source, name)
            except ConfigError as error:
                self._unusable[name] = str(error)
                self._run.journal.emit_once("warning", str(error))
        return sources

    def working(self) -> dict[str, Source]:
        return {name: source for name, source in self.chosen.items() if name not in self._unusable}

    def usable(self) -> dict[str, Source]:
        return {name: source for name, source in self.working().items() if takes_queries(source)}

    def failures(self) -> dict[str, str]:
        """The sources that never answered in this run, each with its last error."""
        answered = {step.name for step in self._run.journal.finished("search")}
        errors = {step.name: step.error for step in self._run.journal.failed("search")}
        return {
            name: why for name, why in (errors | self._unusable).items() if name not in answered
        }

    async def search(
        self, source: Source, query: Query, agent: str, *, alone: bool = True
    ) -> list[Hit] | None:
        """Return the hits that pass the query's filters, or None if the source failed.

        Raises `Skipped` if its turn is too far off, which is sooner unless it is asked `alone`.
        """
        run = self._run

        async def search(step: Step) -> list[dict[str, Any]]:
            hits = await self.ask(source, lambda: source.search(query), alone=alone)
            if isinstance(hits, PartialHits):
                self.remarks[source.name] = run.config.redact(hits.remark)
                run.journal.emit_once("warning", hits.remark, agent, source=source.name)
            own = source.category in OWN
            kept = [hit for hit in hits if own or passes(query, hit.url, hit.details)]
            return [hit.model_dump(exclude_defaults=True) for hit in kept[: query.limit]]

        step = Step(
            "search", source.name, agent, query.model_dump(mode="json", exclude_defaults=True)
        )
        data = {"query": query.text, "source": source.name}
        try:
            hits = [Hit(**hit) for hit in await run.journal.once(step, search)]
        except Skipped:
            raise
        except FootnoteError as error:
            run.journal.emit_once("warning", f"{source.label()} failed: {error}", agent, **data)
            return None
        message = f"Searched {source.label()} for “{query.text}”: {len(hits)} found."
        run.journal.emit_once("search", message, agent, hits=len(hits), **data)
        return hits

    def report_skipped(self, source: Source, why: Skipped, agent: str) -> None:
        """One warning for each source. The trajectory has every query that it missed."""
        if source.name not in self._skipped:
            self._skipped.add(source.name)
            message = f"{source.label()} is skipped for some queries, to stay inside its limits."
            self._run.journal.emit_once("warning", f"{message} {why}", agent, source=source.name)

    async def ask(
        self, source: Source, call: Call, may_repeat: bool = True, *, alone: bool = True
    ) -> list[Hit]:
        """An MCP server that is down or slow is given up, so that no later call waits for it."""
        is_server = isinstance(source, ServerTool)
        attempts = (ATTEMPTS_AT_SERVER if is_server else ATTEMPTS) if may_repeat else 1
        if alone:
            patience = TURN_ALONE if self._run.evidence else TURN_WITH_NOTHING
        else:
            # Most evidence comes from the web, so its turn is worth a longer wait.
            patience = PATIENCE if source.category == "web" else TURN_BESIDE_OTHERS
        try:
            return await retrying(
                lambda: self._attempt(source, call, patience), attempts=attempts, patience=PATIENCE
            )
        except ServiceError as error:
            if is_server and error.retry:
                self._unusable[source.name] = self._run.config.redact(str(error))
            raise

    async def wait_for(
        self, searches: dict[asyncio.Task[None], Source], has_hits: Callable[[], bool], agent: str
    ) -> None:
        """Wait for one query's searches, but not for long once a source has answered it."""
        pending = set(searches)
        try:
            while pending:
                patience = PATIENCE if has_hits() else None
                done, pending = await asyncio.wait(
                    pending, timeout=patience, return_when="FIRST_COMPLETED"
                )
                if not [task.result() for task in done]:
                    break
        finally:
            await stop(pending)
        for source in {searches[task] for task in pending}:
            error = f"It had not answered {PATIENCE:g} s after the other sources."
            self._run.journal.record(Step("search", source.name, agent, error=error))
            self._run.journal.emit_once("warning", f"{source.label()} was too slow. {error}", agent)

    async def _attempt(self, source: Source, call: Call, patience: float) -> list[Hit]:
        run = self._run

        def announce(wait: Wait) -> None:
            if wait.seconds > PATIENCE:
                message = f"Waiting for {source.label()}, to stay inside its limits."
                run.journal.emit_once("warning", message, source=source.name)

        self._require_usable(source)
        try:
            async with Pacer(source, run.ledger.paces, run.ledger.owner, announce).turn(patience):
                return await self._call(source, call)
        except ServiceError as error:
            # The source is paused now, so the next attempt's turn will wait that out, or skip it.
            error.retry_after = None
            raise

    async def _call(self, source: Source, call: Call) -> list[Hit]:
        config = self._run.config
        self._require_usable(source)
        try:
            async with asyncio.timeout(config.source_timeout):
                return await call()
        except TimeoutError:
            limit = f"{config.source_timeout:g} s (FOOTNOTE_SOURCE_TIMEOUT)"
            raise ServiceError(f"It did not answer within {limit}.", retry=True) from None
        except FootnoteError as error:
            if isinstance(error, ServiceError) and error.fatal:
                self._unusable[source.name] = config.redact(str(error))
            raise
        except Exception as error:
            logger.exception("The source %s raised an error.", source.name)
            raise ServiceError(f"Its plugin raised {type(error).__name__}: {error}") from None

    def _require_usable(self, source: Source) -> None:
        if reason := self._unusable.get(source.name):
            raise ServiceError(reason)
