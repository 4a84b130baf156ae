import re

from pydantic import BaseModel

from agents.api import Details, Hit, Query, Setting, Source, call_service, iso_day, plain_query

KEY = "EXA_API_KEY"
MAX_QUERY_CHARS, MAX_RESULTS, MAX_TEXT_CHARS, SNIPPET_CHARS = 2000, 100, 10_000, 300


class Result(BaseModel):
    url: str = ""
    title: str = ""
    publishedDate: str = ""
    author: str = ""
    text: str = ""


class Results(BaseModel):
    results: list[Result]


class Exa(Source):
    """Search the web by meaning with Exa."""

    name = "exa"
    api_version = 1
    by_meaning = True
    settings = (Setting(KEY, "A key from exa.ai."),)
    concurrency = 10
    interval = 0.1

    async def search(self, query: Query) -> list[Hit]:
        if not (text := plain_query(query.text, MAX_QUERY_CHARS)):
            return []
        reply = await call_service(
            self.label(),
            "POST",
            self.endpoint("https://api.exa.ai", "/search"),
            setting=KEY,
            address_setting="FOOTNOTE_EXA_URL",
            headers={"x-api-key": self.config.get(KEY)},
            json={
                "query": text,
                "type": "auto",
                "numResults": min(query.limit, MAX_RESULTS),
                "contents": {"text": {"maxCharacters": MAX_TEXT_CHARS}},
                # Exa takes one list or the other.
                "includeDomains": query.include_domains or None,
                "excludeDomains": None if query.include_domains else query.exclude_domains or None,
                "startPublishedDate": query.since and f"{query.since}T00:00:00.000Z",
                "endPublishedDate": query.until and f"{query.until}T23:59:59.999Z",
            },
        )
        hits = [_hit(result) for result in reply.parse(Results).results if result.url]
        return hits[: query.limit]


def _hit(result: Result) -> Hit:
    text = result.text.strip()
    if len(result.text) >= MAX_TEXT_CHARS:
        # Half a sentence can say the opposite of the whole, so the cut one goes.
        whole = re.match(r"(?s).*(?:[.!?](?=\s)|[。！？\n])", text)
        text = whole[0].rstrip() if whole else text
    author = result.author.strip()
    return Hit(
        url=result.url,
        title=result.title,
        snippet=" ".join(text[:SNIPPET_CHARS].split()),
        text=text,
        details=Details(
            authors=(author,) if author else (), published=iso_day(result.publishedDate)
        ),
    )
