"""The writer answers, or hands back. Only its `write_answer` tool can set the draft."""

from typing import Annotated, Any

from langchain.agents import AgentState
from langchain_core.messages import ToolMessage
from langchain_core.tools import InjectedToolCallId
from langgraph.prebuilt import InjectedState
from langgraph.types import Command
from pydantic import BaseModel

from agents.api import (
    Exchange,
    Part,
    Turn,
    build_agent,
    coverage,
    current_run,
    edit_report,
    make_tool,
    split_sentences,
    terms,
    write_sections,
)

from . import prompts
from .handoffs import TO_RESEARCHER, HandoffWithRequest, handoff

WRITE, MISSING = "write_answer", "Written, but this is missing: "
WRITE_NOW: tuple[str, dict[str, Any]] = (WRITE, {})


class WriterState(AgentState):
    title: str
    parts: list[Part]
    draft: str


class WritingArguments(BaseModel):
    state: Annotated[dict[str, Any], InjectedState]
    call_id: Annotated[str, InjectedToolCallId]


def writer() -> Any:
    tools = [
        make_tool(
            WRITE, "Write the cited answer now.", WritingArguments, write_answer, ends_turn=True
        ),
        handoff("writer", "researcher", "Ask for evidence that is missing.", HandoffWithRequest),
    ]
    return build_agent("writer", prompts.WRITER, tools, policy, state=WriterState, max_tokens=400)


async def write_answer(state: dict[str, Any], call_id: str) -> Command[str]:
    """Write and edit the report. After a hand-back, what was written is only patched."""
    if parts := state.get("parts"):
        title = state["title"]
    else:
        written = await write_sections()
        title, parts = written.title, written.parts
    calls = (call for message in state["messages"] for call in getattr(message, "tool_calls", ()))
    hand_backs = sum(call["name"] == TO_RESEARCHER for call in calls)
    edited = await edit_report(title, parts, agent="writer", may_ask=_may_hand_back(hand_backs))
    result = ToolMessage(MISSING + edited.gap if edited.gap else "Written.", tool_call_id=call_id)
    update = {"title": title, "parts": edited.parts, "draft": edited.manuscript}
    return Command(update=update | {"messages": [result]})


def policy(history: list[Exchange]) -> Turn:
    run = current_run()
    if history and history[-1].name == WRITE and not history[-1].failed:
        _, is_missing, gap = history[-1].result.partition(MISSING)
        return Turn(otherwise=(TO_RESEARCHER, {"request": gap}) if is_missing else None)
    # A follow-up on something that the evidence never mentions needs research, whoever is asked.
    if not history and (new := _unheard_of(run.request.question)):
        return Turn(otherwise=(TO_RESEARCHER, {"request": f"{new} {run.topic}"[:300]}))
    hand_backs = sum(exchange.name == TO_RESEARCHER for exchange in history)
    has_written = any(exchange.name == WRITE for exchange in history)
    if has_written or (history and (history[-1].failed or not _may_hand_back(hand_backs))):
        return Turn(otherwise=WRITE_NOW)
    return Turn([WRITE, TO_RESEARCHER], WRITE_NOW, context=coverage(), since=len(history))


def _may_hand_back(so_far: int) -> bool:
    run = current_run()
    is_allowed = so_far < run.options.hand_backs and run.request.depth != "quick"
    return is_allowed and not run.budget.is_low


def _unheard_of(question: str) -> str:
    subject = split_sentences(question)[0]
    words = [word for word in subject.strip("?.! ").split() if terms(word)]
    return " ".join(word for word in words if not current_run().evidence.search(word, 1))
