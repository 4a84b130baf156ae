"""One author writes a short report whole, which reads better than sections put together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agents.asking.commission import Commission
from agents.asking.plan import Plan, Section
from agents.errors import BadReply
from agents.paper.manuscript import manuscript_title, manuscript_words, split_sections
from agents.paper.mending import is_reference_heading
from agents.writing import prompts
from agents.writing.material import Material, paragraphs
from agents.writing.outlining import as_heading
from agents.writing.parts import THIN, Part, sums_up
from agents.writing.prose import reply_tokens, tidy
from agents.writing.repeats import Said

# Beyond this length, sections written side by side are both fuller and sooner done.
LONGEST_WHOLE = 1500
# The author must see all the notes and their passages at once.
LEAST_ROOM, PASSAGE_TOKENS = 24_000, 24_000

# Is told a part's number, its heading and its text so far.
Watcher = Callable[[int, str, str], None]


@dataclass(frozen=True)
class Written:
    """A report's title and its written parts, ready for the editor."""

    title: str
    parts: list[Part]


def suits_one_author(material: Material) -> bool:
    request = material.commission.request
    is_short_enough = not request.is_short and request.expected_words <= LONGEST_WHOLE
    return is_short_enough and material.room >= LEAST_ROOM


async def draft_whole(
    material: Material,
    passages: Sequence[int],
    kept: Plan | None,
    *,
    agent: str,
    variant: int = 0,
    watcher: Watcher | None = None,
) -> Written:
    """The headings of `kept` stay, as the user's do. A text that departs from them is refused."""
    commission, words = material.commission, material.commission.request.expected_words
    fixed = kept.sections if kept else [Section(heading=h) for h in commission.brief.headings]
    listed = "\n".join(f"- {s.heading}: {s.covers}".rstrip(": ") for s in fixed)
    language = commission.request.language_name
    order = f"Write {commission.length(words)} in {language}, table cells included."
    text = await material.model.text(
        prompts.AUTHOR,
        paragraphs(
            commission.describe(),
            material.earlier_report,
            material.show_notes(share=0.3),
            fixed and f"{prompts.FIXED_SECTIONS}\n{listed}",
            order,
        ),
        context=material.excerpts(passages, PASSAGE_TOKENS),
        agent=agent,
        max_tokens=reply_tokens(words, commission.language),
        variant=variant,
        on_text=_section_by_section(watcher) if watcher else None,
    )
    opening, sections = _taken_apart(text, commission, fixed)
    orders, said = [*prompts.AUTHOR.splitlines(), commission.question, order], Said()

    def part(index: int, section: Section, body: str) -> Part:
        is_summary = sums_up(commission, section.heading, section.role)
        # The opening may say what the sections say again.
        known = None if is_summary else said
        body = tidy(body, commission.language, material.evidence, said=known, orders=orders)
        return Part(
            index=index,
            heading=section.heading,
            words=manuscript_words(body),
            passages=material.cited_in(body),
            others=[other.heading for other, _ in sections if other is not section],
            role="summary" if is_summary else "evidence",
            text=body,
        )

    parts = [part(index, *section) for index, section in enumerate(sections, 1)]
    if fixed and not all(part["text"] for part in parts):
        raise BadReply("A section that was asked for is empty.")
    if opening and all(part["role"] != "summary" for part in parts):
        # Someone who names the headings gets no other, so there the answer stands under the title.
        heading = "" if commission.brief.headings else commission.labels["summary"]
        summary = Section(heading=commission.labels["summary"], role="summary")
        parts.insert(0, part(0, summary, opening) | {"heading": heading})
    if (written := sum(part["words"] for part in parts)) < THIN * words:
        raise BadReply(f"It has {written} of {words} words.")
    title = kept.title if kept else manuscript_title(text)[:400]
    return Written(title, [part for part in parts if part["text"]])


def _taken_apart(
    text: str, commission: Commission, fixed: Sequence[Section]
) -> tuple[str, list[tuple[Section, str]]]:
    """What stands before the first heading, and each section with its text."""
    found = [(as_heading(heading)[:400], body) for heading, body in split_sections(text)]
    opening = "\n\n".join(body for heading, body in found if not heading)
    headed = [(heading, body) for heading, body in found if heading]
    if not fixed:
        if own := [(Section(heading=h), b) for h, b in headed if not is_reference_heading(h)]:
            return opening, own
        return "", [(Section(heading=commission.labels["findings"]), opening)]
    bodies = {heading.casefold(): body for heading, body in headed}
    names = [as_heading(section.heading).casefold() for section in fixed]
    if [name for name in bodies if name in names] != names:
        raise BadReply("Its headings are not those that were asked for.")
    sections = [(section, bodies[name]) for section, name in zip(fixed, names, strict=True)]
    first, body = sections[0]
    if not opening and body.startswith("**"):
        # The answer is set in bold, so this heading is the user's own name for the opening.
        sections[0] = first.model_copy(update={"role": "summary"}), body
    return opening, sections


def _section_by_section(watcher: Watcher) -> Callable[[str], None]:
    shown: dict[int, tuple[str, str]] = {}

    def show(text: str) -> None:
        sections = split_sections(text)
        first = 1 if sections and sections[0][0] else 0
        for index, section in enumerate(sections, first):
            if shown.get(index) != section:
                shown[index] = section
                watcher(index, *section)

    return show
