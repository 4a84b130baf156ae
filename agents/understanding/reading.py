"""Asking a model what a request wants."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from agents.asking.request import Request
from agents.llm.model import Model
from agents.text.language import LANGUAGES
from agents.understanding import prompts

MOST_ITEMS, MOST_QUERIES = 12, 5

Phrase = Annotated[str, Field(max_length=300)]


class Interpretation(BaseModel):
    """A model's account of a request, of which nothing is believed yet."""

    # A model is asked for every field, and forgiven any that it leaves out.
    model_config = ConfigDict(
        json_schema_extra=lambda schema: schema.update(required=list(schema["properties"]))
    )

    question: Phrase = ""
    items: list[Phrase] = Field(default_factory=list, max_length=MOST_ITEMS)
    queries: list[Annotated[str, Field(max_length=100)]] = Field(
        default_factory=list, max_length=MOST_QUERIES
    )
    words: int | None = 0
    bullets: int | None = 0
    short: bool | None = False
    language: str | None = Field(default="", max_length=30)
    headings: list[Phrase] = Field(default_factory=list, max_length=40)
    file_name: str | None = Field(default="", max_length=160)
    audience: str | None = Field(default="", max_length=160)
    form: list[Phrase] = Field(default_factory=list, max_length=6)


async def read_request(
    model: Model, request: Request, question: str, source_languages: Sequence[str] = ()
) -> Interpretation:
    """`question` is the request's own, with any clarification."""
    lines = [f"Today is {request.today:%d %B %Y}.", *earlier_questions(request)]
    lines.append(f"Request: {question}")
    if request.template and request.headings:
        lines.append(f"Its sections, which the items must fill: {'; '.join(request.headings)}")
    if request.instructions:
        lines.append(request.standing_instructions)
    if "language" in request.inferred and not request.history:
        lines.append("Write the question and the items in the language of the report.")
    else:
        lines.append(
            f"Write the question and the items in {request.language_name}"
            + (", unless another language is asked for." if "language" in request.inferred else ".")
        )
    if names := [LANGUAGES[code] for code in source_languages[:2] if code in LANGUAGES]:
        lines.append(f"Write the queries in {' or '.join(names)}, as the sources are.")
    return await model.structured(
        Interpretation, prompts.BRIEF, "\n".join(lines), agent="briefer", max_tokens=1200
    )


def earlier_questions(request: Request) -> list[str]:
    lines = [f"Asked earlier: {turn.question[:500]}" for turn in request.history]
    if request.history:
        lines.append(f"The last answer began: {' '.join(request.history[-1].answer.split())[:600]}")
    return lines
