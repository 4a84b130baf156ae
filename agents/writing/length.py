"""Holding a report near its length. Nothing is ever added to reach one."""

from collections.abc import Collection, Mapping

from agents.asking.commission import Commission
from agents.evidence.records import Passage
from agents.evidence.store import Evidence
from agents.paper.draft import Draft, Heading, Paragraph, Sentence
from agents.paper.manuscript import (
    manuscript_title,
    manuscript_words,
    parse_manuscript,
    split_sections,
    trim_manuscript,
    without,
    write_manuscript,
)
from agents.text.words import count_words
from agents.writing import prompts
from agents.writing.drafting import join_sections
from agents.writing.editing import REVIEW_TOKENS, Edits, patch, show_sections
from agents.writing.material import Material, paragraphs
from agents.writing.outlining import as_heading
from agents.writing.parts import sums_up
from agents.writing.prose import tidy
from agents.writing.repeats import Said

# A text is far from its length when it is off by this share.
FAR = 0.2


def is_short_of(words: int, target: int | None) -> bool:
    return bool(target and words < target * (1 - FAR))


def is_over(manuscript: str, target: int | None) -> bool:
    return bool(target and manuscript_words(manuscript) > target * (1 + FAR))


def without_repeats(
    manuscript: str, commission: Commission, evidence: Evidence, chosen: Collection[str]
) -> str:
    """Drop each sentence that an earlier section has. The opening may say things again.

    A section that only repeats goes too, unless its heading is among those a person has `chosen`.
    """
    said, sections = Said(), split_sections(manuscript)
    for at, (heading, body) in enumerate(sections):
        if not (sums_up(commission, heading) or (not heading and len(sections) > 1)):
            rest = tidy(body, commission.language, evidence, said=said)
            sections[at] = heading, rest or (body if as_heading(heading) in chosen else "")
    return join_sections(manuscript_title(manuscript), sections)


async def shorten(material: Material, manuscript: str, target: int) -> str:
    """Have a model choose what goes."""
    sections, words = split_sections(manuscript), manuscript_words(manuscript)
    order = f"The report has {words} words. Cut {words - target} words."
    task = paragraphs(material.commission.describe(), show_sections(material, sections), order)
    reply = await material.model.structured(
        Edits, prompts.SHORTEN, task, agent="editor", max_tokens=REVIEW_TOKENS
    )
    bodies = patch(material, [body for _, body in sections], reply.edits)
    headings = (heading for heading, _ in sections)
    return join_sections(manuscript_title(manuscript), list(zip(headings, bodies, strict=True)))


def trim(manuscript: str, target: int, language: str, passages: Mapping[int, Passage]) -> str:
    """Take sentences from the ends of paragraphs, the longest first, and then whole paragraphs.

    Tables, lists, the first paragraph of each section and the conclusion stay.
    """
    title, blocks = parse_manuscript(manuscript, language, passages)
    draft = Draft(title=title, blocks=blocks, language=language)
    starts = [at for at, block in enumerate(blocks) if isinstance(block, Heading)]
    conclusion = starts[-1] if len(starts) > 2 else len(blocks) - (len(blocks) > 1)
    # Each paragraph's sentences that may go, after those that must stay.
    spare = [
        block.sentences[(at == 0 or at - 1 in starts) :]
        for at, block in enumerate(blocks[:conclusion])
        if isinstance(block, Paragraph) and not block.sentences[-1].text.endswith((":", "："))
    ]
    excess, gone = draft.words - target, list[Sentence]()
    while excess > 0 and any(spare):
        gone.append(max(reversed(spare), key=len).pop())
        excess -= count_words(gone[-1].text)
    draft.blocks = without(blocks, gone)
    return write_manuscript(draft)


def first_bullets(manuscript: str, count: int, target: int | None, language: str) -> str:
    bullets = [line for line in manuscript.splitlines() if line.startswith(("- ", "* "))][:count]
    if not bullets:
        return manuscript
    if target and is_over("\n".join(bullets), target):
        bullets = [trim_manuscript(bullet, target // len(bullets), language) for bullet in bullets]
    return join_sections(manuscript_title(manuscript), [("", "\n".join(bullets))])
