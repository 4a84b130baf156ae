"""Writing the parts of a report and putting them together."""

from collections.abc import Callable, Sequence

from agents.asking.commission import Commission
from agents.evidence.store import Evidence
from agents.paper.draft import Draft, Paragraph, Table, sentences_in
from agents.paper.manuscript import escape_markdown, parse_manuscript, write_manuscript
from agents.text.sentences import ends_sentence
from agents.text.words import count_words
from agents.writing.material import MARKER, Material, paragraphs
from agents.writing.parts import Part, sections_of, sums_up
from agents.writing.prose import tidy, write_bullets, write_prose

FEWEST_SENTENCE_WORDS = 4
WRITTEN_SHARE = 0.2


async def draft_part(
    material: Material,
    part: Part,
    written: Sequence[Part] = (),
    *,
    agent: str,
    advice: str = "",
    variant: int = 0,
    on_text: Callable[[str], None] | None = None,
) -> str:
    """The text of one part. `written` are the parts that its writer can already read."""
    commission, heading, words = material.commission, part["heading"], part["words"]
    others = f"Other writers cover: {'; '.join(part['others'])}" if part["others"] else ""
    so_far = "\n\n".join(f"## {name}\n\n{text}" for name, text in sections_of(written))
    so_far = material.excerpt_of(so_far, WRITTEN_SHARE)
    task = paragraphs(
        commission.describe(),
        material.earlier_report,
        material.show_notes(part.get("items", ())),
        part.get("outline") or others,
        so_far and f"Already written. Build on it, and do not repeat it:\n\n{so_far}",
        advice,
        f"Your section: {heading}\n{part.get('covers', '')}".strip() if heading else "",
        "" if heading else "Your part is the whole answer.",
    )
    context = material.excerpts(part["passages"])
    if count := commission.request.bullets:
        task += f"\nThis is take {variant + 1}." if variant else ""
        return await write_bullets(material, task, context, count, words, agent=agent)
    return await write_prose(
        material, task, context, words, agent=agent, variant=variant, on_text=on_text
    )


def opening(
    commission: Commission, evidence: Evidence, summary: Sequence[str], parts: Sequence[Part]
) -> tuple[str, str]:
    """The heading and the text that go before the sections.

    With no usable summary, the first sentence of each section makes one.
    """
    language, sentences = commission.language, " ".join(filter(_is_sentence, summary))
    firsts = (_first_sentence(body, language, evidence) for _, body in sections_of(parts))
    text = tidy(sentences, language, evidence, orders=[commission.question]) or " ".join(firsts)
    # Someone who names the headings gets no other, so there the answer stands under the title.
    return "" if commission.brief.headings else commission.labels["summary"], text.strip()


def needs_opening(commission: Commission, parts: Sequence[Part]) -> bool:
    has_own = any(sums_up(commission, part["heading"], part.get("role", "")) for part in parts)
    return not (commission.request.is_short or has_own)


def join_sections(title: str, sections: Sequence[tuple[str, str]]) -> str:
    pieces = [f"## {heading}\n\n{body}" if heading else body for heading, body in sections if body]
    return "\n\n".join([f"# {escape_markdown(title)}", *pieces]) + "\n"


def _first_sentence(body: str, language: str, evidence: Evidence) -> str:
    _, blocks = parse_manuscript(body, language, evidence.passages)
    prose = (s for block in blocks if not isinstance(block, Table) for s in sentences_in(block))
    first = next((sentence for sentence in prose if _is_sentence(sentence.text)), None)
    if first is None:
        return ""
    return write_manuscript(Draft(title="", blocks=[Paragraph(sentences=[first])])).strip()


def _is_sentence(text: str) -> bool:
    words = MARKER.sub("", text).replace("**", "").strip()
    return count_words(words) >= FEWEST_SENTENCE_WORDS and ends_sentence(words)
