"""The page reader: from an address to the text of an article, or the reason why not."""

import re
from pathlib import PurePosixPath

import httpx

from agents.config import Config
from agents.errors import LimitExceeded, UnreadableFile, UnreadablePage
from agents.evidence.records import Page
from agents.reading.read import read_bytes
from agents.web.addresses import web_url
from agents.web.fetch import Fetcher
from agents.web.shared import Memo, for_this_loop
from agents.web.walls import wall_in

KEEP_SECONDS = 300
KEEP_CHARS = 16_000_000
# Callers share a page only if they agree on every setting that could have refused it.
RULES = (
    "allow_hosts",
    "page_proxy",
    "max_page_mb",
    "max_redirects",
    "page_timeout",
    "max_file_mb",
    "max_file_pages",
    "max_unpacked_mb",
    "file_timeout",
)


async def read_page(url: str, config: Config, *, owner: str = "", occasion: str = "") -> Page:
    """Read the article at an address. `owner` names whose turn it takes in the host's queue.

    A page that was read lately is read again only for another `occasion`.
    Raises `UnreadablePage`, or `ServiceError` with `retry` set if another try may work.
    """
    target, reader = web_url(url), for_this_loop(_SharedReads)
    key = (str(target), occasion, *(getattr(config, rule) for rule in RULES))
    return await reader.pages.get(key, lambda: reader.read(target, config, owner))


class _SharedReads:
    def __init__(self) -> None:
        self.fetcher = Fetcher()
        self.pages: Memo[Page] = Memo(KEEP_SECONDS, KEEP_CHARS, _size)

    async def read(self, url: httpx.URL, config: Config, owner: str) -> Page:
        got = await self.fetcher.fetch(url, config, owner)
        address, name = str(got.url), PurePosixPath(got.url.path).name or got.url.host
        try:
            page = await read_bytes(got.body, name, config, url=address, media_type=got.media_type)
        except (UnreadableFile, LimitExceeded) as error:
            # The last word of an address means little to a reader.
            problem = re.sub(rf"^{re.escape(name)} ", "The page ", str(error))
            raise UnreadablePage(problem) from None
        page = page.model_copy(update={"url": address})
        if wall := wall_in(page, got.body):
            raise UnreadablePage(f"The site sent {wall} instead of an article.")
        return page

    async def aclose(self) -> None:
        await self.fetcher.connections.aclose()


def _size(page: Page) -> int:
    links = sum(2 * len(address) + len(words) for address, words in page.anchors)
    return 1000 + sum(len(part.text) + len(part.heading) for part in page.parts) + links
