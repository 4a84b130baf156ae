from dataclasses import replace
from typing import Any

from langchain.agents import AgentState
from langgraph.graph import START, StateGraph
from pydantic import Field

from agents.api import (
    Exchange,
    Options,
    Rounds,
    Strategy,
    Turn,
    build_agent,
    current_run,
    research_tools,
    write_report,
)

from . import prompts

NOTES = "take_notes"


class ReactOptions(Options):
    steps: int = Field(default=12, ge=1, le=30, description="The most tool calls before it writes.")


class ReactState(AgentState):
    draft: str


class React(Strategy):
    """One agent that thinks, calls a tool and looks at the result. Best for following a lead."""

    name = "react"
    title = "ReAct"
    api_version = 1
    options = ReactOptions

    def build(self) -> StateGraph[Any, Any, Any, Any]:
        agent = build_agent("agent", prompts.AGENT, research_tools("agent"), policy)
        steps: list[Any] = [("agent", agent), answer]
        return StateGraph(ReactState).add_sequence(steps).add_edge(START, "agent")


def policy(history: list[Exchange]) -> Turn:
    run = current_run()
    has_searched = any(exchange.name == "search" and not exchange.failed for exchange in history)
    search = None if has_searched else ("search", {"queries": run.opening_queries})
    rounds = Rounds(history, most=run.effort.rounds)
    steps = sum(exchange.name != NOTES for exchange in history)
    if steps >= run.options.steps:
        run.note("step_limit")
        if has_searched and history[-1].name != NOTES and not rounds.are_over:
            return replace(rounds.turn(), tools=[NOTES], must_call=True)
    elif not rounds.are_over:
        return replace(rounds.turn(), otherwise=search)
    return Turn(otherwise=search if steps <= run.options.steps else None)


async def answer(state: ReactState) -> dict[str, str]:
    return {"draft": await write_report(agent="agent")}
