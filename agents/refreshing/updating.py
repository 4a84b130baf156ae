"""Having a model reword what is outdated and add what is new. Code keeps it from all else."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from pydantic import BaseModel, Field

from agents.llm.tokens import estimate_tokens, within
from agents.paper.banning import without_emptied
from agents.paper.draft import (
    Block,
    Bullets,
    Draft,
    Heading,
    Paragraph,
    Row,
    Sentence,
    Table,
    sentences_in,
)
from agents.paper.manuscript import parse_manuscript, without
from agents.refreshing import prompts
from agents.refreshing.carrying import absences
from agents.refreshing.finding import gist
from agents.refreshing.rereading import AGENT
from agents.research.ranking import in_turns
from agents.writing.editing import DRAFT_SHARE, TABLE_RULE
from agents.writing.material import Material, paragraphs
from agents.writing.rewriting import holders
from agents.writing.sentences import block_of, parsed_for, written

TOKENS_AN_UPDATE, TOKENS_FOR_ADDITIONS, MOST_TOKENS = 150, 1200, 8000


class Update(BaseModel):
    sentence: int
    text: str = Field(max_length=5000)


class Addition(BaseModel):
    after: int
    text: str = Field(max_length=2000)


class Renaming(BaseModel):
    old: str = Field(max_length=400)
    new: str = Field(max_length=400)


class Patches(BaseModel):
    updates: list[Update] = []
    additions: list[Addition] = Field(default=[], max_length=8)
    headings: list[Renaming] = Field(default=[], max_length=8)


def outdated_in(draft: Draft, edition: Draft) -> list[Sentence]:
    """The claims that no longer pass, and all that rests on them. A person's words stay theirs."""
    doubted = {claim.text for claim in edition.claims if claim.doubtful}
    ids = {claim.id for claim in draft.claims if claim.doubtful and claim.text not in doubted}
    while leaning := {c.id for c in draft.claims if not ids.isdisjoint(c.rests_on)} - ids:
        ids |= leaning
    return [claim for claim in draft.claims if claim.id in ids and not claim.by_person]


async def ask_for_patches(
    material: Material, draft: Draft, outdated: Sequence[Sentence], news: Sequence[int]
) -> Patches:
    noted = in_turns(note.passages for note in material.notes)
    shown = in_turns([in_turns(sentence.passages for sentence in outdated), noted, list(news)])
    task = paragraphs(
        material.commission.describe(),
        material.show_notes(share=0.1),
        news and f"New since the last edition: {' '.join(f'[P{number}]' for number in news)}",
        _show(draft, outdated, material.room * DRAFT_SHARE),
        f"Write in {material.commission.request.language_name}.",
    )
    return await material.model.structured(
        Patches,
        prompts.UPDATE,
        task,
        context=material.excerpts(shown),
        agent=AGENT,
        max_tokens=min(TOKENS_FOR_ADDITIONS + TOKENS_AN_UPDATE * len(outdated), MOST_TOKENS),
    )


def apply(
    patches: Patches,
    draft: Draft,
    outdated: Sequence[Sentence],
    news: Collection[int],
    material: Material,
) -> list[str]:
    """Change the draft in place, leaving new words `unchecked`. Returns those that were added."""
    numbered, before = dict(enumerate(draft.sentences, 1)), list(draft.blocks)
    free = {id(sentence) for sentence in [*outdated, *_lead_ins(draft, outdated)]}
    said, added = {gist(sentence.text) for sentence in draft.sentences}, []
    # Additions go first, while every sentence that they may follow is still there.
    for addition in reversed(patches.additions):
        if anchor := numbered.get(addition.after):
            block = block_of(anchor, draft)
            is_row = isinstance(block, Table) and addition.text.lstrip().startswith("|")
            shape = block if is_row else Paragraph(sentences=[])
            new = _unchecked(parsed_for(addition.text, shape, material, draft))
            new = [sentence for sentence in new if gist(sentence.text) not in said]
            if any(number in news for sentence in new for number in sentence.passages):
                _add(new, anchor, block, draft)
                said.update(gist(sentence.text) for sentence in new)
                added += [sentence.text for sentence in new]
    for update in patches.updates:
        old = numbered.get(update.sentence)
        if old and id(old) in free and any(old is present for present in draft.sentences):
            _replace(old, update.text, draft, free, material)
    for renaming in patches.headings if outdated else ():
        _rename(renaming, draft)
    draft.blocks = without_emptied(without(draft.blocks, []), before)
    return added


def _unchecked(sentences: list[Sentence]) -> list[Sentence]:
    for sentence in sentences:
        sentence.verdict = "unchecked"
    return sentences


def _add(new: list[Sentence], anchor: Sentence, block: Block, draft: Draft) -> None:
    if isinstance(block, Table) and not isinstance(new[0], Row):
        at = next(at for at, other in enumerate(draft.blocks) if other is block)
        draft.blocks.insert(at + 1, Paragraph(sentences=new))
    elif isinstance(block, Bullets) and not block.ordered:
        at = next(at for at, item in enumerate(block.items) if anchor in item.sentences)
        block.items.insert(at + 1, Paragraph(sentences=new))
    else:
        _swap(anchor, [anchor, *new], block)


def _swap(old: Sentence, new: list[Sentence], block: Block) -> None:
    for holder in holders(block):
        holder[:] = [s for present in holder for s in (new if present is old else [present])]


def _replace(old: Sentence, text: str, draft: Draft, free: set[int], material: Material) -> None:
    block = block_of(old, draft)
    if not (isinstance(block, Table) and TABLE_RULE.search(text)):
        new = _unchecked(parsed_for(text, block, material, draft))
        if new or (not text.strip() and len(draft.sentences) > 1):
            _swap(old, new, block)
        return
    _, blocks = parse_manuscript(text, draft.language, material.evidence.passages, previous=draft)
    held = {row.text: row for row in block.rows if id(row) not in free}
    for table in [b for b in blocks if isinstance(b, Table)][:1]:
        if held.keys() <= {row.text for row in table.rows}:
            _unchecked(list(table.rows))
            block.header, block.header_styles = table.header, table.header_styles
            block.rows = [held.get(row.text, row) for row in table.rows]


def _rename(renaming: Renaming, draft: Draft) -> None:
    """Only a date or a figure makes a heading wrong."""
    old = renaming.old.lstrip("# ").strip()
    new, _ = parse_manuscript(f"# {' '.join(renaming.new.lstrip('#').split())}", draft.language, {})
    if not new or not any(map(str.isdigit, old)):
        return
    if draft.title == old and not draft.title_by_person:
        draft.title = new
    for block in draft.blocks:
        if isinstance(block, Heading) and block.text == old and not block.by_person:
            block.text = new


def _lead_ins(draft: Draft, outdated: Sequence[Sentence]) -> Iterator[Sentence]:
    """Sentences that claim nothing, but lead in to something outdated or tell of a gap."""
    yield from (s for s in absences(draft) if not s.verdict and not s.by_person)
    stale = set(map(id, outdated))
    for block, following in pairwise([*draft.blocks, Heading(text="")]):
        if any(id(s) in stale for near in (block, following) for s in sentences_in(near)):
            yield from (s for s in sentences_in(block) if not s.verdict and not s.by_person)


def _show(draft: Draft, outdated: Sequence[Sentence], tokens: float) -> str:
    """The numbered report. If it is too long, blocks with nothing outdated are left out."""
    marks = {id(s): " (may change)" for s in _lead_ins(draft, outdated)}
    marks |= {id(s): f" (OUTDATED{f': {s.reason}' if s.doubtful else ''})" for s in outdated}
    numbers = {id(sentence): number for number, sentence in enumerate(draft.sentences, 1)}
    texts, needed = [], set()
    for at, block in enumerate(draft.blocks):
        lines = [written(block)] if isinstance(block, Heading) else []
        if isinstance(block, Table):
            lines.append(f"A table with the heads {written(block).splitlines()[0]}")
        for s in sentences_in(block):
            alone = Table(header=s.cells, rows=[s]) if isinstance(s, Row) else None
            words = written(alone or Paragraph(sentences=[s])).splitlines()[-1]
            lines.append(f"{numbers[id(s)]}{marks.get(id(s), '')}: {words}")
        texts.append("\n".join(lines))
        if isinstance(block, Heading) or any(id(s) in marks for s in sentences_in(block)):
            needed.add(at)
    others = [at for at in range(len(texts)) if at not in needed]
    room = tokens - sum(estimate_tokens(texts[at]) for at in needed)
    needed.update(others[: len(within(room, (texts[at] for at in others)))])
    return paragraphs(f"# {draft.title}", *(texts[at] for at in sorted(needed)))
