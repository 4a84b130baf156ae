"""The tools with which the two agents pass the work on."""

from typing import Annotated, Any

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, InjectedToolCallId
from langgraph.prebuilt import InjectedState
from langgraph.types import Command
from langgraph_swarm.handoff import METADATA_KEY_HANDOFF_DESTINATION
from pydantic import BaseModel, Field

from agents.api import current_run, make_tool

TO_WRITER, TO_RESEARCHER = "transfer_to_writer", "transfer_to_researcher"


class Handoff(BaseModel):
    state: Annotated[dict[str, Any], InjectedState]
    call_id: Annotated[str, InjectedToolCallId]


class HandoffWithRequest(Handoff):
    request: str = Field(max_length=300, description="The facts that are missing.")


def handoff(sender: str, receiver: str, description: str, arguments: type[Handoff]) -> BaseTool:
    """langgraph-swarm's own tool takes no argument, and passes on nothing but the messages.

    This one carries the writer's request and its written parts, and shows in the progress.
    """

    async def transfer(state: dict[str, Any], call_id: str, request: str = "") -> Command[str]:
        message = f"The {sender} hands over to the {receiver}. {request}".strip()
        current_run().emit("handoff", message, sender, to=receiver)
        messages = [*state["messages"], ToolMessage(message, tool_call_id=call_id)]
        update = {"messages": messages, "active_agent": receiver}
        # What is written so far must outlive the writer's turn.
        update |= {key: state[key] for key in ("title", "parts") if key in state}
        return Command(goto=receiver, graph=Command.PARENT, update=update)

    tool = make_tool(f"transfer_to_{receiver}", description, arguments, transfer, ends_turn=True)
    tool.metadata = {METADATA_KEY_HANDOFF_DESTINATION: receiver}
    return tool
