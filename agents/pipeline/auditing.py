"""The way of an audit. No step of it can reword the document.

    gather -> check -> [sign -> settle]
                ^-----------------'

Audits that are waiting hold these node names in their checkpoints, so the names must stay.
"""

import asyncio
from dataclasses import replace
from functools import cache
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents.audit.auditor import Auditor
from agents.audit.layout import Layout
from agents.checks.verifier import Verifier
from agents.evidence.records import Passage
from agents.kit.contracts import Checker
from agents.paper.amending import Amendment, amended, inherit
from agents.paper.draft import Draft
from agents.pipeline import review
from agents.pipeline.gathering import Gathering
from agents.pipeline.state import PipelineState
from agents.pipeline.watching import working
from agents.run import Run, current_run
from agents.text.labels import ENGLISH, labels_for


class AuditState(PipelineState, total=False):
    unsearched: list[int]


@cache
def audit_graph() -> CompiledStateGraph[Any, Any, Any, Any]:
    graph = StateGraph(AuditState)
    graph.add_node("gather", gather)
    graph.add_node("check", check)
    graph.add_node("sign", review.sign, input_schema=review.Signature)
    graph.add_node("settle", review.settle, destinations=("check", END))
    graph.add_edge(START, "gather")
    graph.add_edge("gather", "check")
    graph.add_conditional_edges("check", review.call_signers, ["sign", END])
    graph.add_edge("sign", "settle")
    return graph.compile()


async def gather(state: AuditState) -> AuditState:
    with working("gather", "runner"):
        gathering, _ = await _open(current_run())
        return {"unsearched": await gathering.gather(), "memory": {}}


async def check(state: AuditState) -> PipelineState:
    run, change = current_run(), state.get("change")
    with working("check", "runner"):
        if change:
            amendment = Amendment(**change["value"])
            draft = amended(await run.ledger.load_draft(state["revision"]), amendment)
            if amendment.recheck:
                # The journal replays whatever the judge has answered already.
                previous, draft = draft, await _audit(run, state["unsearched"])
                inherit(draft, previous, by_person=False)
        else:
            draft = await _audit(run, state["unsearched"])
        return await review.hand_in(run, draft, change or {})


async def _open(run: Run) -> tuple[Gathering, Layout]:
    run.labels = labels_for(run.request.language) or ENGLISH
    submission = await run.ledger.submission()
    layout = await asyncio.to_thread(Layout, submission, run.request.language)
    if submission.document.warning:
        run.note(submission.document.warning)
    return Gathering(run, submission, layout), layout


async def _audit(run: Run, unsearched: list[int]) -> Draft:
    gathering, layout = await _open(run)
    evidence, labels = await gathering.evidence(), run.labels

    async def search(text: str) -> list[Passage]:
        passages = await gathering.search_files(text)
        for passage in passages:
            evidence.adopt(run.evidence.origins[passage.origin], passage)
        return passages

    verifier = Verifier(
        evidence,
        run.request.language,
        judge=run.judge_model if run.config.has_model else None,
        checkers=[run.registry.get(Checker, name) for name in run.config.checkers],
        judge_all=run.config.judge_all,
        search=search,
        labels=labels,
        keep_words=True,
    )
    followed = replace(await gathering.followed(evidence), unsearched=unsearched)
    draft = await Auditor(verifier, followed, labels).audit(layout)
    for problem in verifier.problems:
        run.journal.emit_once("warning", problem, "checker")
    if not run.request.sources and any(claim.outcome == "no_source" for claim in draft.claims):
        run.note("audit_no_sources")
    draft.labels = labels
    draft.notes = list(dict.fromkeys([*draft.notes, *review.limits_of(run)]))
    return draft
