"""The research team: four workers under a supervisor, who sends them after what is still open."""

import operator
import re
from functools import cache
from typing import Annotated, Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Send
from pydantic import BaseModel, Field, create_model

from agents.asking.plan import Plan
from agents.errors import BadReply
from agents.llm.tokens import within
from agents.research.notebook import ItemStatus, Numbers, show_notes
from agents.research.queries import with_words
from agents.run import Run, current_run
from agents.teams import prompts
from agents.teams.planning import scout
from agents.teams.supervisor import FINISH, Route, record_route
from agents.teams.workers import PATENTS, WORKERS, Task, Worker, available, languages_line
from agents.writing.material import paragraphs

SUPERVISOR = "research_supervisor"
ASKS_FOR_PATENTS = re.compile(r"patent|патент|专利|特許|براء|brevet", re.I)
SCOUTED_PASSAGES, LEADS, MOST_QUERIES = 12, 10, 4
NOTES_SHARE, TRIED_SHARE = 0.4, 0.08

Assignment = tuple[Worker, Task]


class ResearchState(TypedDict, total=False):
    plan: dict[str, Any]
    gap: str
    rounds: int
    # How many passages the notes rested on when the last round began.
    cited: int
    sent: Annotated[list[str], operator.add]


class WorkerState(TypedDict, total=False):
    task: Task


def research_team() -> StateGraph[Any, Any, Any, Any]:
    """It adds to the evidence and the notes. Given a `gap`, it spends one round on that alone."""
    graph = StateGraph(ResearchState)
    names = tuple(worker.name for worker in WORKERS)
    graph.add_node(SUPERVISOR, _supervise, destinations=(*names, END))
    graph.add_edge(START, SUPERVISOR)
    for worker in WORKERS:
        graph.add_node(worker.name, _node(worker), input_schema=WorkerState)
        graph.add_edge(worker.name, SUPERVISOR)
    return graph


def coverage() -> str:
    """How far the research has come, for a supervisor: what has been read, and the notes."""
    run = current_run()
    notes = show_notes(run.notebook.notes, run.fast_model.room(0) * NOTES_SHARE)
    if not notes:
        origins = dict.fromkeys(passage.origin for passage in run.research.best_overall(12))
        notes = "; ".join(run.evidence.origins[number].title[:60] for number in origins)
    return f"Sources read: {len(run.evidence.origins)}.\n{notes}".strip()


def may_go_on(rounds: int) -> bool:
    """Whether the depth and the budget allow another round after so many."""
    run = current_run()
    spent = run.budget.usage["input_tokens"] + run.budget.usage["output_tokens"]
    is_over = rounds >= run.effort.rounds or spent >= run.effort.research_tokens
    return not is_over and not run.must_stop_research()


async def _supervise(state: ResearchState) -> Command[str]:
    run, rounds, gap = current_run(), state.get("rounds", 0), state.get("gap", "")
    plan = Plan(**state["plan"]) if state.get("plan") else run.agreed_plan
    if not (rounds or plan or gap):
        await scout()
    workers, cited = available(run, SUPERVISOR), len(run.notebook.cited)
    if rounds:
        goes_on = not gap and cited > state.get("cited", 0) and may_go_on(rounds)
    else:
        goes_on = not (run.evidence and run.must_stop_research())

    assigned: list[Assignment] = []
    if workers and goes_on:
        # With one round to spend, the plan says well enough what to look for.
        if run.effort.rounds > 1 and not run.budget.is_low:
            assigned = await _assign(run, workers, plan, gap, rounds)
        if not rounds:
            assigned = assigned or _by_plan(run, workers, plan, gap)
            assigned += [] if gap else _owed(run, workers, assigned)

    names = list(dict.fromkeys(worker.name for worker, _ in assigned)) or [FINISH]
    record_route(SUPERVISOR, [worker.name for worker in workers], Route(names))
    for worker, task in assigned:
        run.emit("thought", f"Task for {worker.name}: {task['goal']}", SUPERVISOR)
    return Command(
        goto=[Send(worker.name, WorkerState(task=task)) for worker, task in assigned] or END,
        update={"rounds": rounds + 1, "cited": cited},
    )


async def _assign(
    run: Run, workers: list[Worker], plan: Plan | None, gap: str, rounds: int
) -> list[Assignment]:
    model, notes = run.fast_model, run.notebook.notes
    scouted = [] if rounds or gap else run.research.best_overall(SCOUTED_PASSAGES)
    tried = within(model.room(0) * TRIED_SHARE, run.research.tried[::-1])
    leads = run.research.pages.leads(LEADS) if run.research.may_go_out else []
    unread = within(model.room(0) * TRIED_SHARE, (f"{h.url} {h.title[:70]}" for h in leads))
    most = 2 if gap else run.effort.tasks
    task = paragraphs(
        run.commission.describe(),
        plan and not rounds and plan.describe(),
        show_notes(notes, model.room(0) * NOTES_SHARE) or "There are no notes yet.",
        tried and f"Already searched or opened: {'; '.join(tried)}",
        unread and "\n".join(["Unread addresses:", *unread]),
        "\n".join(["Workers:", *(f"- {worker.name}: {worker.purpose}" for worker in workers)]),
        languages_line(run),
        gap and f"The report is drafted. Look for this alone: {gap}",
        f"Give at most {most} tasks.",
    )
    try:
        reply: Any = await model.structured(
            _schema(tuple(worker.name for worker in workers), most),
            prompts.SUPERVISOR,
            task,
            context=within(run.research.portion, map(run.evidence.excerpt, scouted)),
            agent=SUPERVISOR,
            max_tokens=400 + 300 * most,
        )
    except BadReply as error:
        run.emit("fallback", f"{SUPERVISOR} takes its default route. {error}", SUPERVISOR)
        return []
    if rounds:
        # An item is not given up on while research goes on.
        statuses = {s.item: s.status for s in reply.checklist if s.status != "unanswered"}
        run.notebook.mark(statuses, SUPERVISOR)
        if not reply.tasks or all(item.status == "answered" for item in run.brief.items):
            return []
    by_name = {worker.name: worker for worker in workers}
    assigned = {
        (t.worker, t.goal): Task(goal=t.goal, items=t.items, queries=with_words(t.queries))
        for t in reply.tasks
        if t.goal.strip()
    }
    return [(by_name[name], task) for (name, _), task in assigned.items()]


def _by_plan(run: Run, workers: list[Worker], plan: Plan | None, gap: str) -> list[Assignment]:
    """The first round's tasks, where no model gives them: the plan's sections, shared out.

    With no plan, the opening queries are.
    """
    if gap:
        return [(workers[0], Task(goal=gap, items=[], queries=[gap]))]
    if plan is None:
        opening, count = run.opening_queries, run.effort.tasks
        goal = "Note what these results show on the checklist."
        shares = filter(None, (opening[at::count] for at in range(count)))
        return [(workers[0], Task(goal=goal, items=[], queries=share)) for share in shares]
    sections = [section for section in plan.sections if plan.queries_of(section)]
    count = min(run.effort.tasks, len(sections))
    tasks = [
        Task(
            goal="; ".join(f"{s.heading}: {s.covers}".rstrip(": ") for s in share),
            items=sorted({item for section in share for item in section.items}),
            queries=with_words(query for section in share for query in plan.queries_of(section)),
        )
        for share in (sections[at::count] for at in range(count))
    ]
    whole = Task(goal=run.topic, items=[], queries=run.opening_queries)
    return [(workers[0], task) for task in tasks or [whole]]


def _owed(run: Run, workers: list[Worker], assigned: list[Assignment]) -> list[Assignment]:
    """A request that mentions patents always gets the patent worker."""
    is_sent = any(worker is PATENTS for worker, _ in assigned)
    if PATENTS not in workers or is_sent or not ASKS_FOR_PATENTS.search(run.question):
        return []
    return [(PATENTS, Task(goal=f"Patents: {run.topic}", items=[], queries=run.opening_queries))]


@cache
def _schema(workers: tuple[str, ...], most: int) -> type[BaseModel]:
    name: Any = Literal[workers]
    task: Any = create_model(
        "Task",
        worker=(name, ...),
        goal=(str, Field(max_length=800)),
        items=(Numbers, Field(default=[], max_length=12)),
        queries=(list[Annotated[str, Field(max_length=300)]], Field(max_length=MOST_QUERIES)),
    )
    return create_model(
        "Round",
        checklist=(list[ItemStatus], Field(default=[], max_length=30)),
        tasks=(list[task], Field(max_length=most)),
    )


def _node(worker: Worker) -> Any:
    agent = worker.build()

    async def work(state: WorkerState) -> ResearchState:
        # A worker that an earlier release sent out has no task, and has chosen its first call.
        task = state.get("task") or Task(goal=current_run().topic, items=[], queries=[])
        await worker.do(task, agent)
        return {"sent": [worker.name]}

    return work
