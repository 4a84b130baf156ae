from typing import Any

from langgraph.graph import StateGraph
from langgraph_swarm import SwarmState, create_swarm
from pydantic import Field

from agents.api import Options, Part, Strategy

from .researcher import researcher
from .writer import writer


class SwarmOptions(Options):
    hand_backs: int = Field(
        default=1, ge=0, le=5, description="How often the writer may ask for more research."
    )


class State(SwarmState):
    title: str
    parts: list[Part]
    draft: str


class Swarm(Strategy):
    """A researcher and a writer who hand the work back and forth. Best for focused questions."""

    name = "swarm"
    api_version = 1
    options = SwarmOptions
    remembers = ("active_agent",)

    def build(self) -> StateGraph[Any, Any, Any, Any]:
        agents = [researcher(), writer()]
        return create_swarm(agents, default_active_agent="researcher", state_schema=State)
