"""What sites allow in their robots.txt, read as RFC 9309 says."""

import asyncio
from dataclasses import dataclass

import httpx
from protego import Protego

from agents.config import Config
from agents.errors import ServiceError, UnreadablePage
from agents.web import wire
from agents.web.addresses import web_url
from agents.web.connections import Connections
from agents.web.queues import spaced
from agents.web.shared import Memo

# The least that the RFC asks a reader to parse and to follow.
MAX_BYTES = 500 * 1024
MAX_REDIRECTS = 5
# A site that asks for more gets this: at a page a minute, no report could use it.
MAX_CRAWL_DELAY = 10


@dataclass
class Rules:
    parsed: Protego
    size: int
    site: str

    async def await_turn(self) -> None:
        """Keep the site's `Crawl-delay` between the starts of two requests."""
        if delay := self.parsed.crawl_delay(wire.ROBOT_NAME):
            async with spaced(self.site, min(delay, MAX_CRAWL_DELAY)):
                pass


class Robots:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._rules: Memo[Rules] = Memo(3600, 2 * wire.MB, lambda rules: rules.size + 1024)

    async def check(self, url: httpx.URL, config: Config) -> Rules:
        """Refuse a page that its site has closed to Footnote."""
        file = url.copy_with(raw_path=b"/robots.txt")
        key = (str(file), config.allow_hosts, config.page_proxy, config.page_timeout)
        rules = await self._rules.get(key, lambda: self._load(file, config))
        if not rules.parsed.can_fetch(str(url), wire.ROBOT_NAME):
            raise UnreadablePage(f"The robots.txt of {url.host} does not allow reading this page.")
        return rules

    async def _load(self, url: httpx.URL, config: Config) -> Rules:
        try:
            async with asyncio.timeout(config.page_timeout):
                text = await self._download(url, config)
        except UnreadablePage:
            # A file that leads nowhere we may go counts as absent. The page has its own checks.
            text = ""
        parsed = await asyncio.to_thread(Protego.parse, text) if text else Protego.parse("")
        return Rules(parsed, len(text), str(url))

    async def _download(self, url: httpx.URL, config: Config) -> str:
        cookies = httpx.Cookies()
        for _ in range(MAX_REDIRECTS + 1):
            async with self._connections.get(url, config, cookies) as response:
                if wire.is_passing(status := response.status_code):
                    raise ServiceError(
                        f"{url.host} failed to send its robots.txt (HTTP {status}), so it is not "
                        "known whether the page may be read.",
                        retry=True,
                        retry_after=wire.retry_after(response.headers),
                    )
                body, whole = await wire.read_body(response, MAX_BYTES)
            if response.is_success:
                text = body.decode("utf-8-sig", errors="replace")
                return text if whole else text.rpartition("\n")[0]
            if not response.has_redirect_location:
                break
            url = web_url(response.headers["location"], url)
        return ""
