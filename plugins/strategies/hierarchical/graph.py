"""The top supervisor, who moves the work between the two teams."""

from typing import Any, Literal

from langgraph.graph import START, StateGraph
from langgraph.types import Command

from agents.api import (
    FINISH,
    Part,
    Route,
    State,
    coverage,
    current_run,
    has_one_author,
    make_plan,
    record_route,
    research_team,
    supervise,
)

from . import prompts
from .writing_team import writing_team


class TopState(State, total=False):
    plan: dict[str, Any]
    parts: list[Part]
    charts: list[int]
    # What the editor wants researched, and how often the research team has been sent.
    gap: str
    visits: int


def build_graph() -> StateGraph[Any, Any, Any, Any]:
    graph = StateGraph(TopState)
    graph.add_node(supervisor)
    graph.add_node(planner)
    graph.add_node("research_team", research_team().compile())
    graph.add_node("writing_team", writing_team().compile())
    graph.add_edge(START, "supervisor")
    for member in ("planner", "research_team", "writing_team"):
        graph.add_edge(member, "supervisor")
    return graph


async def supervisor(
    state: TopState,
) -> Command[Literal["planner", "research_team", "writing_team", "__end__"]]:
    run, visits, briefing = current_run(), state.get("visits", 0), ""
    # An author settles the outline from the notes, so a guess at one would only cost time.
    needs_plan = not (visits or state.get("plan")) and (run.agreed_plan or not has_one_author())
    is_outlined = run.agreed_plan or run.brief.headings
    if needs_plan and run.request.depth == "quick" and not is_outlined:
        return _plan_beside_research()
    if needs_plan:
        legal = ["planner"]
    elif not visits:
        legal = ["research_team"]
    elif not state.get("draft"):
        legal = ["writing_team"]
    elif state.get("gap"):
        legal = ["research_team", FINISH]
        briefing = (
            f"{coverage()}\n\nRequest: {state['question']}\nThe editor misses: {state['gap']}"
        )
    else:
        legal = [FINISH]
    moves = {move: prompts.LEADER_MOVES[move] for move in legal}
    route = await supervise("supervisor", prompts.LEADER, moves, briefing, several=False)
    if route.next == ["research_team"]:
        return Command(goto="research_team", update={"visits": visits + 1, "draft": ""})
    if route.next == [FINISH]:
        return Command(goto="__end__")
    return Command(goto="planner" if route.next == ["planner"] else "writing_team")


def _plan_beside_research() -> Command[Any]:
    """A quick report has one search, from which the plan and the notes are both made."""
    both = ["planner", "research_team"]
    record_route("supervisor", both, Route(both))
    return Command(goto=both, update={"visits": 1})


async def planner(state: TopState) -> TopState:
    return {"plan": (await make_plan(with_queries=not state.get("visits"))).model_dump()}
