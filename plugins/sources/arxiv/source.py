import re
from contextlib import suppress
from datetime import date
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from agents.api import Details, Hit, Query, Source, call_service

ATOM, ARXIV = "{http://www.w3.org/2005/Atom}", "{http://arxiv.org/schemas/atom}"
MAX_QUERY_CHARS, MAX_RESULTS, SNIPPET_CHARS = 400, 100, 300
# An abstract seldom holds every word of a longer query, which is left to the ranking instead.
MAX_REQUIRED_WORDS = 4
# Neither names a wait, and asking again at once is said to prolong it.
THROTTLES = {406: 60, 429: 60}
WORD = re.compile(r"[^\W_]+(?:[-.][^\W_]+)*")
FILLER = re.compile(
    r"an?|and|andnot|or|not|the|of|in|on|at|to|for|from|by|with|about|as|is|are|was|were|be|do"
    r"|does|did|can|it|its|s|this|that|what|which|who|when|where|why|how"
)
WITHDRAWN = re.compile(
    r"(this \w+ (has been|is|was) |(paper|article) )?(withdrawn|retracted)\b", re.I
)


class Arxiv(Source):
    """Search preprints on arXiv, and cite their abstracts."""

    name = "arxiv"
    title = "arXiv"
    api_version = 1
    category = "papers"
    language = "en"
    concurrency = 1
    interval = 3

    async def search(self, query: Query) -> list[Hit]:
        if not (expression := _expression(query)):
            return []
        reply = await call_service(
            self.label(),
            "GET",
            self.endpoint("https://export.arxiv.org", "/api/query"),
            address_setting="FOOTNOTE_ARXIV_URL",
            params={
                "search_query": expression,
                "max_results": min(query.limit, MAX_RESULTS),
                "sortBy": "relevance",
            },
            keep=(400,),
            throttles=THROTTLES,
        )
        entries = _entries(reply.body)
        for entry in entries or []:
            if "/api/errors" in _text(entry, "id"):
                raise reply.error(f"rejected the search ({_text(entry, 'summary')[:200]}).")
        reply.check()
        if entries is None:
            raise reply.malformed()
        return [_hit(entry) for entry in entries if _stands(entry)][: query.limit]


def _expression(query: Query) -> str:
    found = dict.fromkeys(WORD.findall(query.text.strip()[:MAX_QUERY_CHARS].lower()))
    words = [f'all:"{w}"' if "-" in w else f"all:{w}" for w in found if not FILLER.fullmatch(w)]
    expression = (" AND " if len(words) <= MAX_REQUIRED_WORDS else " OR ").join(words)
    if not expression or not (query.since or query.until):
        return expression
    days = (query.since or date(1991, 1, 1), query.until or date(2999, 12, 31))
    since, until = (day.isoformat().replace("-", "") for day in days)
    return f"({expression}) AND submittedDate:[{since}0000 TO {until}2359]"


def _entries(body: bytes) -> list[Element] | None:
    with suppress(ParseError, ValueError, LookupError):
        feed = ElementTree.fromstring(body)
        if feed.tag == f"{ATOM}feed":
            return list(feed.findall(f"{ATOM}entry"))
    return None


def _text(element: Element, tag: str, space: str = ATOM) -> str:
    return " ".join(element.findtext(space + tag, "").split())


def _stands(entry: Element) -> bool:
    notes = (_text(entry, "summary"), _text(entry, "comment", ARXIV))
    return bool(_text(entry, "id")) and not any(map(WITHDRAWN.match, notes))


def _hit(entry: Element) -> Hit:
    url, abstract = _text(entry, "id"), _text(entry, "summary")
    number = re.sub(r"v\d+$", "", url.partition("/abs/")[2])
    # arXiv registers a DOI of this form for every paper; a journal's is the better one to cite.
    dois = _text(entry, "doi", ARXIV).split() or [number and f"10.48550/arXiv.{number}"]
    authors = (_text(author, "name") for author in entry.findall(f"{ATOM}author"))
    return Hit(
        url=url.replace("http://arxiv.org/", "https://arxiv.org/"),
        title=_text(entry, "title"),
        snippet=abstract[:SNIPPET_CHARS],
        text=abstract,
        details=Details(
            authors=tuple(filter(None, authors)),
            published=_text(entry, "published")[:10],
            doi=dois[0],
        ),
    )
