"""Running the strategy, and making sure that what it hands in is a draft with evidence."""

from functools import cache
from typing import Any

from langchain_core.messages import HumanMessage
from langgraph.graph.state import CompiledStateGraph

from agents.asking.brief import Progress
from agents.asking.plan import Plan, Section
from agents.concurrency import together
from agents.errors import BadReply, DeadEnd, LimitExceeded
from agents.kit.contracts import Strategy
from agents.llm.replies import without_thoughts
from agents.paper.manuscript import manuscript_title, manuscript_words, split_sections
from agents.pipeline.state import PipelineState
from agents.pipeline.watching import watched
from agents.run import Run, current_run
from agents.teams.authoring import EDIT, write_report
from agents.teams.planning import plain_plan, read_given_pages
from agents.text.words import terms
from agents.writing import length
from agents.writing.editing import assess
from agents.writing.judging import compare
from agents.writing.material import cited_in
from agents.writing.outlining import as_heading


@cache
def _graph(strategy: type[Strategy], *plugins: object) -> CompiledStateGraph[Any, Any, Any, Any]:
    """Built once for a strategy and the plugins whose tools its agents may hold."""
    return watched(current_run().strategy.build()).compile()


async def run_strategy(state: PipelineState) -> PipelineState:
    run = current_run()
    await _open_research(run)
    start = {"question": run.question, "messages": [HumanMessage(run.commission.describe())]}
    tools = (entry.plugin for entry in run.registry.entries if entry.key.startswith("tool:"))
    graph = _graph(type(run.strategy), *tools)
    result = await graph.ainvoke(start | run.request.memory) or {}
    await run.research.pages.stop()
    run.research.require_evidence()
    draft = result.get("draft")
    if not isinstance(draft, str) or not manuscript_words(draft := without_thoughts(draft)):
        raise DeadEnd(
            f"The {run.strategy.name} strategy ended without any text in its `draft`. "
            "Retry with another model or strategy."
        )
    memory = {key: result[key] for key in run.strategy.remembers if key in result}
    return {"manuscript": draft, "memory": run.journal.clean(memory)}


async def polish(state: PipelineState) -> PipelineState:
    """Keep the best of several drafts, hold it to its length, and settle the checklist."""
    run, best = current_run(), state["manuscript"]
    if (count := getattr(run.options, "best_of", 1)) > 1:
        try:
            best = await _best_of(run, best, count)
        except (BadReply, LimitExceeded) as error:
            run.emit("fallback", f"The first draft is kept without a contest. {error}", "judge")
    edits = [step.output for step in run.journal.finished("route") if step.name == EDIT]
    is_assessed = best == state["manuscript"] and edits and edits[-1]["assessed"]
    best = await _fit_length(run, best)
    if not is_assessed:
        await settle_checklist(run, best)
    return {"manuscript": best}


async def settle_checklist(run: Run, manuscript: str) -> None:
    """Give each item its status in this text. Shared words alone never make one answered."""
    said = set(terms(manuscript))
    statuses: dict[int, Progress] = {
        number: "partly" if said.intersection(terms(item.text)) else "unanswered"
        for number, item in enumerate(run.brief.items, 1)
    }
    if run.uses_model and not run.budget.is_bare:
        try:
            statuses |= {s.item: s.status for s in await assess(run.material(), manuscript)}
        except (BadReply, LimitExceeded) as error:
            run.emit("fallback", f"The checklist is settled by its words alone. {error}", "editor")
    run.notebook.mark(statuses, "editor")


async def _fit_length(run: Run, manuscript: str) -> str:
    request, target = run.request, run.request.words
    if request.bullets:
        return length.first_bullets(manuscript, request.bullets, target, request.language)
    chosen = [as_heading(section.heading) for section in (run.agreed_plan or plain_plan()).sections]
    manuscript = length.without_repeats(manuscript, run.commission, run.evidence, chosen)
    if target and length.is_over(manuscript, target) and run.uses_model and not run.budget.is_bare:
        try:
            manuscript = await length.shorten(run.material(), manuscript, target)
        except (BadReply, LimitExceeded) as error:
            run.emit("fallback", f"The editor could not shorten the draft. {error}", "editor")
    if target and length.is_over(manuscript, target):
        return length.trim(manuscript, target, request.language, run.evidence.passages)
    return manuscript


async def _open_research(run: Run) -> None:
    """Do for every strategy what people asked for outright."""
    await read_given_pages()
    if run.agreed_plan and not run.strategy.needs_tables:
        await run.research.search(run.agreed_plan.queries, agent="planner")


async def _best_of(run: Run, first: str, count: int) -> str:
    def cited(body: str) -> list[str]:
        return [run.evidence.passages[number].text for number in cited_in(body, run.evidence)]

    # A section's own text, and the passages it cites, lead a rival to the same evidence.
    sections = [
        Section(heading=heading[:400], queries=[text[:300] for text in [*cited(body)[:5], body]])
        for heading, body in split_sections(first)
        if heading and body and heading != run.labels["summary"]
    ]
    fallback = plain_plan()
    plan = run.agreed_plan or Plan(
        title=manuscript_title(first)[:400] or fallback.title,
        sections=sections[:40] or fallback.sections,
    )
    rivals = await together(write_report(plan, variant=variant) for variant in range(1, count))
    best, leader = first, 1
    for number, rival in enumerate(rivals, 2):
        preference = await compare(run.judge_model, run.question, best, rival)
        message = f"Draft {leader} against draft {number}: "
        if preference.winner == 1:
            best, leader = rival, number
        run.emit(
            "check", f"{message}draft {leader} stays. {preference.reason}", "judge", kept=leader
        )
    return best
