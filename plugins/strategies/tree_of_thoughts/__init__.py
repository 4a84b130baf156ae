from typing import Any

from langgraph.graph import START, StateGraph

from agents.api import Plan, State, Strategy, make_plan, research_team, scout, write_report

from .approaches import choose, propose


class TreeState(State, total=False):
    plan: dict[str, Any]


class TreeOfThoughts(Strategy):
    """Proposes three approaches and lets a judge pick one. Best when the angle is still open."""

    name = "tree_of_thoughts"
    api_version = 1

    def build(self) -> StateGraph[Any, Any, Any, Any]:
        steps: list[Any] = [research, ("research_team", research_team().compile()), draft]
        return StateGraph(TreeState).add_sequence(steps).add_edge(START, "research")

    async def plan(self, previous: Plan | None, comment: str) -> Plan | None:
        approaches = await propose(comment, [] if previous else await scout())
        return await choose(approaches) if approaches else None


async def research(state: TreeState) -> TreeState:
    return {"plan": (await make_plan(agent="research")).model_dump()}


async def draft(state: TreeState) -> TreeState:
    return {"draft": await write_report(Plan(**state["plan"]), agent="draft")}
