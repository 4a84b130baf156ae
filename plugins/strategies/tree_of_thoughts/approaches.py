"""Proposing three ways to write the report, and judging between them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints, create_model

from agents.api import Approach, BadReply, Passage, Plan, current_run, together

from . import prompts

LETTERS, SCOUTED = "ABC", 6

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]


class Proposal(BaseModel):
    title: Phrase
    audience: Phrase
    angle: str = Field(max_length=140)
    outline: list[Phrase] = Field(min_length=5, max_length=5)
    rationale: str = Field(max_length=200)


async def propose(comment: str, scouted: list[Passage]) -> list[Approach]:
    run = current_run()
    context = [run.evidence.excerpt(passage) for passage in scouted[:SCOUTED]]

    async def one(slant: str) -> list[Approach]:
        lines = [
            run.commission.describe(),
            f"Approach: {slant}",
            comment and f"Reviewer: {comment}",
        ]
        task = "\n".join(filter(None, [*lines, f"Write in {run.request.language_name}."]))
        try:
            reply = await run.fast_model.structured(
                Proposal, prompts.PROPOSE, task, context=context, agent="proposer", max_tokens=600
            )
        except BadReply as error:
            run.emit("fallback", f"One approach is missing. {error}", "proposer")
            return []
        return [Approach(**reply.model_dump())]

    return [approach for found in await together(map(one, prompts.SLANTS)) for approach in found]


async def choose(approaches: list[Approach]) -> Plan:
    run = current_run()
    letter: Any = Literal[tuple(LETTERS[: len(approaches)])]
    schema = create_model("Choice", reason=(str, Field(max_length=300)), choice=(letter, ...))
    listed = [
        f"{name}. {a.title}, for {a.audience}. {a.angle} Outline: {'; '.join(a.outline)}"
        for name, a in zip(LETTERS, approaches, strict=False)
    ]
    try:
        reply: Any = await run.judge_model.structured(
            schema,
            prompts.CHOOSE,
            "\n\n".join([*listed, f"Request: {run.question}"]),
            agent="judge",
            max_tokens=200,
        )
    except BadReply as error:
        return Plan.choosing(
            approaches, 0, f"The judge gave no choice, so the first is taken. {error}"
        )
    return Plan.choosing(approaches, LETTERS.index(reply.choice), reply.reason)
