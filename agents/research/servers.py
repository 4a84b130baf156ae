"""The MCP tools that a request has chosen, as agents call them."""

from collections.abc import Iterable
from typing import Any

from jsonschema import Draft202012Validator

from agents.asking.decisions import Decision
from agents.concurrency import together
from agents.errors import FootnoteError, ServiceError
from agents.evidence.records import Hit
from agents.journal.steps import Step, fingerprint
from agents.kit.contracts import Source
from agents.mcp.source import ServerTool
from agents.research import prompts
from agents.research.inquiry import Inquiry
from agents.research.sources import Sources

SENT = "sent to "


class Servers:
    def __init__(self, run: Inquiry, sources: Sources) -> None:
        self._run, self._sources = run, sources

    @property
    def chosen(self) -> dict[str, ServerTool]:
        """By the names under which models call them."""
        return _by_function(self._sources.chosen.values())

    def usable(self) -> dict[str, ServerTool]:
        return _by_function(self._sources.working().values())

    def permit(self, tool: ServerTool, arguments: dict[str, Any], agent: str) -> Decision:
        """A tool that is not marked read-only needs a person's approval for every call."""
        gates, schema = self._run.gates, tool.spec.schema
        for error in Draft202012Validator(schema).iter_errors(arguments):
            raise FootnoteError(f"The arguments do not fit the tool: {error.message[:300]}.")
        if tool.spec.read_only:
            return gates.permit(tool.name, arguments, schema, agent)
        steps = [*self._run.ledger.steps, *self._run.journal.finished("tool")]
        is_repeat = any((s.name, s.input) == (SENT + tool.name, arguments) for s in steps)
        decision = gates.permit_once(tool.name, arguments, schema, agent, is_repeat=is_repeat)
        if decision.action == "superseded":
            raise FootnoteError("Nobody approved this call, so it was not made.")
        return decision

    async def call(
        self, tool: ServerTool, arguments: dict[str, Any], approval: str, agent: str
    ) -> list[Hit]:
        """`approval` is the key of the decision, which allows one sending of such a call."""
        run, sources = self._run, self._sources

        async def call(_: Step) -> list[dict[str, Any]]:
            if not tool.spec.read_only:
                await self._record_sending(tool, arguments, approval, agent)
            hits = await sources.ask(tool, lambda: tool.call(arguments), tool.spec.read_only)
            return [hit.model_dump(exclude_defaults=True) for hit in hits]

        step = Step("search", tool.name, agent, arguments)
        try:
            return [Hit(**hit) for hit in await run.journal.once(step, call, approval)]
        except ServiceError as error:
            is_open = error.retry and not tool.spec.read_only
            message = (
                f"{error} {prompts.RESULT_LOST.format(tool.label())}" if is_open else str(error)
            )
            run.journal.emit_once("warning", f"{tool.label()} failed: {message}", agent)
            raise FootnoteError(message) from None

    async def close(self) -> None:
        plugins = (entry.plugin for entry in self._run.registry.entries if entry.plugin)
        sessions = {plugin.session for plugin in plugins if issubclass(plugin, ServerTool)}
        await together(session.close() for session in sessions)

    async def _record_sending(
        self, tool: ServerTool, arguments: dict[str, Any], approval: str, agent: str
    ) -> None:
        """Stored before the call goes out, so that a run which dies during it knows of it."""
        run, key = self._run, fingerprint(SENT, approval)
        if any(step.key == key for step in run.journal.finished("tool")):
            raise ServiceError(prompts.RESULT_LOST.format(tool.label()))
        run.journal.record(
            Step("tool", SENT + tool.name, agent, arguments, {"passages": []}, key=key)
        )
        await run.ledger.flush()


def _by_function(sources: Iterable[Source]) -> dict[str, ServerTool]:
    return {tool.function["name"]: tool for tool in sources if isinstance(tool, ServerTool)}
