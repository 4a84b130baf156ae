import re
from datetime import date

from pydantic import BaseModel

from agents.api import Details, Hit, PartialHits, Query, Setting, Source, call_service, iso_day

MAX_QUERY_CHARS = 400
# Engines ignore the end of a long query. The rest of a list is applied to the results.
MAX_SITES = 8
TIME_RANGES = {"day": 1, "week": 7, "month": 28, "year": 365}
# A word that starts with one of these picks an engine, a language or a timeout, or redirects.
COMMAND = re.compile(r"(?<!\S)[!:<]+")


class Result(BaseModel):
    url: str = ""
    title: str = ""
    content: str = ""
    publishedDate: str = ""


class Results(BaseModel):
    results: list[Result]
    unresponsive_engines: list[list[object]] = []


class Searxng(Source):
    """Search the web through your own SearXNG server."""

    name = "searxng"
    title = "SearXNG"
    api_version = 1
    settings = (Setting("SEARXNG_URL", "The server's address, such as http://localhost:8080."),)
    concurrency = 64

    @property
    def base(self) -> str:
        return self.address(self.config.get("SEARXNG_URL")).removesuffix("/search")

    @property
    def configured(self) -> bool:
        return bool(self.base)

    def needs(self) -> str:
        return "" if self.base else super().needs()

    async def search(self, query: Query) -> list[Hit]:
        words = " ".join(query.text.replace("\0", " ").encode(errors="ignore").decode().split())
        if not (text := COMMAND.sub("", words)[:MAX_QUERY_CHARS].split()):
            return []
        reply = await call_service(
            self.label(),
            "GET",
            f"{self.base}/search",
            address_setting="SEARXNG_URL",
            params={
                "q": " ".join(text + _sites(query)),
                "format": "json",
                "language": query.language if _is_code(query.language) else None,
                "time_range": _time_range(query.since),
            },
            keep=(403,),
        )
        if reply.status == 403:
            raise reply.error(
                "refused to answer in JSON (HTTP 403). Add json to search.formats in the "
                "settings.yml of the server at SEARXNG_URL.",
                fatal=True,
            )
        found = reply.parse(Results)
        hits = [_hit(r) for r in found.results if r.url.startswith(("http://", "https://"))]
        # Not every engine knows `site:`, so hits that do fit must not be the ones cut off.
        hits.sort(key=lambda hit: not _fits(hit, query))
        if hits or not found.unresponsive_engines:
            return hits[: query.limit]
        # An engine stays suspended for long, and the reply does not say which did answer.
        failed = ", ".join(sorted(": ".join(map(str, e[:2])) for e in found.unresponsive_engines))
        remark = f"SearXNG found nothing, and these of its engines did not answer: {failed[:200]}."
        return PartialHits([], remark)


def _is_code(language: str) -> bool:
    return bool(re.fullmatch(r"[a-z]{2,3}(-[a-zA-Z]{2})?", language))


def _time_range(since: date | None) -> str | None:
    """The shortest range that reaches back far enough, if any does."""
    age = (date.today() - (since or date.min)).days
    return next((name for name, days in TIME_RANGES.items() if age < days), None)


def _sites(query: Query) -> list[str]:
    wanted = query.include_domains if len(query.include_domains) <= MAX_SITES else ()
    either = " OR ".join(f"site:{domain}" for domain in wanted)
    unwanted = [f"-site:{domain}" for domain in query.exclude_domains[:MAX_SITES]]
    return [either, *unwanted] if either else unwanted


def _fits(hit: Hit, query: Query) -> bool:
    host = "." + re.split(r"[/:?#]", hit.url.partition("://")[2].lower())[0]
    wanted = tuple(f".{domain}" for domain in query.include_domains)
    unwanted = tuple(f".{domain}" for domain in query.exclude_domains)
    day = hit.details.published
    in_range = not day or str(query.since or day) <= day <= str(query.until or day)
    return in_range and host.endswith(wanted or "") and not host.endswith(unwanted)


def _hit(result: Result) -> Hit:
    details = Details(published=iso_day(result.publishedDate))
    return Hit(url=result.url, title=result.title, snippet=result.content, details=details)
