"""The tools that research agents are given."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Annotated, Any

from langchain_core.tools import BaseTool, StructuredTool
from pydantic import BaseModel, Field

from agents.kit.contracts import Tool
from agents.kit.registry import installed
from agents.llm.actions import Exchange, said_once
from agents.llm.tokens import estimate_tokens
from agents.research.notebook import Jotting
from agents.research.research import Findings
from agents.run import current_run
from agents.teams.agent import ENDS_TURN, Turn

TAKE_NOTES = "take_notes"
NOTHING_NEW = "These notes rest on no new passage."
# An agent takes notes before what it has read fills this share of its window.
READING_SHARE = 0.5
# One to find something, one to open it and one to take notes.
TURNS_WITH_SERVERS = 3

Search = Callable[[Sequence[str]], Awaitable[Findings]]


class Queries(BaseModel):
    # The length is a bound for models only: code may search for a whole question.
    queries: list[Annotated[str, Field(json_schema_extra={"maxLength": 100})]] = Field(
        min_length=1, max_length=5
    )


Words = list[Annotated[str, Field(min_length=1, max_length=80)]]


class Addresses(BaseModel):
    urls: list[str] = Field(min_length=1, max_length=12)
    find: Words = Field(default=[], max_length=8, description="Exact words to go to in each page.")


class Sought(BaseModel):
    words: Words = Field(min_length=1, max_length=8, description="Exact words or short phrases.")
    source: str = Field(default="", description="One of its passages, as P7. Empty: all sources.")


class Bookmark(BaseModel):
    source: str = Field(description="The passage after which to go on, as P7.")
    page: int = Field(default=0, description="Or the page of that source at which to begin.")


class Notes(BaseModel):
    notes: list[Jotting] = Field(max_length=30)


def make_tool(
    name: str,
    description: str,
    arguments: type[BaseModel],
    act: Callable[..., Awaitable[Any]],
    *,
    ends_turn: bool = False,
) -> BaseTool:
    """A tool for `build_agent`. One that `ends_turn` is never called beside another."""
    tags = [ENDS_TURN] if ends_turn else None
    return StructuredTool(
        name=name, description=description, args_schema=arguments, coroutine=act, tags=tags
    )


def research_tools(agent: str, search: Search | None = None) -> list[BaseTool]:
    """Searching, reading, taking notes and every tool plugin. Offer them with `research_turn`."""

    async def search_for(queries: list[str]) -> str:
        return (await (search(queries) if search else search_as(agent, queries))).text

    async def read_pages(urls: list[str], find: Sequence[str] = ()) -> str:
        return (await current_run().research.read(urls, agent=agent, find=find)).text

    async def find(words: list[str], source: str = "") -> str:
        return (await current_run().research.find(words, source, agent=agent)).text

    async def read_on(source: str, page: int = 0) -> str:
        return (await current_run().research.read_on(source, page, agent=agent)).text

    async def take_notes(notes: list[Jotting]) -> str:
        return keep_notes(notes, agent)

    opens = "Open pages that a search or a page has listed. One or two also show their links."
    return [
        make_tool(
            "search", "Run short keyword queries and read their best hits.", Queries, search_for
        ),
        make_tool("read_pages", opens, Addresses, read_pages),
        make_tool("find", "Find words anywhere in a whole page or document.", Sought, find),
        make_tool("read_on", "Read on in a page or document.", Bookmark, read_on),
        make_tool(TAKE_NOTES, "Store your findings for the writers.", Notes, take_notes),
        *_plugin_tools(agent),
    ]


async def search_as(agent: str, queries: Sequence[str], **where: Any) -> Findings:
    """An agent that has seen the sources words its own queries. The opening ones are translated."""
    run = current_run()
    translate = list(queries) == run.opening_queries
    return await run.research.search(queries, agent=agent, translate=translate, **where)


def keep_notes(notes: Sequence[Jotting], agent: str) -> str:
    """Store an agent's notes, and say what became of them."""
    run = current_run()
    before = run.notebook.cited
    kept = [run.notebook.take(agent=agent, **dict(note)) for note in notes]
    if count := sum(note is not None for note in kept):
        run.emit("notes", f"Took {count} {'note' if count == 1 else 'notes'}.", agent, count=count)
    return f"Stored {count} of {len(kept)}." if run.notebook.cited - before else NOTHING_NEW


def research_turn(*also: str, otherwise: tuple[str, dict[str, Any]] | None = None) -> Turn:
    """A turn that offers the research tools that can do something now, and the tools in `also`."""
    run = current_run()
    research, plugins = run.research, run.registry.ready(Tool)
    tools = ["search"] if research.sources.usable() else []
    if run.evidence:
        tools += [*(["read_pages"] if research.may_go_out else []), "find", "read_on", TAKE_NOTES]
    tools += [name for name, tool in plugins.items() if tool.private or research.may_go_out]
    return Turn(list(dict.fromkeys([*tools, *research.servers.usable(), *also])), otherwise)


def most_turns() -> int:
    """An agent's model calls on one task. Code cannot make the first call to an MCP tool for it."""
    run = current_run()
    return max(run.effort.turns, TURNS_WITH_SERVERS if run.research.servers.chosen else 0)


def reading_turn(calls: Sequence[Exchange], turns: int, tokens: int) -> Turn:
    """The turn of an agent that has made these calls since its last notes: read on, or take them.

    It has `turns` for them and `tokens` to read, or less if its window or the budget is small.
    """
    run = current_run()
    read = sum(estimate_tokens(call.result) for call in said_once("", calls))
    room = min(tokens, run.fast_model.room(0) * READING_SHARE - run.research.portion)
    left = turns - len({call.turn for call in calls})
    if left > 0 and read < room and not run.budget.is_low:
        return replace(research_turn(), remark=f"Turns left for reading: at most {left}.")
    return Turn([TAKE_NOTES] if run.evidence else [], remark="Take your notes now.")


def has_noted(calls: Sequence[Exchange]) -> bool:
    """Whether the agent's last turn did nothing but take notes."""
    last = [call for call in calls if call.turn == calls[-1].turn]
    return bool(last) and all(call.name == TAKE_NOTES and not call.failed for call in last)


def _plugin_tools(agent: str) -> list[BaseTool]:
    try:
        entries = current_run().registry.entries
    except LookupError:
        # The graph is only being drawn.
        entries = installed()
    classes = [entry.plugin for entry in entries if entry.plugin]
    return [_plugin_tool(plugin, agent) for plugin in classes if issubclass(plugin, Tool)]


def _plugin_tool(plugin: type[Tool], agent: str) -> BaseTool:
    async def act(**values: Any) -> str:
        run = current_run()
        tool, arguments = run.registry.get(Tool, plugin.name), plugin.arguments(**values)
        return (await run.research.use(plugin.name, arguments, tool.call, agent)).text

    return make_tool(plugin.name, plugin.description(), plugin.arguments, act)
