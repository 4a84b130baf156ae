import re
from datetime import date
from urllib.parse import quote

from pydantic import BaseModel

from agents.api import Details, Hit, Query, Setting, Source, call_service, plain_query, plain_text

KEY = "SERPAPI_API_KEY"
SITE = "https://patents.google.com/"
MAX_QUERY_CHARS, MIN_RESULTS, MAX_RESULTS = 400, 10, 100
# SerpApi limits searches by the hour, and names no wait.
THROTTLE_SECONDS = 300
# `;` splits a query into terms; the rest are fields, groups, wildcards and exclusions.
SYNTAX = re.compile(r"[;:=()\"*?$#]|(?<!\S)[-+]+")
OPERATOR = re.compile(r"\b(AND|OR|NOT|NEAR|ADJ|WITH|SAME)\d*\b")


class Patent(BaseModel):
    patent_id: str = ""
    patent_link: str = ""
    publication_number: str = ""
    title: str = ""
    snippet: str = ""
    inventor: str = ""
    assignee: str = ""
    publication_date: str = ""
    grant_date: str = ""
    filing_date: str = ""
    priority_date: str = ""


class Metadata(BaseModel):
    status: str = ""


class Results(BaseModel):
    search_metadata: Metadata = Metadata()
    organic_results: list[Patent] | None = None


class Patents(Source):
    """Search Google Patents through SerpApi."""

    name = "patents"
    title = "Google Patents"
    api_version = 1
    category = "patents"
    settings = (Setting(KEY, "A key from serpapi.com."),)
    concurrency = 4

    async def search(self, query: Query) -> list[Hit]:
        if not (text := plain_query(query.text, MAX_QUERY_CHARS, SYNTAX, OPERATOR)):
            return []
        reply = await call_service(
            "SerpApi",
            "GET",
            self.endpoint("https://serpapi.com", "/search"),
            setting=KEY,
            address_setting="FOOTNOTE_PATENTS_URL",
            params={
                "engine": "google_patents",
                "q": text,
                "num": min(max(query.limit, MIN_RESULTS), MAX_RESULTS),
                "after": _published(query.since),
                "before": _published(query.until),
                "api_key": self.config.get(KEY),
            },
            keep=(429,),
            throttles={429: THROTTLE_SECONDS},
        )
        if reply.status == 429 and "run out of searches" in reply.reason.lower():
            raise reply.error(f"has run out of searches. Add credit, or change {KEY}.", fatal=True)
        found = reply.parse(Results)
        if found.search_metadata.status == "Error":
            raise reply.error(f"failed to search ({reply.reason or 'no reason'}).", retry=True)
        # A search that found nothing has an `error` too, and only its status tells them apart.
        if found.organic_results is None and found.search_metadata.status != "Success":
            raise reply.malformed()
        return list(filter(None, map(_hit, found.organic_results or [])))[: query.limit]


def _published(day: date | None) -> str | None:
    return f"publication:{day.isoformat().replace('-', '')}" if day else None


def _hit(patent: Patent) -> Hit | None:
    named = re.search(r"patent/([^/?#]+)(/[\w-]+)?", patent.patent_id or patent.patent_link)
    number = patent.publication_number or (named[1] if named else "")
    if not number:
        return None
    snippet, inventor = plain_text(patent.snippet), plain_text(patent.inventor)
    dates = (patent.publication_date, patent.grant_date, patent.filing_date, patent.priority_date)
    return Hit(
        url=SITE + quote(named[0] if named else f"patent/{number}/en"),
        title=plain_text(patent.title) or number,
        snippet=snippet,
        text=snippet,
        details=Details(
            patent_number=number,
            assignee=plain_text(patent.assignee),
            authors=(inventor,) if inventor else (),
            published=next(filter(None, dates), ""),
        ),
    )
