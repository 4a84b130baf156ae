import re
from contextlib import suppress
from importlib.metadata import version
from urllib.parse import quote

from pydantic import BaseModel

from agents.api import (
    Config,
    Hit,
    Query,
    RequestLimit,
    ServiceError,
    Setting,
    Source,
    call_service,
    plain_query,
)

CONTACT = "FOOTNOTE_CONTACT"
MAX_QUERY_CHARS, MAX_RESULTS, SNIPPET_CHARS = 300, 20, 300
# A whole article costs a request of its own. Hits further down keep their introduction.
WHOLE_ARTICLES, WHOLE_ARTICLES_UNNAMED = 3, 1
MINUTE = 60
EDITIONS = {"nb": "no", "fil": "tl", "yue": "zh-yue"}
SYNTAX = re.compile(r"[:\"*?~\\|&()#]|(?<!\S)[-!+]+")
PASSING = re.compile(r"ratelimited|maxlag|readonly|too-busy|backend-error|internal_api_error")


class Article(BaseModel):
    pageid: int = 0
    index: int = 0
    title: str = ""
    extract: str = ""
    pageprops: dict[str, object] = {}


class Articles(BaseModel):
    pages: list[Article] = []


class Problem(BaseModel):
    code: str = ""


class Answer(BaseModel):
    batchcomplete: bool | str | None = None
    query: Articles | None = None
    error: Problem | None = None


class Wikipedia(Source):
    """Search Wikipedia in the language of the query."""

    name = "wikipedia"
    api_version = 1
    category = "reference"
    settings = (
        Setting(
            CONTACT,
            "With your email address or site, Wikipedia allows 200 requests a minute.",
            required=False,
        ),
    )
    concurrency = 3

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.contact = config.get(CONTACT)
        self.request_limits = (RequestLimit(200 if self.contact else 10, MINUTE),)

    @property
    def configured(self) -> bool:
        return False

    async def search(self, query: Query) -> list[Hit]:
        if not (text := plain_query(query.text, MAX_QUERY_CHARS, SYNTAX)):
            return []
        site = f"https://{_edition(query.language)}.wikipedia.org"
        found = await self._ask(
            site,
            generator="search",
            gsrsearch=text,
            gsrlimit=min(query.limit, MAX_RESULTS),
            prop="extracts|pageprops",
            ppprop="disambiguation",
            exintro=1,
            exlimit=MAX_RESULTS,
        )
        articles = [a for a in found if a.pageid and "disambiguation" not in a.pageprops]
        articles.sort(key=lambda article: article.index)
        # One at a time, to keep within `concurrency`. If one fails, its introduction stands.
        with suppress(ServiceError):
            for article in articles[: WHOLE_ARTICLES if self.contact else WHOLE_ARTICLES_UNNAMED]:
                for whole in await self._ask(site, prop="extracts", pageids=article.pageid):
                    article.extract = whole.extract or article.extract
        return [_hit(site, article) for article in articles[: query.limit]]

    async def _ask(self, site: str, **params: str | int) -> list[Article]:
        agent = {"User-Agent": f"Footnote/{version('footnote-research')} ({self.contact})"}
        reply = await call_service(
            self.label(),
            "GET",
            self.endpoint(site, "/w/api.php"),
            setting=CONTACT,
            address_setting="FOOTNOTE_WIKIPEDIA_URL",
            headers=agent if self.contact else None,
            params=dict(action="query", format="json", formatversion=2, explaintext=1, **params),
            throttles={429: MINUTE},
        )
        answer = reply.parse(Answer)
        if answer.error:
            problem = f"refused the search ({reply.reason or answer.error.code})."
            wait = reply.retry_after or (MINUTE if answer.error.code == "ratelimited" else None)
            raise reply.error(
                problem, retry=bool(PASSING.search(answer.error.code)), retry_after=wait
            )
        if answer.query is None and answer.batchcomplete is None:
            raise reply.malformed()
        return answer.query.pages if answer.query else []


def _edition(language: str) -> str:
    """The code becomes part of a host name, so nothing but a code will do."""
    code = re.split(r"[-_]", language.lower())[0]
    return EDITIONS.get(code, code) if re.fullmatch(r"[a-z]{2,3}", code) else "en"


def _hit(site: str, article: Article) -> Hit:
    lines = (
        re.sub(r"^(==+) (.*) \1$", r"\2", line.strip()) for line in article.extract.split("\n")
    )
    text = "\n\n".join(filter(None, lines))
    return Hit(
        url=f"{site}/wiki/{quote(article.title.replace(' ', '_'), safe='/:,()')}",
        title=article.title,
        snippet=" ".join(text[:SNIPPET_CHARS].split()),
        text=text,
    )
