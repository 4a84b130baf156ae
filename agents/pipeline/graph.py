"""The way of every report, from its question to an approved revision.

    understand -> [plan <-> review_plan] -> strategy -> polish -> check -> [sign -> settle]
                                                                    ^- revise <-----'

A later edition begins in `reissuing` instead, and joins at the check or the sign-off.
Runs that are waiting hold these node names in their checkpoints, so the names must stay.
"""

from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.errors import GraphRecursionError
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents.asking.plan import Plan
from agents.errors import FootnoteError, LimitExceeded
from agents.pipeline import briefing, reissuing, review, writing
from agents.pipeline.auditing import audit_graph
from agents.pipeline.state import PipelineState
from agents.pipeline.watching import working
from agents.run import Run, current_run

MOST_STEPS = 200


@dataclass(frozen=True)
class Outcome:
    """Either the gates at which the run waits, by interrupt id, or the revision to publish.

    A refresh that has neither says why the report is `unchanged`.
    """

    gates: dict[str, dict[str, Any]] = field(default_factory=dict)
    revision: int = 0
    memory: dict[str, Any] = field(default_factory=dict)
    unchanged: str = ""


async def advance(run: Run, checkpointer: BaseCheckpointSaver[Any], thread: str) -> Outcome:
    """Start the run, or carry on from its last checkpoint, until it ends or must wait."""
    graph = (audit_graph() if run.request.is_audit else _graph()).copy(
        {"checkpointer": checkpointer}
    )
    config: Any = {"configurable": {"thread_id": thread}, "recursion_limit": MOST_STEPS}
    start = None if await checkpointer.aget_tuple(config) else {"change": None}
    # A draft under review can be edited and approved however long the run has taken. A model's
    # revision keeps to the run's own time, and gives the draft back when that is over.
    is_reviewed = any(decision.gate == "draft" for decision in run.ledger.decisions.values())
    try:
        async with run.activated(), run.budget.in_time(afresh=is_reviewed):
            state = await graph.ainvoke(start, config, durability="sync")
    except GraphRecursionError:
        raise LimitExceeded(
            f"The {run.strategy.name} strategy did not end in {MOST_STEPS} steps."
        ) from None
    gates = {interrupt.id: interrupt.value for interrupt in state.get("__interrupt__", ())}
    if not all(isinstance(gate, dict) and "gate" in gate for gate in gates.values()):
        raise FootnoteError(
            f"The {run.strategy.name} strategy called interrupt(). It must use run.gates."
        )
    if gates:
        return Outcome(gates)
    return Outcome({}, state["revision"], state.get("memory", {}), state.get("unchanged", ""))


@cache
def _graph() -> CompiledStateGraph[Any, Any, Any, Any]:
    graph = StateGraph(PipelineState)
    graph.add_node("understand", _briefed(briefing.understand, shown_as="brief"))
    graph.add_node("plan", _briefed(briefing.plan, shown_as="plan"))
    graph.add_node("review_plan", briefing.review_plan)
    graph.add_node("strategy", _briefed(writing.run_strategy))
    graph.add_node("polish", _briefed(writing.polish, shown_as="polish"))
    graph.add_node("check", _briefed(review.check, shown_as="check"))
    graph.add_node("sign", review.sign, input_schema=review.Signature)
    graph.add_node("settle", review.settle)
    graph.add_node("revise", _briefed(review.revise, shown_as="revise"))
    _add_reissuing(graph)
    graph.add_conditional_edges(START, _first_step, ["understand", "reopen"])
    graph.add_conditional_edges("understand", _after_understanding, ["plan", "strategy"])
    graph.add_edge("plan", "review_plan")
    graph.add_edge("strategy", "polish")
    graph.add_edge("polish", "check")
    graph.add_conditional_edges("check", review.call_signers, ["sign", END])
    graph.add_edge("sign", "settle")
    graph.add_edge("revise", "check")
    return graph.compile()


def _add_reissuing(graph: StateGraph[PipelineState]) -> None:
    graph.add_node("reopen", _briefed(reissuing.reopen))
    steps = (reissuing.reread, reissuing.recheck, reissuing.investigate, reissuing.update)
    graph.add_sequence([(step.__name__, _briefed(step, step.__name__)) for step in steps])
    graph.add_node("compare", _briefed(reissuing.compare, shown_as="check"))
    graph.add_conditional_edges("reopen", _after_reopening, ["check", "reread"])
    graph.add_edge("update", "compare")
    graph.add_conditional_edges("compare", _after_comparing, ["sign", END])


async def _first_step(state: PipelineState) -> str:
    return "reopen" if current_run().ledger.reissue else "understand"


async def _after_reopening(state: PipelineState) -> str:
    return "check" if state["change"] else "reread"


async def _after_comparing(state: PipelineState) -> Any:
    return END if state.get("unchanged") else await review.call_signers(state)


async def _after_understanding(state: PipelineState) -> str:
    return "plan" if "plan" in current_run().gates else "strategy"


def _briefed(stage: Callable[[PipelineState], Awaitable[PipelineState]], shown_as: str = "") -> Any:
    """Tell the run what earlier stages settled: after a restart it knows only its request."""

    async def node(state: PipelineState) -> PipelineState:
        run = current_run()
        run.question, run.topic = state.get("question", run.question), state.get("topic", run.topic)
        run.labels = run.labels | state.get("labels", {})
        if state.get("plan", {}).get("agreed"):
            run.agreed_plan = Plan(**state["plan"])
        with working(shown_as, "runner") if shown_as else nullcontext():
            return await stage(state)

    return node
