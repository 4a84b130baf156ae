from pydantic import BaseModel

from agents.api import (
    Config,
    Details,
    Hit,
    Query,
    Setting,
    Source,
    call_service,
    iso_day,
    plain_query,
)

KEY = "TAVILY_API_KEY"
MAX_QUERY_CHARS, MAX_RESULTS, MAX_INCLUDED, MAX_EXCLUDED = 400, 20, 300, 150
# Its limits are by the minute.
THROTTLE_SECONDS = 60
SPENT = {432: "its plan's limit", 433: "its pay-as-you-go limit"}


class Result(BaseModel):
    url: str = ""
    title: str = ""
    content: str = ""
    published_date: str = ""


class Results(BaseModel):
    results: list[Result]


class Reason(BaseModel):
    code: str | int = "no reason given"
    retry_after_seconds: float | None = None


class Refusal(BaseModel):
    error: Reason


class Tavily(Source):
    """Search the web with Tavily. Light use needs no key."""

    name = "tavily"
    api_version = 1
    settings = (Setting(KEY, "A key from tavily.com lifts the keyless limits.", required=False),)

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.key = config.get(KEY)
        # Development keys get 100 requests a minute, and production keys 1,000.
        self.interval = 0.06 if self.key and not self.key.startswith("tvly-dev-") else 0.6

    async def search(self, query: Query) -> list[Hit]:
        if not (text := plain_query(query.text, MAX_QUERY_CHARS)):
            return []
        keyless = {"X-Tavily-Access-Mode": "keyless"}
        included = query.include_domains if len(query.include_domains) <= MAX_INCLUDED else ()
        reply = await call_service(
            self.label(),
            "POST",
            self.endpoint("https://api.tavily.com", "/search"),
            setting=KEY,
            address_setting="FOOTNOTE_TAVILY_URL",
            headers={"Authorization": f"Bearer {self.key}"} if self.key else keyless,
            # No raw content: the page reader leaves out menus, sees walls and keeps PDF pages.
            json={
                "query": text,
                "max_results": min(query.limit, MAX_RESULTS),
                "include_domains": included or None,
                "exclude_domains": query.exclude_domains[:MAX_EXCLUDED] or None,
                "start_date": query.since and query.since.isoformat(),
                "end_date": query.until and query.until.isoformat(),
            },
            keep=range(400, 500),
            throttles={429: THROTTLE_SECONDS},
        )
        if not self.key and (refusal := reply.match(Refusal)):
            wait = refusal.error.retry_after_seconds
            passing = wait is not None or reply.status == 429
            problem = f"refused a search without a key ({reply.reason or refusal.error.code})."
            final = not passing and reply.status != 400
            raise reply.error(f"{problem} Set {KEY}.", retry=passing, retry_after=wait, fatal=final)
        if reply.status in SPENT:
            problem = f"has reached {SPENT[reply.status]}. Raise the limit, or change {KEY}."
            raise reply.error(problem, fatal=True)
        hits = [_hit(result) for result in reply.parse(Results).results if result.url]
        return hits[: query.limit]


def _hit(result: Result) -> Hit:
    details = Details(published=iso_day(result.published_date))
    return Hit(url=result.url, title=result.title, snippet=result.content, details=details)
