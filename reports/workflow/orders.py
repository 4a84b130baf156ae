"""A request as people send it, and how its gaps are filled."""

from datetime import date
from typing import Any
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from agents.asking.decisions import Gate
from agents.asking.depth import Depth
from agents.asking.request import DEFAULT_WORDS, Request
from agents.asking.wishes import Wishes, read_wishes
from agents.asking.wishes.files import safe_file_name
from agents.asking.wishes.size import LONGEST_LIST
from agents.config import Config
from agents.errors import ConfigError
from agents.evidence.records import Filters
from agents.evidence.urls import clean_domain, urls_in
from agents.kit.contracts import Source, Strategy
from agents.kit.registry import Registry
from agents.mcp.source import takes_queries
from agents.research.sources import OWN
from agents.text.language import detect_language, language_code
from agents.validation import explain
from reports.errors import Invalid

DOCUMENTS = "documents"
# The fields that the question's wording fills when they are left out.
INFERABLE = ("words", "language", "file_name")


class Order(BaseModel):
    """A field that is left out takes what the question asks for, or else the default."""

    model_config = ConfigDict(extra="forbid")

    question: str
    template: str | None = Field(default=None, description="A template's name. Other fields win.")
    strategy: str | None = None
    depth: Depth | None = Field(default=None, description="`standard` unless given.")
    words: int | None = None
    language: str | None = None
    sources: list[str] = []
    collections: list[UUID] = []
    file_name: str | None = None
    gates: list[Gate] = ["draft"]
    reviewers: dict[str, list[str]] = {}
    options: dict[str, Any] = {}
    include_domains: list[str] = Field(default=[], max_length=50)
    exclude_domains: list[str] = Field(default=[], max_length=50)
    since: date | None = None
    until: date | None = None
    max_tokens: int | None = Field(default=None, ge=1, le=10**12)
    max_cost: float | None = Field(default=None, gt=0, allow_inf_nan=False)


def default_strategy(registry: Registry) -> str:
    ready = registry.ready(Strategy)
    return next((name for name in ("hierarchical", "digest", *ready) if name in ready), "digest")


def default_sources(registry: Registry) -> list[str]:
    """The configured sources, else the keyless ones."""
    ready = {n: s for n, s in registry.ready(Source).items() if s.category not in OWN}
    return [name for name, source in ready.items() if source.configured] or list(ready)


def complete(
    order: Order, registry: Registry, earlier: Request | None = None, *, is_borrowed: bool = False
) -> Request:
    """Check an order and fill in what it leaves open. `earlier` is the request that it follows.

    One whose evidence `is_borrowed` from someone else's report may have nothing else to search.
    """
    question = _question(order.question, registry.config)
    wishes = read_wishes(question)
    strategy = plugin_for(
        registry, Strategy, order.strategy or default_strategy(registry), "strategy"
    )
    if strategy.needs_tables and not order.collections:
        raise Invalid(f"Attach a CSV or XLSX file for {strategy.name} to work on.", "collections")
    words, bullets = _size(order, wishes, earlier, registry.config)
    is_alone = is_borrowed and order.sources == [DOCUMENTS] and not order.collections
    sources = [DOCUMENTS] if is_alone else sources_of(order, registry)
    if not strategy.needs_model:
        _require_search(strategy, sources, registry)
    return Request(
        question=question,
        strategy=strategy.name,
        words=words,
        bullets=bullets,
        language=_language(order, wishes, earlier),
        headings=list(wishes.headings),
        inferred=[name for name in INFERABLE if not getattr(order, name)],
        depth=order.depth or "standard",
        sources=sources,
        filters=_filters(order),
        file_name=safe_file_name(order.file_name or wishes.file_name),
        gates=list(dict.fromkeys(order.gates)),
        options=_options(strategy, order.options),
        max_tokens=order.max_tokens,
        max_cost=order.max_cost,
    )


def _size(
    order: Order, wishes: Wishes, earlier: Request | None, config: Config
) -> tuple[int | None, int | None]:
    """The words and the bullets. A follow-up that asks for neither is as long as its parent."""
    words = order.words if order.words is not None else wishes.words
    if words is None and wishes.short:
        return None, wishes.bullets
    wants_paper = wishes.full or wishes.headings
    if words is None and earlier and not (wants_paper and earlier.is_short):
        words = max(config.min_words, min(earlier.expected_words, config.max_words))
    # A length in the field that only a sectioned report has overrides the question's format.
    return checked_words(words, config), None if (words or 0) > LONGEST_LIST else wishes.bullets


def _language(order: Order, wishes: Wishes, earlier: Request | None) -> str:
    try:
        if named := order.language or wishes.language:
            return language_code(named)
    except ValueError as error:
        raise Invalid(str(error), "language") from None
    if earlier and earlier.language != detect_language(earlier.question):
        return earlier.language
    return detect_language(order.question, earlier.language if earlier else "en")


def _question(text: str, config: Config) -> str:
    question = text.replace("\r\n", "\n").strip()
    if not question:
        raise Invalid("Type a question.", "question")
    if len(question) > config.max_question_chars:
        raise Invalid(
            f"The question has {len(question):,} characters, and the limit is "
            f"{config.max_question_chars:,} (FOOTNOTE_MAX_QUESTION_CHARS). "
            "Attach long text as a file.",
            "question",
        )
    return question


def checked_words(words: int | None, config: Config) -> int:
    if words is None:
        return max(config.min_words, min(DEFAULT_WORDS, config.max_words))
    if not config.min_words <= words <= config.max_words:
        raise Invalid(
            f"A report has {config.min_words:,} to {config.max_words:,} words "
            f"(FOOTNOTE_MIN_WORDS, FOOTNOTE_MAX_WORDS), and {words:,} were asked for.",
            "words",
        )
    return words


def plugin_for(registry: Registry, kind: type[Any], name: str, field: str) -> Any:
    try:
        return registry.get(kind, name, compiling=True)
    except ConfigError as error:
        raise Invalid(str(error), field) from None


def sources_of(order: Order, registry: Registry) -> list[str]:
    # Queries can give a document's content away, so files alone mean no web source.
    names = [*order.sources, DOCUMENTS] if order.collections else order.sources
    names = [each for name in names for each in _tools_of(name, registry) or [name]]
    names = list(dict.fromkeys(names)) or default_sources(registry)
    if DOCUMENTS in names and not order.collections:
        if len(names) == 1:
            raise Invalid("Attach files or choose a collection to search.", "collections")
        names.remove(DOCUMENTS)
    if not names and not urls_in(order.question):
        raise Invalid(
            "There is no source to search. Attach files, or set up a source such as SEARXNG_URL "
            "and list it in FOOTNOTE_SOURCES if that is set.",
            "sources",
        )
    return [plugin_for(registry, Source, name, "sources").name for name in names]


def _tools_of(server: str, registry: Registry) -> list[str]:
    """`mcp:wiki` stands for every tool of that server which the requester may use."""
    return [entry.name for entry in registry.entries if entry.name.startswith(f"{server}.")]


def _require_search(strategy: Strategy, names: list[str], registry: Registry) -> None:
    sources = [registry.get(Source, name) for name in names]
    if sources and not any(map(takes_queries, sources)):
        raise Invalid(
            f"Only a model can call these tools, and {strategy.name} uses none. "
            "Choose another strategy, or add a source that searches.",
            "sources",
        )


def _filters(order: Order) -> Filters:
    if order.since and order.until and order.since > order.until:
        raise Invalid("The date range ends before it starts.", "until")
    domains = {}
    for field in ("include_domains", "exclude_domains"):
        try:
            domains[field] = tuple(map(clean_domain, getattr(order, field)))
        except ValueError as error:
            raise Invalid(str(error), field) from None
    return Filters(since=order.since, until=order.until, **domains)


def _options(strategy: Strategy, values: dict[str, Any]) -> dict[str, Any]:
    options = strategy.all_options()
    try:
        return options.model_validate(values).model_dump(mode="json")
    except ValidationError as error:
        first = error.errors()[0]
        name, known = ".".join(map(str, first["loc"])), ", ".join(options.model_fields) or "none"
        raise Invalid(
            f"The option {name} is not valid. {explain(first)} {strategy.name} takes: {known}.",
            "options",
        ) from None
