"""Rewriting one section for a reviewer, around the sentences that people wrote in it."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from pydantic import BaseModel, Field

from agents.asking.wishes import read_wishes
from agents.concurrency import together
from agents.llm.model import Model
from agents.llm.tokens import estimate_tokens
from agents.paper.draft import Block, Bullets, Draft, Paragraph, Row, Sentence, Table
from agents.paper.manuscript import manuscript_words, parse_manuscript, write_manuscript
from agents.text.links import remove_links
from agents.writing import prompts
from agents.writing.material import Material, paragraphs
from agents.writing.outlining import as_heading
from agents.writing.prose import write_bullets, write_prose
from agents.writing.scope import AGENT

# A text that is being rewritten shares the window with its evidence and with its new wording.
TEXT_SHARE, NOTES_SHARE = 0.2, 0.1
# A sentence this much like a person's is a rewording of it.
ALIKE = 0.6


class _Name(BaseModel):
    name: str = Field(min_length=2, max_length=90)


async def name_for(model: Model, task: str) -> str:
    reply = await model.structured(_Name, prompts.NAME, task, agent=AGENT, max_tokens=80)
    return as_heading(reply.name)


async def rewrite_section(
    material: Material,
    heading: str,
    body: str,
    wish: str,
    words: int,
    *,
    passages: Sequence[int],
    others: Sequence[str],
    kept: Sequence[Sentence],
    on_text: Callable[[str], None],
) -> str:
    """The section's new text. `passages` are new to it, and `kept` stay word for word."""
    commission, pieces = material.commission, _pieces(body, material.room * TEXT_SHARE)
    present = _draft(material, body).sentences
    own = [sentence for sentence in kept if _likest(sentence, present, 0.85)]

    async def write(place: int, piece: str) -> str:
        new = passages[place :: len(pieces)]
        context = material.excerpts([*new[:2], *material.cited_in(piece), *new])
        share = words * manuscript_words(piece) // max(manuscript_words(body), 1) or words
        task = paragraphs(
            commission.describe(),
            material.show_notes(share=NOTES_SHARE),
            others and f"Other sections cover: {'; '.join(others)}",
            heading and f"Section: {heading}",
            piece and f"Present text:\n{piece}",
            own and "\n".join(["People wrote these. Keep them exactly:", *(s.text for s in own)]),
            f"Reviewer: {wish}",
            piece and "Rewrite it, keeping what the reviewer does not mention word for word.",
        )
        if bullets := commission.request.bullets:
            count = read_wishes(wish).bullets or f"\n{piece}".count("\n- ") or bullets
            return await write_bullets(material, task, context, count, share, agent=AGENT)
        return await write_prose(
            material, task, context, share, agent=AGENT, on_text=None if place else on_text
        )

    text = "\n\n".join(await together(write(*piece) for piece in enumerate(pieces)))
    figures = [line for line in body.splitlines() if line.startswith("![") and line not in text]
    text = "\n\n".join([text, *figures])
    return _restore(_draft(material, text), own) if own else text


def _draft(material: Material, body: str) -> Draft:
    language = material.commission.language
    _, blocks = parse_manuscript(body, language, material.evidence.passages)
    return Draft(title="", blocks=blocks, language=language)


def _restore(draft: Draft, own: Sequence[Sentence]) -> str:
    """Put each person's sentence in the place of its rewording, or else at the end."""
    taken: list[Sentence] = []
    for sentence in own:
        free = [s for s in draft.sentences if not any(s is other for other in taken)]
        if twin := _likest(sentence, [s for s in free if type(s) is type(sentence)], ALIKE):
            for holder in (holder for block in draft.blocks for holder in holders(block)):
                holder[:] = [sentence if s is twin else s for s in holder]
        elif isinstance(sentence, Row) and (table := _table_for(sentence, draft)):
            table.rows.append(sentence)
        else:
            draft.blocks.append(Paragraph(sentences=[sentence]))
        taken.append(sentence)
    return write_manuscript(draft).strip()


def holders(block: Block) -> list[list[Sentence]]:
    """The block's own lists of sentences, to change in place."""
    match block:
        case Paragraph():
            return [block.sentences]
        case Bullets():
            return [item.sentences for item in block.items]
        case Table():
            return [block.rows]  # type: ignore[list-item]
    return []


def _table_for(row: Row, draft: Draft) -> Table | None:
    tables = (block for block in draft.blocks if isinstance(block, Table))
    return next((table for table in tables if len(table.header) == len(row.cells)), None)


def _likest(sentence: Sentence, among: Sequence[Sentence], least: float) -> Sentence | None:
    def likeness(other: Sentence) -> float:
        # Parsed as a model's text, a person's sentence has lost its links.
        return SequenceMatcher(None, remove_links(sentence.text), other.text, False).ratio()

    best = max(among, key=likeness, default=None)
    return best if best and likeness(best) >= least else None


def _pieces(body: str, tokens: float) -> list[str]:
    """The body in one piece if the window allows, else in runs of paragraphs."""
    pieces = [""]
    for paragraph in body.split("\n\n"):
        if pieces[-1] and estimate_tokens(pieces[-1] + paragraph) > tokens:
            pieces.append("")
        pieces[-1] = f"{pieces[-1]}\n\n{paragraph}".strip()
    return pieces
