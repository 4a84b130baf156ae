"""What the engine can tell from a strategy's graph."""

from typing import Any

from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph

Graph = StateGraph[Any, Any, Any, Any]


def team_in(runnable: object) -> Graph | None:
    """The graph of a node that is a team. An agent's own loop is not one."""
    is_team = isinstance(runnable, CompiledStateGraph) and "model" not in runnable.builder.nodes
    return runnable.builder if is_team else None  # type: ignore[attr-defined]
