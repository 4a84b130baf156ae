"""The writing team: an author, or an outliner and section writers; a chart maker; an editor."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Send

from agents.api import (
    FINISH,
    Part,
    Plan,
    count_words,
    current_run,
    has_one_author,
    illustrate,
    load_tables,
    next_wave,
    plain_plan,
    plan_from_evidence,
    share_out,
    supervise,
    write_part,
    write_whole,
)

from . import prompts
from .chart_maker import can_chart, make_charts
from .editor import edit

SUPERVISOR = "writing_supervisor"
THIN = 0.4


def by_index(parts: list[Part], changed: list[Part]) -> list[Part]:
    return list({part["index"]: part for part in [*parts, *changed]}.values())


class WritingState(TypedDict, total=False):
    plan: dict[str, Any]
    parts: Annotated[list[Part], by_index]
    needs_outline: bool
    sent_back: bool
    may_chart: bool
    charts: list[int]
    draft: str
    gap: str
    visits: int


class Assignment(TypedDict):
    part: Part
    advice: str
    written: NotRequired[list[Part]]


def writing_team() -> StateGraph[Any, Any, Any, Any]:
    graph = StateGraph(WritingState)
    graph.add_node(SUPERVISOR, direct)
    graph.add_node(author)
    graph.add_node(outliner)
    graph.add_node("section_writer", section_writer, input_schema=Assignment)
    graph.add_node(chart_maker)
    graph.add_node(editor)
    graph.add_edge(START, SUPERVISOR)
    for worker in ("author", "outliner", "section_writer", "chart_maker", "editor"):
        graph.add_edge(worker, SUPERVISOR)
    return graph


async def direct(
    state: WritingState,
) -> Command[Literal["author", "outliner", "section_writer", "chart_maker", "editor", "__end__"]]:
    parts = state.get("parts", [])
    unwritten = next_wave(parts)
    thin = [part for part in parts if count_words(part.get("text", "")) < THIN * part["words"]]
    if state.get("draft"):
        legal = [FINISH]
    elif not parts:
        legal = ["author" if has_one_author() and not state.get("needs_outline") else "outliner"]
    elif unwritten:
        legal = ["section_writer"]
    elif state.get("gap"):
        legal = ["editor"]
    else:
        legal = ["editor", *(["section_writer"] if thin and not state.get("sent_back") else [])]
        legal = ["chart_maker", *legal] if state.get("may_chart") else legal
    lines = [f"{p['heading']} ({p['words']} words wanted): {p.get('text', '')}" for p in thin]
    briefing = "\n".join(["Thin sections:", *(lines or ["none"])])
    if "chart_maker" in legal:
        tables = "; ".join(f"{t.name} ({', '.join(t.columns[:8])})" for t in await load_tables())
        briefing = f"Request: {current_run().question}\nTables: {tables[:600]}\n{briefing}"
    moves = {move: prompts.WRITING_MOVES[move] for move in legal}
    route = await supervise(SUPERVISOR, prompts.WRITING_LEADER, moves, briefing, several=False)

    if route.next == ["section_writer"]:
        advice = "" if unwritten else f"An earlier try was too thin. {route.gap}"
        written = [part for part in parts if part not in (unwritten or thin)]
        jobs = [
            Send("section_writer", Assignment(part=part, advice=advice, written=written))
            for part in unwritten or thin
        ]
        return Command(goto=jobs, update={"sent_back": not unwritten})
    member: Any = END if route.next == [FINISH] else route.next[0]
    return Command(goto=member)


async def author(state: WritingState) -> WritingState:
    if not (written := await write_whole()):
        return {"needs_outline": True}
    plan = plain_plan().model_dump() | {"title": written.title}
    return {"plan": plan, "parts": written.parts, "may_chart": await can_chart(), "gap": ""}


async def outliner(state: WritingState) -> WritingState:
    """The planner's outline was a guess, so only a quick report keeps it."""
    run, planned = current_run(), Plan(**state["plan"]) if state.get("plan") else None
    is_kept = run.request.depth == "quick" or run.budget.is_bare or not run.notebook.notes
    plan = await plan_from_evidence("outliner", planned if is_kept else None)
    parts = await share_out(plan)
    return {"plan": plan.model_dump(), "parts": parts, "may_chart": await can_chart(), "gap": ""}


async def section_writer(state: Assignment) -> WritingState:
    written = state.get("written", [])
    part = await write_part(
        state["part"], agent="section_writer", advice=state["advice"], written=written
    )
    return {"parts": [part]}


async def chart_maker(state: WritingState) -> WritingState:
    return {"charts": await make_charts(), "may_chart": False}


async def editor(state: WritingState) -> WritingState:
    run = current_run()
    may_ask = state.get("visits", 0) < 2 and run.request.depth != "quick" and not run.budget.is_low
    edited = await edit(state["plan"]["title"], state["parts"], may_ask)
    draft = illustrate(edited["draft"], state["charts"]) if state.get("charts") else edited["draft"]
    return {"draft": draft, "parts": edited["parts"], "gap": edited.get("gap", "")}
