import re
import time

from pydantic import BaseModel

from agents.api import (
    Config,
    Details,
    Hit,
    Query,
    RequestLimit,
    Setting,
    Source,
    call_service,
    plain_query,
    plain_text,
)

KEY = "OPENALEX_API_KEY"
# The URL may have 4 KB, and one character can take twelve bytes of it.
MAX_QUERY_CHARS, MAX_RESULTS, SNIPPET_CHARS = 280, 100, 300
SYNTAX = re.compile(r"[?*~\"()|!\\]")
DAY = 86_400


class Author(BaseModel):
    display_name: str = ""


class Authorship(BaseModel):
    author: Author = Author()


class Location(BaseModel):
    landing_page_url: str = ""
    pdf_url: str = ""


class Work(BaseModel):
    id: str
    doi: str = ""
    title: str = ""
    publication_date: str = ""
    authorships: list[Authorship] = []
    primary_location: Location = Location()
    best_oa_location: Location = Location()
    is_retracted: bool = False
    abstract_inverted_index: dict[str, list[int]] = {}


class Works(BaseModel):
    results: list[Work]


class OpenAlex(Source):
    """Search scholarly works of every field in OpenAlex, and cite their abstracts."""

    name = "openalex"
    title = "OpenAlex"
    api_version = 1
    category = "papers"
    settings = (
        Setting(KEY, "A free key from openalex.org allows 1,000 searches a day.", required=False),
    )
    concurrency = 8
    interval = 0.02

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.request_limits = (RequestLimit(1000 if config.get(KEY) else 100, DAY),)

    @property
    def configured(self) -> bool:
        # A key only raises the budget, and must not switch off the other keyless sources.
        return False

    async def search(self, query: Query) -> list[Hit]:
        if not (text := plain_query(query.text, MAX_QUERY_CHARS, SYNTAX)):
            return []
        key = self.config.get(KEY)
        filters = {
            "is_retracted": "false",
            "from_publication_date": query.since,
            "to_publication_date": query.until,
        }
        reply = await call_service(
            self.label(),
            "GET",
            self.endpoint("https://api.openalex.org", "/works"),
            setting=KEY,
            address_setting="FOOTNOTE_OPENALEX_URL",
            headers={"Authorization": f"Bearer {key}"} if key else None,
            params={
                "search": text,
                "per_page": min(query.limit, MAX_RESULTS),
                "filter": ",".join(f"{name}:{value}" for name, value in filters.items() if value),
                "select": ",".join(Work.model_fields),
            },
            keep=(429,),
        )
        nothing_left = re.fullmatch(r"0(\.0*)?", reply.headers.get("x-ratelimit-remaining", ""))
        if reply.status == 429 and (nothing_left or "budget" in reply.reason.lower()):
            mend = f"Add credit to {KEY}" if key else f"Set {KEY} for a larger one"
            problem = f"has spent its daily budget, which renews at midnight UTC. {mend}."
            raise reply.error(problem, retry_after=DAY - time.time() % DAY, fatal=True)
        hits = [_hit(work) for work in reply.parse(Works).results if not work.is_retracted]
        return hits[: query.limit]


def _hit(work: Work) -> Hit:
    places = {at: word for word, ats in work.abstract_inverted_index.items() for at in ats}
    abstract = plain_text(" ".join(places[at] for at in sorted(places)))
    # A work with no abstract is fetched, and an open copy is the likeliest to be readable.
    open_copy = "" if abstract else work.best_oa_location.pdf_url
    authors = (authorship.author.display_name for authorship in work.authorships)
    return Hit(
        url=open_copy or work.primary_location.landing_page_url or work.doi or work.id,
        title=plain_text(work.title),
        snippet=abstract[:SNIPPET_CHARS],
        text=abstract,
        details=Details(
            authors=tuple(filter(None, authors)),
            published=work.publication_date,
            doi=re.sub(r"^https?://(dx\.)?doi\.org/", "", work.doi),
        ),
    )
