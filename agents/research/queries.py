"""Writing queries: from the bare question, and in the languages of the sources."""

import re
from collections.abc import Iterable, Sequence

from pydantic import Field, create_model

from agents.errors import BadReply
from agents.kit.contracts import Source
from agents.research import prompts
from agents.research.inquiry import Inquiry
from agents.text.language import LANGUAGES, detect_language
from agents.text.words import terms

LONGEST_QUERY = 300
COMPARING = re.compile(
    r"differ|compar|contrast|versus$|vs$|untersch|vergleich|отлича|разли[чц]|разниц|сравн|фарқ",
    re.I,
)
BETWEEN_SIDES = re.compile(
    r"\s(?:and|or|vs\.?|versus|from|with|und|oder|von|и|или|от|ва|аз)\s", re.I
)


def tidy(queries: Iterable[str]) -> list[str]:
    spellings = (" ".join(query.split())[:LONGEST_QUERY] for query in queries)
    return list({query.casefold(): query for query in spellings if query}.values())


def with_words(queries: Iterable[str]) -> list[str]:
    """A model's queries, less the bare numbers that a small one gives."""
    return [query for query in tidy(queries) if any(map(str.isalpha, query))]


def opening_queries(topic: str) -> list[str]:
    """The topic, after each side of it if it is a comparison: few passages cover both sides."""
    halves = [re.findall(r"\w[\w'-]*", half) for half in BETWEEN_SIDES.split(topic)]
    sides = [
        [word for word in half if terms(word) and not COMPARING.match(word)] for half in halves
    ]
    is_comparison = any(COMPARING.match(word) for word in re.findall(r"\w+", topic))
    if not is_comparison or len(sides) != 2 or not all(sides):
        return tidy([topic])
    if len(sides[0]) == 1 < len(sides[1]):
        # In "streaming and logical replication" the two share their noun.
        sides[0].append(sides[1][-1])
    return tidy([*map(" ".join, sides), topic])


def languages_of(run: Inquiry, source: Source) -> list[str]:
    """The languages worth searching this source in."""
    if source.category == "documents":
        return run.ledger.document_languages[:2]
    return [source.language] if source.language else [run.request.language, "en"]


async def translations(
    run: Inquiry,
    queries: Sequence[str],
    sources: Iterable[Source],
    agent: str,
    *,
    translate: bool = True,
) -> dict[str, dict[str, str]]:
    """For each query, its wording by language. Its own wording comes first."""
    asked_in = detect_language(run.request.question)
    wanted = sorted({language for source in sources for language in languages_of(run, source)})
    if set(wanted) <= {asked_in}:
        # A few keywords say little about their language, so do not guess when nothing turns on it.
        return {query: {asked_in: query} for query in queries}
    wordings = {query: {detect_language(query): query} for query in queries}
    for language in wanted if translate and run.uses_model and not run.budget.is_low else ():
        if foreign := [query for query in queries if language not in wordings[query]]:
            for query, wording in zip(
                foreign, await _translate(run, foreign, language, agent), strict=False
            ):
                wordings[query][language] = wording
    return wordings


async def _translate(run: Inquiry, queries: list[str], language: str, agent: str) -> list[str]:
    count, name = len(queries), LANGUAGES.get(language, language)
    schema = create_model("Queries", queries=(list[str], Field(min_length=count, max_length=count)))
    task = "\n".join(queries) + f"\n\nTranslate each line into {name}."
    try:
        reply = await run.fast_model.structured(
            schema, prompts.TRANSLATE, task, agent=agent, max_tokens=40 + 60 * count
        )
    except BadReply as error:
        run.journal.emit("fallback", f"Queries stay untranslated. {error}", agent)
        return []
    translated = reply.model_dump()["queries"]
    return [(tidy([new]) or [old])[0] for old, new in zip(queries, translated, strict=True)]
