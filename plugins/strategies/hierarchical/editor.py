"""The editor gives patches and the opening. Its tool applies them and saves the document."""

from functools import cache
from typing import Annotated, Any

from langchain.agents import AgentState
from langchain_core.messages import HumanMessage, ToolMessage
from langchain_core.tools import InjectedToolCallId
from langgraph.prebuilt import InjectedState
from langgraph.types import Command

from agents.api import (
    Exchange,
    Part,
    Review,
    Turn,
    apply_review,
    build_agent,
    can_edit,
    current_run,
    make_tool,
    review_task,
    save_manuscript,
)

from .prompts import EDITOR, WRITE

AS_WRITTEN: tuple[str, dict[str, Any]] = (WRITE, {"summary": []})


class EditorState(AgentState):
    title: str
    parts: list[Part]
    may_ask: bool
    draft: str
    gap: str


class DocumentArguments(Review):
    state: Annotated[dict[str, Any], InjectedState]
    call_id: Annotated[str, InjectedToolCallId]


async def edit(title: str, parts: list[Part], may_ask: bool) -> dict[str, Any]:
    """The editor's last state, with the `draft`, its patched `parts` and any `gap`."""
    task = HumanMessage(review_task(parts, may_ask=may_ask))
    start = {"messages": [task], "title": title, "parts": parts, "may_ask": may_ask}
    result = await _editor().ainvoke(start)
    # An editor that an earlier release began has its manuscript in its tool's message.
    saved = next(m.text for m in reversed(result["messages"]) if m.type == "tool")
    return {"draft": str(saved), **result}


async def write_document(state: dict[str, Any], call_id: str, **review: Any) -> Command[str]:
    # The tool takes no path: the file's name is the request's, and the store is the database.
    may_ask = state.get("may_ask", False)
    edited = apply_review(state["title"], state["parts"], Review(**review), may_ask=may_ask)
    await save_manuscript(edited.manuscript)
    run = current_run()
    run.emit("tool", f"Saved {run.request.file_name or 'the document'} for the check.", "editor")
    update = {"draft": edited.manuscript, "parts": edited.parts, "gap": edited.gap}
    return Command(update=update | {"messages": [ToolMessage("Saved.", tool_call_id=call_id)]})


def policy(history: list[Exchange]) -> Turn:
    if history and not history[-1].failed:
        return Turn()
    return Turn([WRITE] if len(history) < 2 and can_edit() else [], AS_WRITTEN)


@cache
def _editor() -> Any:
    description = "Save the report, with these edits and opening with this summary."
    tool = make_tool(WRITE, description, DocumentArguments, write_document, ends_turn=True)
    return build_agent("editor", EDITOR, [tool], policy, state=EditorState, fast=False)
