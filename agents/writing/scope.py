"""Working out what a reviewer's comment asks to have changed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model

from agents.asking.wishes import WORDS, read_wishes
from agents.llm.model import Model
from agents.paper.draft import Sentence
from agents.writing import prompts
from agents.writing.material import paragraphs

AGENT = "reviser"
EVERYTHING, TITLE, NEW_SECTION = "(every section)", "(the title)", "(a new section)"
# After such a word, a comment may name a section in order to spare it.
SPARING = re.compile(
    r"\b(?:leave|keep|except|but|else|others?|rest|außer|кроме|остальн\w+)\b", re.I
)
TO_TOTAL = re.compile(
    r"\b(?:to|most|under|within|in|be|it|than|auf|до)\s+(?:about |around )?$", re.I
)
LESS = re.compile(
    r"\b(?:cut|remove|drop|trim|shorten|shorter|fewer|less|kürze\w*|сократ\w+)\b", re.I
)


SHOWN_CHARS = 1500


@dataclass(frozen=True)
class Scope:
    """`headings` change, and the general comment applies to those in `general`."""

    headings: list[str]
    general: list[str]
    queries: list[str]
    retitle: bool
    add_section: bool
    reword: list[int]


async def ask_scope(
    model: Model,
    title: str,
    sections: Sequence[tuple[str, str]],
    comment: str,
    notes: dict[str, str],
    by_people: Sequence[Sentence],
) -> Any:
    """A model's reading of a change request, for `settle_scope`."""
    headings = [heading for heading, _ in sections if heading]
    names = (*headings, EVERYTHING, TITLE, *([NEW_SECTION] if headings else []))
    typed = [f"{number}. {sentence.text}" for number, sentence in enumerate(by_people, 1)]
    task = paragraphs(
        f"Report: {title}\nParts: {'; '.join(names)}",
        typed and "\n".join(["Sentences by people:", *typed]),
        *(f"Reviewer, on {heading}: {note}" for heading, note in notes.items()),
        f"Reviewer: {comment or '(no general comment)'}",
    )
    context = [f"## {heading}\n{body[:SHOWN_CHARS]}" for heading, body in reversed(sections)]
    return await model.structured(
        _schema(names), prompts.SCOPE, task, context=context, agent=AGENT, max_tokens=600
    )


def settle_scope(reading: Any, headings: list[str], comment: str, notes: dict[str, str]) -> Scope:
    """`headings` holds "" for text that stands under no heading. `reading` may be None."""
    named = [h for h in headings if h and re.search(rf"(?<!\w){re.escape(h)}(?!\w)", comment, re.I)]
    parts = reading.parts if reading and comment else []
    if named and not SPARING.search(comment):
        # What the reviewer points at by name outranks the model's reading of their comment.
        general = named
    elif EVERYTHING in parts or (comment and not parts):
        general = headings
    else:
        general = [heading for heading in headings if heading in parts]
    return Scope(
        headings=[heading for heading in headings if heading in notes or heading in general],
        general=general,
        queries=reading.queries if reading else [],
        retitle=TITLE in parts,
        add_section=NEW_SECTION in parts,
        reword=reading.reword if reading else [],
    )


def length_asked(wish: str, present: int) -> int | None:
    """The length after "cut it to 400 words", "cut 100 words" or "add 100 words"."""
    match, words = WORDS.search(wish), read_wishes(wish, least_words=1).words
    if not match or not words:
        return None
    if TO_TOTAL.search(wish[: match.start()]) or not wish[: match.start()].strip():
        return words
    return max(present - words, present // 4) if LESS.search(wish) else present + words


@lru_cache(maxsize=64)
def _schema(names: tuple[str, ...]) -> type[BaseModel]:
    part: Any = Literal[names]
    return create_model(
        "Scope",
        parts=(list[part], Field(max_length=len(names))),
        queries=(list[Annotated[str, Field(max_length=100)]], Field(max_length=4)),
        reword=(list[int], Field(default=[], max_length=50)),
    )
