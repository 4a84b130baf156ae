"""Reading a whole draft against its checklist, and patching it. No model retypes the whole."""

import re
from collections.abc import Sequence
from typing import Annotated, ClassVar

from pydantic import BaseModel, Field

from agents.llm.tokens import estimate_tokens
from agents.paper.manuscript import manuscript_words, split_sections, trim_manuscript
from agents.research.notebook import ItemStatus
from agents.research.ranking import in_turns
from agents.writing import prompts
from agents.writing.drafting import needs_opening
from agents.writing.material import Material, paragraphs
from agents.writing.parts import Part, opening_words, sections_of
from agents.writing.prose import tidy

REVIEW_TOKENS = 3000
DRAFT_SHARE, UNUSED_TOKENS = 0.45, 4000
TABLE_RULE = re.compile(r"^\| *:?-{3}", re.M)
ELLIPSIS = re.compile(r" ?(?:…|\.\.\.) ?")
MARKERS = r"(?: ?\[P\d+\])*"

Sections = Sequence[tuple[str, str]]


class Edit(BaseModel):
    section: int
    find: str = Field(default="", max_length=1500)
    replace: str = Field(default="", max_length=3000)


class Edits(BaseModel):
    edits: list[Edit] = Field(default=[], max_length=16)


class Summary(BaseModel):
    summary: list[Annotated[str, Field(max_length=500)]] = Field(
        max_length=8, description="The sentences of the executive summary."
    )


class Checklist(BaseModel):
    checklist: list[ItemStatus] = Field(default=[], max_length=30)


class Review(Checklist, Summary, Edits):
    """What the editor makes of a draft. `instructions` tell a model how to give one."""

    instructions: ClassVar[str] = prompts.REVIEW
    gap: str = Field(default="", max_length=300)


def review_task(material: Material, parts: Sequence[Part], *, may_ask: bool) -> str:
    """All that the editor reads, the passages that the notes have and the draft lacks included."""
    commission = material.commission
    bodies = [(part["heading"], part.get("text", "")) for part in parts]
    used = {number for _, body in bodies for number in material.cited_in(body)}
    unused = [n for n in in_turns(note.passages for note in material.notes[::-1]) if n not in used]
    summary = opening_words(commission) if needs_opening(commission, parts) else 0
    present = sum(manuscript_words(body) for _, body in bodies)
    wanted = commission.request.words
    return paragraphs(
        *material.excerpts(unused, min(UNUSED_TOKENS, material.room // 8)),
        commission.describe(),
        material.show_notes(share=0.12),
        show_sections(material, bodies),
        wanted and f"The sections have {present} words, and about {wanted - summary} are wanted.",
        "" if may_ask else "No more research is possible, so leave the gap empty.",
        f"Write the summary in {commission.request.language_name}, in {commission.length(summary)}."
        if summary
        else "No summary is needed, so leave that empty.",
    )


async def review(material: Material, parts: Sequence[Part], *, agent: str, may_ask: bool) -> Review:
    task = review_task(material, parts, may_ask=may_ask)
    return await material.model.structured(
        Review, prompts.EDITOR, task, agent=agent, max_tokens=REVIEW_TOKENS
    )


def opening_task(material: Material, parts: Sequence[Part]) -> str:
    commission = material.commission
    length = commission.length(opening_words(commission))
    order = f"Write the executive summary in {commission.request.language_name}, in {length}."
    return paragraphs(commission.describe(), show_sections(material, sections_of(parts)), order)


def show_sections(material: Material, sections: Sections) -> str:
    """The sections by number. If they do not fit, the start of each, where its main points are."""
    fits = material.room * DRAFT_SHARE / estimate_tokens("".join(body for _, body in sections))
    shown = []
    for number, (heading, body) in enumerate(sections, 1):
        if fits < 1:
            words = int(manuscript_words(body) * fits)
            body = trim_manuscript(body, words, material.commission.language)
        shown.append(f"Section {number}: {heading}\n\n{body}")
    return "\n\n".join(shown)


def patch(material: Material, bodies: Sequence[str], edits: Sequence[Edit]) -> list[str]:
    """The sections' texts after the edits. One that would do harm, or fits nowhere, is not made."""
    patched = list(bodies)
    for edit in edits:
        # A model that miscounts the sections still quotes the right text.
        for at in sorted(range(len(patched)), key=lambda at: at != edit.section - 1):
            if (text := _apply(material, patched[at], edit, at == edit.section - 1)) is not None:
                is_whole = len(TABLE_RULE.findall(text)) >= len(TABLE_RULE.findall(patched[at]))
                patched[at] = text if is_whole and manuscript_words(text) else patched[at]
                break
    return [
        old if new == old else tidy(new, material.commission.language, material.evidence) or old
        for old, new in zip(bodies, patched, strict=True)
    ]


def _apply(material: Material, body: str, edit: Edit, is_named: bool) -> str | None:
    if not edit.find.strip():
        is_addition = is_named and material.cited_in(edit.replace)
        return f"{body}\n\n{edit.replace}" if is_addition else None
    pieces = [_loosely(piece) for piece in ELLIPSIS.split(edit.find) if piece.strip()]
    # A sentence's markers go with it, unless its new wording has none of its own.
    tail = MARKERS if material.cited_in(edit.replace) or not edit.replace.strip() else ""
    if not pieces or not (found := re.search(".*?".join(pieces) + tail, body, re.S)):
        return None
    before, after = body[: found.start()], body[found.end() :]
    if not edit.replace.strip() and before.endswith("\n") and after.startswith("\n"):
        # A deleted row must not leave a blank line, which would end its table.
        after = after[1:]
    return before + edit.replace.strip() + after


def _loosely(text: str) -> str:
    """A pattern for the text, whatever spaces, escapes and markers stand between its words."""
    words = (r"\\?".join(map(re.escape, word)) for word in text.replace("\\", "").split())
    return rf"{MARKERS}\\?\s+\\?".join(words)


async def assess(material: Material, manuscript: str) -> list[ItemStatus]:
    """How far a manuscript that no editor has read answers its checklist."""
    sections = show_sections(material, split_sections(manuscript))
    task = paragraphs(sections, material.commission.describe())
    reply = await material.model.structured(
        Checklist, prompts.ASSESS, task, agent="editor", max_tokens=700
    )
    return reply.checklist
