"""Asking a model for cited prose or bullets, and cleaning what comes back."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, Field, create_model

from agents.errors import BadReply
from agents.evidence.store import Evidence
from agents.llm.tokens import tokens_for
from agents.paper.draft import Draft, Heading, Row, Sentence
from agents.paper.manuscript import parse_manuscript, without, write_manuscript
from agents.text.sentences import split_sentences
from agents.text.words import words_in
from agents.writing import prompts
from agents.writing.material import Material, cited_in
from agents.writing.repeats import Said

# Tables, code and markers take tokens and count for few words.
MARKUP_FACTOR, MARKUP_TOKENS = 1.5, 600


def reply_tokens(words: int, language: str) -> int:
    return tokens_for(round(words * MARKUP_FACTOR), language) + MARKUP_TOKENS


async def write_prose(
    material: Material,
    task: str,
    context: Sequence[str],
    words: int,
    *,
    agent: str,
    variant: int = 0,
    on_text: Callable[[str], None] | None = None,
) -> str:
    commission, model = material.commission, material.model
    order = f"Write {commission.length(words)} in {commission.request.language_name}"
    task = f"{task}\n{order}, table cells included."
    orders = [*prompts.WRITER.splitlines(), commission.question, *task.splitlines()[-1:]]
    for reminder in ("", "\nWrite whole sentences from the passages."):
        text = await model.text(
            prompts.WRITER,
            task + reminder,
            context=context,
            agent=agent,
            max_tokens=reply_tokens(words, commission.language),
            variant=variant,
            on_text=on_text,
        )
        if text := tidy(text, commission.language, material.evidence, orders=orders):
            return text
    raise BadReply(f"The model {model.name} wrote nothing that could be used.")


async def write_bullets(
    material: Material, task: str, context: Sequence[str], count: int, words: int, *, agent: str
) -> str:
    """Exactly `count` bullets: the schema asks for them, and code sets them out."""
    commission = material.commission
    language, length = commission.request.language_name, commission.length(words // count)
    reply: Any = await material.model.structured(
        _bullets(count),
        prompts.BULLETS,
        f"{task}\nGive {count} different bullets in {language}, each of {length}.",
        context=context,
        agent=agent,
        max_tokens=tokens_for(words, commission.language) + 60 * count,
    )
    items = (
        re.sub(r"^\s*(?:[-*•]|\d+[.)])\s+", "", " ".join(item.split())) for item in reply.bullets
    )
    return "\n".join(f"- {item}" for item in items)


@cache
def _bullets(count: int) -> type[BaseModel]:
    item = Annotated[str, Field(min_length=10)]
    return create_model("Bullets", bullets=(list[item], Field(min_length=count, max_length=count)))


def tidy(
    body: str,
    language: str,
    evidence: Evidence,
    *,
    said: Said | None = None,
    orders: Iterable[str] = (),
) -> str:
    """A section's body with no heading of its own, no repeat and no echo of the prompt."""
    for number in cited_in(body, evidence):
        # A small model copies a passage together with the line that introduced it.
        passage = evidence.passages[number]
        body = body.replace(f"{passage.marker} {evidence.label(passage)} ", "")
    _, blocks = parse_manuscript(body, language, evidence.passages)
    blocks = [block for block in blocks if not (isinstance(block, Heading) and block.level == 2)]
    draft, known = Draft(title="", blocks=blocks, language=language), said or Said()
    echoes = {tuple(words_in(s)) for order in orders for s in split_sentences(order)}

    def is_spare(sentence: Sentence) -> bool:
        # The rows of a table are meant to be alike.
        is_echo = tuple(words_in(sentence.text)) in echoes
        return not isinstance(sentence, Row) and (is_echo or not known.add(sentence.text))

    draft.blocks = without(blocks, list(filter(is_spare, draft.sentences)))
    is_empty = all(isinstance(block, Heading) for block in draft.blocks)
    return "" if is_empty else write_manuscript(draft).strip()
