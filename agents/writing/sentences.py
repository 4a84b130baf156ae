"""Changing single sentences of a draft. A model words the new ones, and code puts them in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field

from agents.concurrency import together
from agents.llm.model import Model
from agents.paper.banning import without_emptied
from agents.paper.draft import Block, Draft, Paragraph, Row, Sentence, Table, sentences_in
from agents.paper.manuscript import parse_manuscript, without, write_manuscript
from agents.research.ranking import in_turns
from agents.writing import prompts
from agents.writing.material import Material, paragraphs
from agents.writing.rewriting import holders
from agents.writing.scope import AGENT

AT_ONCE, TOKENS_A_SENTENCE = 6, 400
MOST_QUERIES, CONTEXT_CHARS = 5, 1500


@dataclass
class SentenceJob:
    """What is to be done to one sentence. `passages` are shown to its writer.

    One that `needs_source` is replaced only by words that cite a passage.
    """

    sentence: Sentence
    wish: str
    passages: list[int]
    needs_source: bool = False


class _Searches(BaseModel):
    queries: list[Annotated[str, Field(max_length=100)]] = Field(max_length=MOST_QUERIES)


class _Patch(BaseModel):
    sentence: int
    replace: str = Field(max_length=3000)


class _Patches(BaseModel):
    patches: list[_Patch] = Field(max_length=2 * AT_ONCE)


async def searches_for(model: Model, title: str, jobs: Sequence[SentenceJob]) -> list[str]:
    """What must be looked up before these sentences can be changed."""
    context = [f"Sentence: {job.sentence.text}\nReviewer: {job.wish}" for job in jobs]
    task = f"Report: {title}"
    reply = await model.structured(
        _Searches, prompts.SENTENCE_SEARCHES, task, context=context, agent=AGENT, max_tokens=400
    )
    return reply.queries


async def patch_sentences(
    material: Material, draft: Draft, jobs: Sequence[SentenceJob]
) -> list[SentenceJob]:
    """Change the draft in place, and return the jobs that were done. All else in it stays."""
    batches = [jobs[start : start + AT_ONCE] for start in range(0, len(jobs), AT_ONCE)]
    answers = await together(_ask(material, draft, batch) for batch in batches)
    before, done = list(draft.blocks), []
    for job, text in (pair for answer in answers for pair in answer):
        block = block_of(job.sentence, draft)
        new = parsed_for(text, block, material, draft)
        is_sourced = not job.needs_source or any(sentence.passages for sentence in new)
        if text.strip() and not (new and is_sourced):
            continue
        for holder in holders(block):
            holder[:] = [s for old in holder for s in (new if old is job.sentence else [old])]
        done.append(job)
    draft.blocks = without_emptied(without(draft.blocks, []), before)
    return done


async def _ask(
    material: Material, draft: Draft, jobs: Sequence[SentenceJob]
) -> list[tuple[SentenceJob, str]]:
    task = paragraphs(
        material.commission.describe(),
        *(_show(number, job, draft, material) for number, job in enumerate(jobs, 1)),
        f"Write in {material.commission.request.language_name}.",
    )
    reply = await material.model.structured(
        _Patches,
        prompts.SENTENCES,
        task,
        context=material.excerpts(in_turns(job.passages for job in jobs)),
        agent=AGENT,
        max_tokens=TOKENS_A_SENTENCE * (len(jobs) + 1),
    )
    texts = {patch.sentence: patch.replace for patch in reply.patches}
    return [(job, texts[number]) for number, job in enumerate(jobs, 1) if number in texts]


def _show(number: int, job: SentenceJob, draft: Draft, material: Material) -> str:
    block = block_of(job.sentence, draft)
    known = [n for n in job.sentence.passages if n in material.evidence.passages]
    sentence = job.sentence.model_copy(update={"passages": known})
    if isinstance(block, Table) and isinstance(sentence, Row):
        head, _, row = written(block.model_copy(update={"rows": [sentence]})).splitlines()
        return f"Sentence {number}, a table's row: {row}\nIts columns: {head}\nReviewer: {job.wish}"
    words = written(Paragraph(sentences=[sentence]))
    around = " ".join("[…]" if s is job.sentence else s.text for s in sentences_in(block))
    start = max(0, around.find("[…]") - CONTEXT_CHARS // 2)
    around = around[start : start + CONTEXT_CHARS]
    return f"Sentence {number}: {words}\nIt stands in: {around}\nReviewer: {job.wish}"


def parsed_for(text: str, block: Block, material: Material, draft: Draft) -> list[Sentence]:
    """Rows for a table, and prose for anything else."""
    if is_table := isinstance(block, Table):
        head = written(block.model_copy(update={"rows": []}))
        text = f"{head}\n{text.strip()}"
    _, blocks = parse_manuscript(text, draft.language, material.evidence.passages, previous=draft)
    return [s for new in blocks if isinstance(new, Table) == is_table for s in sentences_in(new)]


def written(block: Block) -> str:
    return write_manuscript(Draft(title="", blocks=[block])).strip()


def block_of(sentence: Sentence, draft: Draft) -> Block:
    return next(b for b in draft.blocks if any(s is sentence for s in sentences_in(b)))
