"""Before any research: what exactly is asked, in which language, and by which plan."""

from string import Formatter
from typing import Any, Literal

from langgraph.types import Command
from pydantic import BaseModel, Field, create_model

from agents.asking.brief import Brief
from agents.asking.plan import Plan
from agents.errors import BadReply
from agents.journal.steps import fingerprint
from agents.pipeline.state import PipelineState
from agents.run import Run, current_run
from agents.teams.planning import announce, propose_plan
from agents.text.labels import ENGLISH, labels_for
from agents.text.language import LANGUAGES
from agents.text.links import has_link
from agents.understanding import prompts
from agents.understanding.reading import earlier_questions, read_request
from agents.understanding.validation import plain_brief, plain_topic, standalone_question, validated

ANSWER_TRIES, WORDS_A_HEADING = 3, 60


class _Ambiguity(BaseModel):
    ambiguous: bool
    question: str = Field(default="", max_length=300)


class _Fit(BaseModel):
    evasive: bool


async def understand(state: PipelineState) -> PipelineState:
    run = current_run()
    request, config = run.request, run.config
    question, answer = request.question, ""
    if "clarify" in run.gates and (exchange := await _clarify(run)):
        question, answer = f"{question}\n{exchange[0]} {exchange[1]}", exchange[1]
    brief, topic = plain_brief(request), plain_topic(request)
    if run.uses_model and not run.budget.is_low:
        try:
            reading = await read_request(
                run.model, request, question, run.ledger.document_languages
            )
        except BadReply as error:
            run.emit("fallback", f"The request is read by rule. {error}", "briefer")
        else:
            lengths = range(config.min_words, config.max_words + 1)
            brief = validated(reading, request, f"{request.question}\n{answer}".strip(), lengths)
            topic = standalone_question(reading, request) if request.history else topic
    brief = Brief.model_validate(run.journal.clean(brief.model_dump()))
    request.adopt(brief)
    run.ledger.save_brief(brief)
    asked = "; ".join(item.text for item in brief.items)
    run.emit("checklist", f"To deliver: {asked}", "briefer")
    if request.history:
        question = f"{question}\n(That is: {topic})"
    topic = f"{topic} {answer[:100]}".strip()
    return {"question": question, "topic": topic, "labels": await _labels(run)}


async def plan(state: PipelineState) -> PipelineState:
    """Make the plan, or its next revision, for the plan gate."""
    run, change = current_run(), state.get("change") or {}
    if change.get("action") == "edit":
        made = Plan(**change["value"])
        announce(made, "planner")
    else:
        previous = Plan(**state["plan"]) if change else None
        made = await propose_plan(previous=previous, comment=change.get("comment", ""))
    content = run.journal.clean(made.model_dump())
    key = fingerprint("plan", change.get("key"), None if change else content)
    edit = change["key"] if change.get("action") == "edit" else ""
    revision = await run.ledger.save_revision("plan", key, content, edit)
    is_outlined = bool(edit) and _is_outlined(made, state)
    return {"plan": content, "revision": revision, "is_outlined": is_outlined}


async def review_plan(state: PipelineState) -> Command[Literal["plan", "strategy"]]:
    run = current_run()
    payload = {
        "revision": state["revision"],
        "plan": state["plan"],
        "can_revise": run.config.has_model,
    }
    decision = run.gates.ask("plan", payload, key=fingerprint("plan", state["revision"]))
    if decision.action == "approve":
        if state.get("is_outlined") or run.brief.headings:
            _adopt_outline(run, Plan(**state["plan"]))
        return Command(
            goto="strategy", update={"plan": state["plan"] | {"agreed": True}, "change": None}
        )
    return Command(goto="plan", update={"change": decision.model_dump()})


def _is_outlined(edited: Plan, state: PipelineState) -> bool:
    """Picking another approach changes the headings too, but they are still the model's."""
    before = Plan(**state["plan"])
    has_changed = [s.heading for s in edited.sections] != [s.heading for s in before.sections]
    return edited.chosen == before.chosen and (has_changed or state.get("is_outlined", False))


def _adopt_outline(run: Run, plan: Plan) -> None:
    """A person's headings bind the writers, even where the request asked for a short format."""
    headings = [section.heading for section in plan.sections]
    words = run.request.words or max(run.request.expected_words, WORDS_A_HEADING * len(headings))
    brief = run.brief.model_copy(update={"headings": headings, "words": words, "bullets": None})
    run.request.adopt(brief)
    run.ledger.save_brief(brief)


async def _clarify(run: Run) -> tuple[str, str] | None:
    """Ask the requester at most one question, again if they evade it. Return it and the answer.

    Answers are found by their order, so no change to a prompt can make a run ask anew.
    """
    given = run.gates.answers()
    if not (question := given[0].question if given else await _doubt(run)):
        return None
    note = ""
    if given:
        answer = str(given[-1].value)
        if len(given) >= ANSWER_TRIES or not await _evades(run, question, answer):
            return question, answer
        note = f"“{answer[:200]}” does not answer the question"
        note += f" (try {len(given)} of {ANSWER_TRIES})."
    key = fingerprint("clarify", len(given))
    return question, run.gates.clarify(question, note=note, key=key) or ""


async def _doubt(run: Run) -> str:
    if not run.config.has_model:
        return ""
    request = run.request
    lines = [*earlier_questions(request), f"Request: {request.question}"]
    task = "\n".join([*lines, f"Ask in {request.language_name}."])
    try:
        doubt = await run.fast_model.structured(
            _Ambiguity, prompts.AMBIGUITY, task, agent="clarifier", max_tokens=150
        )
    except BadReply as error:
        run.emit("fallback", f"The request is taken as it stands. {error}", "clarifier")
        return ""
    if not (doubt.ambiguous and doubt.question.strip()):
        run.emit("thought", "The request is clear, so no question is asked.", "clarifier")
        return ""
    return doubt.question


async def _evades(run: Run, question: str, answer: str) -> bool:
    if not run.config.has_model:
        return False
    task = f"Question: {question}\nAnswer: {answer}"
    try:
        fit = await run.fast_model.structured(
            _Fit, prompts.FIT, task, agent="clarifier", max_tokens=30
        )
    except BadReply:
        return False
    return fit.evasive


async def _labels(run: Run) -> dict[str, str]:
    language = run.request.language
    if (shipped := labels_for(language)) or not run.config.has_model:
        return ENGLISH | (shipped or {})
    fields: dict[str, Any] = dict.fromkeys(ENGLISH, (str, ...))
    task = f"{ENGLISH}\n\nTranslate into {LANGUAGES[language]}."
    try:
        reply = await run.fast_model.structured(
            create_model("Labels", **fields), prompts.TRANSLATE, task, max_tokens=1500
        )
    except BadReply as error:
        run.emit("fallback", f"Fixed labels stay in English. {error}")
        return ENGLISH
    translated = {key: " ".join(text.split()) for key, text in reply.model_dump().items()}
    return ENGLISH | {
        key: text for key, text in translated.items() if _is_label(text, ENGLISH[key])
    }


def _is_label(text: str, english: str) -> bool:
    def fields(label: str) -> set[tuple[str | None, ...]]:
        return {field[1:] for field in Formatter().parse(label) if field[1] is not None}

    try:
        return bool(text) and fields(text) == fields(english) and not has_link(text)
    except ValueError:
        return False
