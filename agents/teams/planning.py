"""The steps of a run from its first search to its plan."""

from urllib.parse import urlsplit

from agents.asking.plan import Plan, Section
from agents.asking.wishes import topic_of
from agents.errors import BadReply, LimitExceeded
from agents.evidence.records import Passage
from agents.evidence.urls import urls_in
from agents.research.ranking import in_turns
from agents.run import current_run
from agents.teams.workers import keyword_sources
from agents.writing.outlining import draw_up, fit_to_notes

MOST_GIVEN_PAGES, OUTLINE_PASSAGES = 20, 16


async def read_given_pages() -> list[Passage]:
    """Read the addresses in the request, once in the run."""
    run = current_run()
    pages, urls = run.research.pages, urls_in(run.request.question)[:MOST_GIVEN_PAGES]
    if urls and not run.research.may_go_out:
        message = "Addresses in the question are not read in a documents-only report."
        run.journal.emit_once("skipped", message)
        return []
    if unread := [url for url in urls if not (pages.passages_at(url) or pages.failure_at(url))]:
        await run.research.read(unread, agent="reader")
    for url in urls:
        if pages.failure_at(url) and not pages.passages_at(url):
            run.note("source_failed", source=urlsplit(url).hostname or "")
    return in_turns(map(pages.passages_at, urls))


async def scout() -> list[Passage]:
    """Make the first search, and return what a planner should see of it."""
    run = current_run()
    if not run.uses_model or run.strategy.needs_tables:
        return []
    given = await read_given_pages()
    sources = keyword_sources(run) or None
    found = await run.research.search(run.opening_queries, agent="scout", sources=sources)
    return in_turns([given, found.passages])


async def make_plan(*, agent: str = "planner", with_queries: bool = True) -> Plan:
    """The plan that a person approved, if there is one; else a new one, from a first search."""
    run = current_run()
    return run.agreed_plan or await propose_plan(agent=agent, with_queries=with_queries)


async def propose_plan(
    *,
    agent: str = "planner",
    previous: Plan | None = None,
    comment: str = "",
    with_queries: bool = True,
) -> Plan:
    """The strategy's plan or the planner's: a first one, or one changed as a reviewer asks."""
    run = current_run()
    scouted = run.research.best_overall(OUTLINE_PASSAGES) if previous else await scout()
    plan = await run.strategy.plan(previous, comment)
    if plan is None or (run.brief.headings and not previous):
        plan = previous or plain_plan()
        has_outline = not run.request.is_short or "plan" in run.gates
        is_worth_a_call = run.uses_model and has_outline and not run.budget.is_low
        if run.config.has_model and (comment or is_worth_a_call):
            numbers = [passage.number for passage in scouted]
            try:
                plan = await draw_up(
                    run.material(),
                    numbers,
                    plan,
                    agent=agent,
                    previous=previous,
                    comment=comment,
                    with_queries=with_queries,
                )
            except BadReply as error:
                run.emit("fallback", f"The plan could not be made or changed. {error}", agent)
    announce(plan, agent)
    return plan


async def plan_and_search(*, agent: str = "planner") -> Plan:
    """Make the plan and run its queries."""
    run = current_run()
    plan = await make_plan(agent=agent)
    if not plan.agreed:
        scouted = run.opening_queries if run.uses_model else []
        queries = [query for query in run.opening_queries + plan.queries if query not in scouted]
        await run.research.search(queries, agent=agent)
    return plan


async def plan_from_evidence(agent: str, kept: Plan | None = None) -> Plan:
    """End the research, and outline what it found. Agreed headings stay, as do those of `kept`."""
    run = current_run()
    await run.research.pages.stop()
    run.research.require_evidence()
    kept = kept or run.agreed_plan
    plan = kept or plain_plan()
    is_settled = kept and (kept.answer or run.effort.rounds == 1)
    if run.request.is_short or is_settled or not run.uses_model or run.budget.is_bare:
        return plan
    passages = [passage.number for passage in run.research.best_overall(OUTLINE_PASSAGES)]
    try:
        plan = await fit_to_notes(run.material(), kept, passages, plan, agent=agent)
    except (BadReply, LimitExceeded) as error:
        run.emit("fallback", f"The outline could not be fitted to the notes. {error}", agent)
    announce(plan, agent)
    return plan


def announce(plan: Plan, agent: str) -> None:
    headings = "; ".join(section.heading for section in plan.sections)
    current_run().emit("plan", f"Planned “{plan.title}”: {headings}", agent, plan=plan.model_dump())


def plain_plan() -> Plan:
    """What can be planned without a model: the user's own headings, or one on the whole topic."""
    run = current_run()
    # A follow-up's topic can quote its parent, which the follow-up's readers may not see.
    topic = topic_of(run.request.question) if run.request.history else run.topic
    title = topic[:1].upper() + topic[1:]
    title = title if len(title) <= 120 else title[:120].rsplit(" ", 1)[0] + " …"
    own = [Section(heading=heading) for heading in run.brief.headings]
    whole = Section(heading=run.labels["findings"], queries=run.opening_queries[:10])
    return Plan(title=title, sections=own or [whole])


def uncovered(plan: Plan) -> list[str]:
    """The headings for which no stored passage is of any use."""
    research = current_run().research
    return [s.heading for s in plan.sections if not research.best([*s.queries, s.heading], 1)]
