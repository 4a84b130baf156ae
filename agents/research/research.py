"""Searching, reading and other tools, each behind the tools gate and within the budget."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from agents.asking.decisions import Decision
from agents.concurrency import together
from agents.errors import FootnoteError, NoEvidence
from agents.evidence.records import Hit, Passage
from agents.evidence.urls import identity
from agents.journal.steps import Step
from agents.llm.replies import lean_schema
from agents.llm.tokens import within
from agents.research import prompts
from agents.research.arguments import FindArguments, ReadArguments, ReadOnArguments, SearchArguments
from agents.research.desk import Desk, View
from agents.research.inquiry import Inquiry
from agents.research.pages import Pages
from agents.research.queries import tidy, translations
from agents.research.ranking import fuse, in_turns
from agents.research.servers import Servers
from agents.research.sources import OWN, Sources
from agents.research.trails import Trail, Trails
from agents.text.language import detect_language

# What one call shows an agent, in tokens: at most this, and this share of the window or budget.
PORTION, WINDOW_SHARE, BUDGET_SHARE = 3500, 0.22, 0.04
LEAST_OF_A_PAGE, PAGE_LIST_SHARE, BEST_OF_A_QUERY = 900, 0.15, 12
CHECKED_HITS = 6


@dataclass(frozen=True)
class Findings:
    """The best passages that a tool call led to, and what to tell the agent that made it."""

    passages: list[Passage]
    text: str


ToolResult = dict[str, Any]


class Research:
    def __init__(self, run: Inquiry) -> None:
        self._run = run
        self.sources, self.pages = Sources(run), Pages(run)
        self.servers = Servers(run, self.sources)
        self._trails = Trails(run, self.sources, self.pages)
        self._desk = Desk(run.ledger, self.pages)

    @property
    def portion(self) -> int:
        """How many tokens of sources one call shows."""
        run = self._run
        room = run.fast_model.room(0) * WINDOW_SHARE if run.uses_model else PORTION
        return int(min(PORTION, room, run.budget.tokens_left * BUDGET_SHARE))

    @property
    def may_go_out(self) -> bool:
        """False if it draws on documents and MCP servers alone, and so reads no page."""
        outside = (source.category not in OWN for source in self.sources.chosen.values())
        return any(outside) or not self._run.request.sources

    async def search(
        self,
        queries: Sequence[str],
        *,
        agent: str = "",
        sources: Sequence[str] | None = None,
        domains: Sequence[str] = (),
        translate: bool = True,
    ) -> Findings:
        """Search the run's sources, or only those named, and read the hits into the evidence."""
        usable = self.sources.usable()
        chosen = [usable[name] for name in usable if sources is None or name in sources]
        if not chosen or not (queries := tidy(queries)):
            return Findings([], "There is no source to search." if queries else "Give a query.")
        if self._is_over_budget():
            return Findings([], prompts.OVER_BUDGET)
        wordings = await translations(self._run, queries, chosen, agent, translate=translate)
        proposed = tidy(text for wording in wordings.values() for text in wording.values())

        async def search(arguments: SearchArguments) -> ToolResult:
            asked = wordings
            if arguments.queries != proposed:
                asked = {text: {detect_language(text): text} for text in tidy(arguments.queries)}
            trails = await self._trails.follow(list(asked.values()), chosen, domains, agent)
            if not any(trail["answered"] for trail in trails):
                raise FootnoteError(f"The search failed. {self._failures()}")
            best = in_turns(await together(self._trails.best(t, BEST_OF_A_QUERY) for t in trails))
            view = View(self._fitting(best), after=self._page_list(trails))
            return self._outcome(view) | {"found": dict(zip(asked, trails, strict=True))}

        scope = ([source.name for source in chosen], domains)
        return await self.call("search", SearchArguments(queries=proposed), search, agent, scope)

    async def read(
        self, urls: Sequence[str], *, agent: str = "", find: Sequence[str] = ()
    ) -> Findings:
        """Read pages whose addresses the user, a source or an earlier page supplied.

        The findings show how each page begins, or where it has the words in `find`.
        """
        if not self.may_go_out:
            return Findings([], "This report uses only the user's documents, so no page is read.")
        supplied = self.pages.supplied()
        keys = dict.fromkeys(map(identity, urls))
        allowed = [supplied[key].url for key in keys if key in supplied]
        unknown = [url[:200] for url in urls if identity(url) not in supplied]
        refusal = "Only addresses from the question, a search or a page can be read"
        refused = [View([], f"{refusal}, not: {' '.join(unknown)}")] if unknown else []
        if not allowed:
            return Findings([], f"{refusal}. Search for the page instead.")
        if self._is_over_budget():
            return Findings([], prompts.OVER_BUDGET)

        async def read(arguments: ReadArguments) -> ToolResult:
            # An address that a person typed at the gate is one that a user supplied.
            hits = [supplied.get(identity(url), Hit(url=url)) for url in arguments.urls]
            await asyncio.wait([self.pages.fetch(hit, agent) for hit in hits])
            share = max(self.portion // len(hits), min(LEAST_OF_A_PAGE, self.portion // 3))
            views = await together(
                self._desk.open(hit.url, find, share, agent, links=len(hits) <= 2) for hit in hits
            )
            trail = {"text": self._run.topic, "urls": [hit.url for hit in hits], "passages": []}
            return self._outcome(*views, *refused) | {"found": {" ".join(urls): trail}}

        return await self.call("read_pages", ReadArguments(urls=allowed), read, agent, find or None)

    async def find(self, words: Sequence[str], source: str = "", *, agent: str = "") -> Findings:
        """Find exact words in one source, or in all that have been read.

        A source is named by the marker of any of its passages, its address or its file's name.
        """

        async def find(arguments: FindArguments) -> ToolResult:
            origins = list(self._run.evidence.origins.values())
            if arguments.source.strip():
                origins = [self._desk.locate(arguments.source)[0]]
            view = await self._desk.find(origins, arguments.words, self.portion, agent)
            return self._outcome(view)

        # Asked again once more has been read, the same words may be found in more places.
        scope = None if source else len(self._run.evidence.origins)
        arguments = FindArguments(words=list(words), source=source)
        return await self.call("find", arguments, find, agent, scope)

    async def read_on(self, source: str, page: int = 0, *, agent: str = "") -> Findings:
        """Read what follows a passage, or a source from a page or from its beginning."""

        async def read_on(arguments: ReadOnArguments) -> ToolResult:
            origin, after = self._desk.locate(arguments.source)
            view = await self._desk.read_on(origin, after, arguments.page, self.portion, agent)
            return self._outcome(view)

        return await self.call("read_on", ReadOnArguments(source=source, page=page), read_on, agent)

    async def search_documents(self, text: str) -> list[Passage]:
        """Search the report's own files for the check. Nothing goes out, so no gate asks."""
        run = self._run

        async def search(_: Step) -> ToolResult:
            hits = await run.ledger.search_documents(text, CHECKED_HITS)
            return {"passages": [p.number for hit in hits for p in self.pages.keep(hit, "checker")]}

        if all(source.category != "documents" for source in self.sources.chosen.values()):
            return []
        outcome = await run.journal.once(Step("tool", "search_documents", "checker", text), search)
        return run.evidence.numbered(outcome["passages"])

    async def use(
        self,
        tool: str,
        arguments: BaseModel,
        call: Callable[[Any], Awaitable[list[Hit]]],
        agent: str,
    ) -> Findings:
        """Call any other tool, and keep the hits that it returns as evidence."""

        async def use(arguments: BaseModel) -> ToolResult:
            self._run.journal.emit(
                "tool", f"Called {tool}.", agent, arguments=arguments.model_dump(mode="json")
            )
            passages = [p for hit in await call(arguments) for p in self.pages.keep(hit, agent)]
            return self._outcome(View(passages), most=self.portion)

        return await self.call(tool, arguments, use, agent)

    async def use_server(self, function: str, arguments: dict[str, Any], agent: str) -> Findings:
        """Call one of the request's MCP tools, by the name that models know it by."""
        tool = self.servers.chosen[function]
        if self._is_over_budget():
            return Findings([], prompts.OVER_BUDGET)
        try:
            decision = self.servers.permit(tool, arguments, agent)
        except FootnoteError as error:
            return Findings([], str(error))
        if decision.action == "edit":
            arguments = decision.value

        async def use() -> ToolResult:
            self._run.journal.emit("tool", f"Called {tool.label()}.", agent, arguments=arguments)
            hits = await self.servers.call(tool, arguments, decision.key, agent)
            passages = in_turns(self.pages.keep(hit, agent) for hit in hits)
            shown = self._fitting(passages)
            left = len(passages) - len(shown)
            more = f"{left} more passages came back. Use find or read_on." if left else ""
            return self._outcome(View(shown, after=more))

        return await self._obey(decision, Step("tool", tool.name, agent, arguments), use)

    async def call(
        self,
        tool: str,
        arguments: BaseModel,
        act: Callable[[Any], Awaitable[ToolResult]],
        agent: str,
        scope: object = None,
    ) -> Findings:
        """Pass the tools gate, then act once. A failure becomes the agent's observation."""
        run, schema = self._run, lean_schema(type(arguments))
        decision = run.gates.permit(tool, arguments.model_dump(mode="json"), schema, agent)
        if decision.action == "edit":
            arguments = arguments.model_validate(decision.value)
        step = Step("tool", tool, agent, arguments.model_dump(mode="json"))
        return await self._obey(decision, step, lambda: act(arguments), scope)

    async def _obey(
        self,
        decision: Decision,
        step: Step,
        act: Callable[[], Awaitable[ToolResult]],
        scope: object = None,
    ) -> Findings:
        run = self._run
        if decision.action == "reject":
            return Findings([], f"A reviewer rejected this call. {decision.comment}".strip())

        async def answer(_: Step) -> ToolResult:
            if decision.action != "respond":
                return await act()
            title = f"Answer from {decision.by}"
            hit = Hit(url=f"answer:{decision.key}/{title}", title=title, text=decision.value)
            return self._outcome(View(self.pages.keep(hit, step.agent)))

        # What the same call showed before a ban may quote the banned source.
        salt = (scope, decision.key, *run.banned)
        try:
            outcome = await run.journal.once(step, answer, *salt)
        except FootnoteError as error:
            return Findings([], run.config.redact(str(error)))
        return Findings(run.evidence.numbered(outcome["passages"]), outcome["text"])

    def best(self, queries: Sequence[str], limit: int) -> list[Passage]:
        """The stored passages that best serve these queries, in turn. It searches no source."""
        found = self._found()
        trails = [found.get(q) or {"text": q, "urls": [], "passages": []} for q in tidy(queries)]
        ranked = (self._trails.rank(trail, limit) for trail in trails)
        return fuse(self._run.evidence, [in_turns(ranked)], limit)

    def best_overall(self, limit: int) -> list[Passage]:
        """The best passages on the topic, from all that the run has searched and been told."""
        run, found = self._run, self._found()
        opening = [query for query in run.opening_queries if query in found] or [run.topic]
        told = (step.output for step in run.journal.finished("tool") if "found" not in step.output)
        rankings = [
            self.best(opening, limit),
            self.best(sorted(found.keys() - opening), limit),
            run.evidence.numbered(in_turns(outcome["passages"] for outcome in told)),
        ]
        best = fuse(run.evidence, [in_turns(rankings)], limit)
        return best or list(run.evidence.passages.values())[:limit]

    @property
    def tried(self) -> list[str]:
        """The queries that have been searched, and the addresses that agents have opened."""
        return list(self._found())

    def require_evidence(self) -> None:
        """Fail the run if there is nothing to cite, and say why there is nothing."""
        if self._run.evidence:
            return
        journal = self._run.journal
        searches, unread = journal.finished("search"), journal.failed("read")
        if failures := self._failures():
            others = " The other sources gave nothing to cite." if searches else ""
            raise NoEvidence(f"The search failed. {failures}{others} Mend that, then retry.")
        if unread:
            why = f"{unread[-1].name}: {unread[-1].error}"
            raise NoEvidence(f"Pages were found, but none could be read. {why}")
        if searches:
            advice = "Try other words, more sources, or wider domains and dates."
            advice = " ".join([*self.sources.remarks.values(), advice])
            raise NoEvidence(f"The search worked but found no results. {advice}")
        raise NoEvidence("Nothing was searched or read, so there is no evidence to write from.")

    def _failures(self) -> str:
        return " ".join(f"{name}: {why}" for name, why in self.sources.failures().items())

    def _found(self) -> dict[str, ToolResult]:
        steps = self._run.journal.finished("tool")
        return {q: trail for step in steps for q, trail in step.output.get("found", {}).items()}

    def _is_over_budget(self) -> bool:
        return bool(self._run.evidence) and self._run.must_stop_research()

    def _fitting(self, passages: list[Passage]) -> list[Passage]:
        passages = list({passage.number: passage for passage in passages}.values())
        excerpts = map(self._run.evidence.excerpt, passages)
        return passages[: len(within(self.portion, excerpts, at_least=1))]

    def _page_list(self, trails: list[Trail]) -> str:
        lines = dict.fromkeys(in_turns(trail["listed"] for trail in trails))
        shown = within(self.portion * PAGE_LIST_SHARE, lines)
        return "\n".join(["Pages found:", *shown]) if shown else ""

    def _outcome(self, *views: View, most: float = math.inf) -> ToolResult:
        """What a call's step stores: the passages that it led to, and the text for its agent."""
        excerpt = self._run.evidence.excerpt
        blocks = [
            block
            for view in views
            for block in (view.before, *map(excerpt, view.passages), view.after)
            if block
        ]
        return {
            "passages": list(dict.fromkeys(p.number for view in views for p in view.passages)),
            "text": "\n\n".join(within(most, blocks, at_least=1)) or "Nothing was found.",
        }
