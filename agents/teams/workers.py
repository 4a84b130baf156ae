"""The four research workers. Each takes one task, reads until it is answered, and takes notes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from langchain_core.messages import HumanMessage

from agents.evidence.urls import passes
from agents.kit.contracts import Source
from agents.llm.actions import Exchange
from agents.research.notebook import Jotting, show_notes
from agents.research.queries import languages_of
from agents.research.research import Findings
from agents.research.sources import OWN
from agents.run import Run, current_run
from agents.teams import prompts
from agents.teams.agent import Turn, build_agent
from agents.teams.tools import (
    has_noted,
    keep_notes,
    most_turns,
    reading_turn,
    research_tools,
    search_as,
)
from agents.text.language import LANGUAGES
from agents.writing.material import MARKER, paragraphs

PATENT_SITE = "patents.google.com"
# Each turn sends all earlier results again, so a worker's cost grows with the square of this.
READING_TOKENS = 14_000
EARLIER_NOTES_SHARE, MOST_EARLIER_NOTES = 0.1, 3000


class Task(TypedDict):
    """`queries` are what the worker begins with: searches, or for the scraper addresses."""

    goal: str
    items: list[int]
    queries: list[str]


def _sources(run: Run, wanted: Callable[[Source], bool]) -> list[str]:
    return [name for name, source in run.research.sources.usable().items() if wanted(source)]


def keyword_sources(run: Run) -> list[str]:
    return _sources(run, lambda source: source.category != "patents" and not source.by_meaning)


def _patent_offices(run: Run) -> list[str]:
    return _sources(run, lambda source: source.category == "patents")


def _patent_sources(run: Run) -> list[str]:
    if not passes(run.request.filters, f"https://{PATENT_SITE}/"):
        return []
    return _patent_offices(run) or _sources(run, lambda source: source.category == "web")


@dataclass(frozen=True)
class Worker:
    """Its supervisor knows it by its `purpose`, and it knows itself by its `trade`."""

    name: str
    purpose: str
    trade: str
    sources: Callable[[Run], list[str]]

    async def search(self, queries: Sequence[str]) -> Findings:
        run = current_run()
        domains = [PATENT_SITE] if self is PATENTS and not _patent_offices(run) else []
        return await search_as(self.name, queries, sources=self.sources(run), domains=domains)

    def build(self) -> Any:
        instructions = prompts.WORKER.format(trade=self.trade)
        return build_agent(self.name, instructions, research_tools(self.name, self.search), _policy)

    async def do(self, task: Task, agent: Any) -> None:
        """Make the task's first call without asking a model, and let `agent` go on from there."""
        run, queries = current_run(), task["queries"]
        urls = [query for query in queries if query.startswith(("http://", "https://"))]
        if urls:
            first = (await run.research.read(urls, agent=self.name)).text
        else:
            first = (await self.search(queries)).text if queries else ""
        notes_room = min(run.fast_model.room(0) * EARLIER_NOTES_SHARE, MOST_EARLIER_NOTES)
        items = ", ".join(map(str, task["items"]))
        message = paragraphs(
            run.commission.describe(),
            show_notes(run.notebook.notes, notes_room, task["items"]),
            first and f"The results for {'; '.join(queries)}:",
            first,
            languages_line(run),
            f"Your task{f' (checklist: {items})' if items else ''}: {task['goal']}",
        )
        last = (await agent.ainvoke({"messages": [HumanMessage(message)]}))["messages"][-1]
        # Some servers let a model answer in prose although a call is required.
        lines = (line for line in str(last.text).splitlines() if MARKER.search(line))
        if notes := [
            Jotting(text=MARKER.sub("", line)[:1200], passages=MARKER.findall(line)[:12])
            for line in lines
        ]:
            keep_notes(notes, self.name)


SEARCH = Worker(
    "search",
    "searches the web and the user's documents by keyword",
    "You find sources by keyword.",
    keyword_sources,
)
SCRAPER = Worker(
    "web_scraper",
    "opens pages that were found or linked, and follows their links",
    "You read web pages and follow their links.",
    lambda run: _sources(run, lambda s: s.category not in OWN and not s.by_meaning),
)
EXA = Worker(
    "exa_search",
    "searches by meaning, for analyses, papers and news",
    "You search by meaning, with sentences that describe the ideal sources.",
    lambda run: _sources(run, lambda source: source.by_meaning),
)
PATENTS = Worker(
    "patent_research",
    "finds patents, when the request calls for them",
    "You find patents, by the technical terms that they would use.",
    _patent_sources,
)
WORKERS = (SEARCH, SCRAPER, EXA, PATENTS)


def available(run: Run, supervisor: str = "") -> list[Worker]:
    """The workers that have a source. The progress names the others, for a `supervisor`."""
    workers = []
    for worker in WORKERS:
        has_pages = worker is SCRAPER and any(o.is_web for o in run.evidence.origins.values())
        if worker is SEARCH and (tools := run.research.servers.usable().values()):
            listed = "; ".join(f"{tool.label()} ({tool.description()[:120]})" for tool in tools)
            workers.append(replace(worker, purpose=f"{worker.purpose}, and calls {listed}"))
        elif worker.sources(run) or (has_pages and run.research.may_go_out):
            workers.append(worker)
        elif supervisor:
            message = f"{worker.name} is left out: this report has no source that it can use."
            run.journal.emit_once("skipped", message, supervisor, worker=worker.name)
    return workers


async def look_into(goal: str, queries: Sequence[str], agent: str) -> None:
    """Have one worker research one thing, under the name of the `agent` that needs it."""
    for worker in available(current_run())[:1]:
        worker = worker if worker is PATENTS else replace(worker, name=agent)
        await worker.do(Task(goal=goal, items=[], queries=list(queries)), worker.build())


def languages_line(run: Run) -> str:
    """Which languages to search in, if that is not plain."""
    sources = run.research.sources.usable().values()
    codes = sorted({code for source in sources for code in languages_of(run, source)})
    names = " and ".join(LANGUAGES.get(code, code) for code in codes)
    return "" if set(codes) <= {run.request.language} else f"The sources may be in {names}."


def _policy(history: list[Exchange]) -> Turn:
    run = current_run()
    turns = most_turns()
    # A turn more than the effort allows is for notes whose first try was not valid.
    if has_noted(history) or len({call.turn for call in history}) > turns:
        return Turn()
    if run.must_stop_research():
        return Turn()
    return replace(reading_turn(history, turns - 1, READING_TOKENS), must_call=True)
