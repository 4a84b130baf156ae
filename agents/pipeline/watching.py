"""Giving every node of a strategy's graph its progress events and its steps gate."""

import copy
import dataclasses
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langgraph.errors import ParentCommand

from agents.journal.journal import place
from agents.journal.steps import fingerprint
from agents.kit.graphs import Graph, team_in
from agents.run import current_run
from agents.text.storable import storable

SHOWN_CHARS = 2000


def watched(graph: Graph, team: str = "") -> Graph:
    """A copy of the graph, its teams included, whose nodes report and can be stepped through."""
    graph = copy.copy(graph)
    graph.nodes = {
        name: dataclasses.replace(spec, runnable=_watch(spec.runnable, name, team))
        for name, spec in graph.nodes.items()
    }
    return graph


@contextmanager
def working(node: str, team: str) -> Iterator[None]:
    run, data = current_run(), {"node": node, "team": team}
    run.emit("node", f"{node} started.", node, state="started", **data)
    try:
        yield
    except ParentCommand:
        run.emit("node", f"{node} finished.", node, state="finished", **data)
        raise
    run.emit("node", f"{node} finished.", node, state="finished", **data)


def _watch(runnable: Any, name: str, team: str) -> Runnable[Any, Any]:
    if inner := team_in(runnable):
        runnable = watched(inner, name).compile()

    async def node(state: Any, config: RunnableConfig) -> Any:
        gates = current_run().gates
        if "steps" in gates:
            shown = json.loads(json.dumps(state, default=_describe))
            payload = {
                "node": name,
                "team": team,
                "state": storable(shown, lambda text: text[:SHOWN_CHARS]),
            }
            gates.ask("steps", payload, key=fingerprint("steps", place()))
        with working(name, team):
            return await runnable.ainvoke(state, config)

    return RunnableLambda(node, name=name)


def _describe(value: Any) -> Any:
    if isinstance(value, BaseMessage):
        return value.model_dump(include={"type", "content", "tool_calls"})
    return value.model_dump(mode="json") if hasattr(value, "model_dump") else str(value)
