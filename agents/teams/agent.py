"""Tool-calling agents whose rules are kept by code, whatever the model answers."""

import uuid
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_function
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from agents.errors import BadReply
from agents.journal.steps import Step
from agents.llm.actions import Exchange
from agents.run import current_run
from agents.teams.prompts import MOST_CALLS_A_TURN, REPEATED_CALL

# The tag of a tool that hands over or delivers, after which nothing else of that turn counts.
ENDS_TURN = "ends_turn"


@dataclass(frozen=True)
class Turn:
    """What an agent may do next.

    The model chooses among `tools`. If it calls none, code makes the call `otherwise`, a pair
    of name and arguments, and without one the agent ends. So `Turn()` ends the agent, and a
    turn with only `otherwise` makes that call without asking the model.

    `context` is added to the task, and `remark` to the last result. The model sees the calls so
    far from number `since` on, and may end the agent by calling nothing unless it `must_call`.
    """

    tools: Sequence[str] = ()
    otherwise: tuple[str, dict[str, Any]] | None = None
    context: str = ""
    since: int = 0
    remark: str = ""
    must_call: bool = False


Policy = Callable[[list[Exchange]], Turn]


def build_agent(
    name: str,
    instructions: str,
    tools: Sequence[BaseTool],
    policy: Policy,
    *,
    state: type[AgentState] | None = None,
    fast: bool = True,
    max_tokens: int = 4000,
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """An agent that works on the human messages of its state, as `policy` allows at each turn."""
    mind = _Mind(
        name=name,
        instructions=instructions,
        functions={tool.name: convert_to_openai_function(tool) for tool in tools},
        turn_enders={tool.name for tool in tools if ENDS_TURN in (tool.tags or ())},
        policy=policy,
        fast=fast,
        max_tokens=max_tokens,
    )
    return create_agent(mind, tools, name=name, state_schema=state, middleware=[_Observer(name)])


def exchanges(messages: Sequence[BaseMessage]) -> list[Exchange]:
    results = {m.tool_call_id: m for m in messages if isinstance(m, ToolMessage)}
    turns = (message for message in messages if isinstance(message, AIMessage))
    return [
        Exchange(
            call["name"],
            call["args"],
            str(result.text),
            failed=result.status == "error",
            turn=turn,
            thought="" if place else str(message.text),
            echo=message.additional_kwargs.get("echoes", {}).get(call["id"]),
        )
        for turn, message in enumerate(turns)
        for place, call in enumerate(message.tool_calls)
        if (result := results.get(call["id"] or ""))
    ]


class _Mind(BaseChatModel):
    """Stands between a graph that is built once and the model of whichever run uses it."""

    instructions: str
    functions: dict[str, dict[str, Any]]
    turn_enders: set[str]
    policy: Policy
    fast: bool
    max_tokens: int

    @property
    def _llm_type(self) -> str:
        return "footnote"

    def bind_tools(self, tools: Any, **options: Any) -> "_Mind":
        return self

    def _generate(self, *args: Any, **options: Any) -> ChatResult:
        raise NotImplementedError("Agents run asynchronously: use ainvoke.")

    async def _agenerate(
        self, messages: list[BaseMessage], *args: Any, **options: Any
    ) -> ChatResult:
        history = exchanges(messages)
        turn = self.policy(history)
        text, calls = await self._ask(messages, history, turn) if turn.tools else ("", [])
        first_echo = next((call["echo"] for call in calls if "echo" in call), None)
        calls = self._allowed(calls, turn)
        if calls and first_echo:
            # A server signs the first call of a turn, and that one may have been dropped.
            calls[0] = calls[0] | {"echo": first_echo}
        if not calls and turn.otherwise:
            calls = [{"name": turn.otherwise[0], "args": turn.otherwise[1]}]
            if turn.tools:
                told = f"{self.name} chose no action, so Footnote chose {calls[0]['name']}."
                current_run().emit("fallback", told, self.name or "")
            text = ""
        if text and calls:
            current_run().emit("thought", text[:500], self.name or "")
        calls = [call | {"id": uuid.uuid4().hex} for call in calls]
        echoes = {call["id"]: call.pop("echo") for call in calls if "echo" in call}
        message = AIMessage(text, tool_calls=calls, additional_kwargs={"echoes": echoes})
        return ChatResult(generations=[ChatGeneration(message=message)])

    async def _ask(
        self, messages: list[BaseMessage], history: list[Exchange], turn: Turn
    ) -> tuple[str, list[dict[str, Any]]]:
        run = current_run()
        asked = [str(message.text) for message in messages if isinstance(message, HumanMessage)]
        model = run.fast_model if self.fast else run.model
        known, shown = self._known(), history[turn.since :]
        if shown and turn.remark:
            shown[-1] = replace(shown[-1], result=f"{shown[-1].result}\n\n{turn.remark}")
        try:
            return await model.act(
                self.instructions,
                "\n\n".join(filter(None, [*asked, turn.context])),
                shown,
                [known[name] for name in turn.tools],
                must_call=turn.must_call or turn.otherwise is not None,
                agent=self.name or "",
                max_tokens=self.max_tokens,
            )
        except BadReply as error:
            run.emit("fallback", str(error), self.name or "")
            return "", []

    def _known(self) -> dict[str, dict[str, Any]]:
        """MCP tools differ from run to run, so they are no part of the graph."""
        tools = current_run().research.servers.chosen
        return self.functions | {name: tool.function for name, tool in tools.items()}

    def _allowed(self, calls: list[dict[str, Any]], turn: Turn) -> list[dict[str, Any]]:
        # A tool that does not exist goes through, to come back as an observation.
        known = self._known()
        calls = [call for call in calls if call["name"] in turn.tools or call["name"] not in known]
        made = [(call["name"], call["args"]) for call in calls]
        calls = [call for index, call in enumerate(calls) if made[index] not in made[:index]]
        # A handoff beside another call would lose that call's result.
        working = [call for call in calls if call["name"] not in self.turn_enders]
        return working[:MOST_CALLS_A_TURN] or calls[:1]


class _Observer(AgentMiddleware):
    """Refuses a repeated call, makes those to MCP tools, and keeps wrong ones in the trajectory."""

    def __init__(self, agent: str) -> None:
        self.agent = agent

    async def awrap_tool_call(
        self,
        request: ToolCallRequest,
        handler: Callable[[ToolCallRequest], Awaitable[ToolMessage | Command[Any]]],
    ) -> ToolMessage | Command[Any]:
        name, arguments = request.tool_call["name"], request.tool_call["args"]
        earlier = exchanges(request.state["messages"])
        ends_turn = request.tool and ENDS_TURN in (request.tool.tags or ())
        if not ends_turn and any((e.name, e.args) == (name, arguments) for e in earlier):
            result: Any = ToolMessage(
                REPEATED_CALL, tool_call_id=request.tool_call["id"], status="error"
            )
        elif name in current_run().research.servers.chosen:
            findings = await current_run().research.use_server(name, arguments, self.agent)
            result = ToolMessage(findings.text, tool_call_id=request.tool_call["id"])
        else:
            result = await handler(request)
        if isinstance(result, ToolMessage) and result.status == "error":
            run, error = current_run(), str(result.text)
            run.journal.record(Step("tool", name[:200], self.agent, arguments, error=error))
            run.emit("warning", f"The call to {name[:60]} was refused: {error[:200]}", self.agent)
        return result
