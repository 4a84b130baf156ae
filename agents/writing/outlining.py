"""Making a plan before the research, and fitting it to what the research found."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, Field, create_model

from agents.asking.commission import Commission
from agents.asking.plan import Plan, Role, Section
from agents.paper.manuscript import manuscript_title
from agents.research.notebook import Numbers
from agents.research.queries import with_words
from agents.writing import prompts
from agents.writing.material import Material, paragraphs
from agents.writing.parts import body_words

WORDS_PER_SECTION, FEWEST_SECTIONS, MOST_SECTIONS = 190, 2, 14
# The opening, the limits and the sources are written by the editor or by code.
NOT_SECTIONS = {"executive summary", "summary", "references", "sources", "bibliography"}
SCOUTED_TOKENS = 4000


class _Section(BaseModel):
    heading: str = Field(max_length=90)
    covers: str = Field(default="", max_length=1200)
    items: Numbers = Field(default=[], max_length=12)
    words: int = 0
    role: Role = "evidence"


class _Sketched(_Section):
    covers: str = Field(default="", max_length=300)


class _Planned(_Sketched):
    queries: list[Annotated[str, Field(max_length=100)]] = Field(default=[], max_length=3)


class _Outlined(_Section):
    passages: Numbers = Field(default=[], max_length=40)


@cache
def _schema(section: type[BaseModel], fewest: int, most: int) -> type[BaseModel]:
    answer: dict[str, Any] = {"answer": (str, Field(default="", max_length=900))}
    return create_model(
        "Outline",
        **answer if section is _Outlined else {},
        title=(str, Field(max_length=110)),
        sections=(list[section], Field(min_length=fewest, max_length=most)),  # type: ignore[valid-type]
    )


async def draw_up(
    material: Material,
    scouted: Sequence[int],
    plain: Plan,
    *,
    agent: str,
    previous: Plan | None = None,
    comment: str = "",
    with_queries: bool = True,
) -> Plan:
    """Plan from what a first search found, or change a plan as a reviewer asks.

    `plain` supplies what the model leaves empty.
    """
    commission = material.commission
    own = [] if previous else [Section(heading=heading) for heading in commission.brief.headings]
    if previous:
        present = previous.model_dump_json(include={"title", "sections"})
        order = f"Present plan: {present}\nChange it as the reviewer asks, and keep the rest: "
        order, bounds = order + comment, (1, 2 * MOST_SECTIONS)
    else:
        order, bounds = _order(commission, own)
    order += "" if with_queries else " There is no further search, so give no queries."
    reply = await material.model.structured(
        _schema(_Planned if with_queries else _Sketched, *bounds),
        prompts.PLAN,
        paragraphs(commission.describe(), material.earlier_report, order, _language(commission)),
        context=material.excerpts(scouted, SCOUTED_TOKENS),
        agent=agent,
        max_tokens=200 + 220 * bounds[1],
    )
    return _read(reply, commission, own, plain)


async def fit_to_notes(
    material: Material, kept: Plan | None, passages: Sequence[int], plain: Plan, *, agent: str
) -> Plan:
    """Settle the answer, and who says what. The headings of `kept` stay, as the user's do."""
    commission = material.commission
    own = [Section(heading=heading) for heading in commission.brief.headings]
    own = kept.sections if kept else own
    order, bounds = _order(commission, own)
    reply = await material.model.structured(
        _schema(_Outlined, *bounds),
        prompts.OUTLINE,
        paragraphs(
            commission.describe(),
            material.earlier_report,
            material.show_notes(share=0.5),
            order,
            _language(commission),
        ),
        context=[] if material.notes else material.excerpts(passages),
        agent=agent,
        max_tokens=400 + 420 * bounds[1],
    )
    fitted = _read(reply, commission, own, plain)
    changes = {"sections": fitted.sections, "answer": fitted.answer}
    return kept.model_copy(update=changes) if kept else fitted


def _order(commission: Commission, own: Sequence[Section]) -> tuple[str, tuple[int, int]]:
    """What to plan, and the fewest and most sections that the reply may have."""
    words = body_words(commission, own)
    if own:
        listed = "\n".join(f"- {s.heading}: {s.covers}".rstrip(": ") for s in own)
        order = "The sections are fixed, in this order. One that sums up has the role summary."
        return f"{order}\n{listed}\nTogether they have {words} words.", (len(own), len(own))
    count = min(max(round(words / WORDS_PER_SECTION), FEWEST_SECTIONS), MOST_SECTIONS)
    order = f"Plan about {count} sections, with {words} words in all."
    return order, (max(count * 2 // 3, FEWEST_SECTIONS), count + 2)


def _language(commission: Commission) -> str:
    return f"The title and the headings are in {commission.request.language_name}."


def _read(reply: Any, commission: Commission, own: Sequence[Section], plain: Plan) -> Plan:
    def section(heading: str, given: Any, queries: Sequence[str] = ()) -> Section:
        return Section(
            heading=heading,
            queries=list(queries) or with_words(getattr(given, "queries", [])),
            covers=given.covers.strip(),
            items=[n for n in dict.fromkeys(given.items) if 0 < n <= len(commission.brief.items)],
            passages=getattr(given, "passages", []),
            words=max(given.words, 0),
            role="judgment" if given.role == "summary" and not own else given.role,
        )

    if own:
        by_name = {as_heading(given.heading).casefold(): given for given in reply.sections}
        sections = [
            section(s.heading, by_name.get(s.heading.casefold(), given), s.queries)
            for s, given in zip(own, reply.sections, strict=True)
        ]
    else:
        reserved = {*NOT_SECTIONS, commission.labels["summary"].casefold()}
        named = {
            heading.casefold(): section(heading, given)
            for given in reply.sections
            if (heading := as_heading(given.heading)) and heading.casefold() not in reserved
        }
        sections = list(named.values()) or plain.sections
    return Plan(
        title=as_heading(reply.title) or plain.title,
        sections=sections,
        answer=getattr(reply, "answer", "").strip(),
    )


def as_heading(text: str) -> str:
    """A model's words as a plain heading."""
    return manuscript_title(f"# {' '.join(text.split()).lstrip('# ')}").rstrip(".:")
