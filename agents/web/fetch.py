"""Downloading a page within its limits, with every hop checked."""

import asyncio
import html
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx

from agents.config import Config
from agents.errors import FootnoteError, ServiceError, UnreadablePage
from agents.web import wire
from agents.web.addresses import Address, host_of, is_listed, port_of, web_url
from agents.web.connections import Connections
from agents.web.network import page_proxy_advice
from agents.web.queues import fair_queue
from agents.web.robots import Robots

# Requests at a time to one host, and to one that FOOTNOTE_ALLOW_HOSTS names as the site's own.
HOST_CONCURRENCY, OWN_HOST_CONCURRENCY = 3, 12
MAX_STUB_BYTES = 4096
REFRESH = re.compile(r"<meta\s[^<>]*http-equiv\s*=\s*[\"']?refresh[^<>]*", re.I)
REFRESH_TARGET = re.compile(r"content\s*=\s*[\"']\s*[0-3]\s*;\s*url\s*=\s*'?([^\"']+)", re.I)
REFUSALS = {
    401: "The page needs a login",
    402: "The page is behind a paywall",
    403: "The site refused access to the page",
    404: "The page does not exist",
    410: "The page has been removed",
    451: "The page is withheld for legal reasons",
}


@dataclass(frozen=True)
class Download:
    url: httpx.URL
    body: bytes
    media_type: str


class _Patience:
    """The time that one page may take. Waiting for a turn does not use it up."""

    def __init__(self, url: httpx.URL, config: Config) -> None:
        self._url, self._is_direct = url, not config.page_proxy
        self._seconds = self._left = config.page_timeout

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        clock = asyncio.get_running_loop().time
        started = clock()
        try:
            async with asyncio.timeout(self._left):
                yield
        except TimeoutError:
            advice = page_proxy_advice(str(self._url)) if self._is_direct else ""
            raise UnreadablePage(
                f"The page took more than {self._seconds:g} seconds to load. "
                f"To wait longer, raise FOOTNOTE_PAGE_TIMEOUT.{advice}"
            ) from None
        self._left -= clock() - started


class Fetcher:
    def __init__(self) -> None:
        self.connections = Connections()
        self.robots = Robots(self.connections)

    async def fetch(self, url: httpx.URL, config: Config, owner: str) -> Download:
        patience = _Patience(url, config)
        # Some publishers set a cookie in one redirect and want it back in the next.
        cookies = httpx.Cookies()
        for _ in range(config.max_redirects + 1):
            async with patience.running():
                addresses = await self.connections.check(url, config)
            host, port = host_of(url), port_of(url)
            known: Sequence[Address | None] = addresses or [None]
            is_own = all(is_listed(host, port, address, config.allow_hosts) for address in known)
            places = OWN_HOST_CONCURRENCY if is_own else HOST_CONCURRENCY
            async with fair_queue(f"host:{host}", places).slot(owner):
                async with patience.running():
                    rules = await self.robots.check(url, config)
                if not is_own:
                    await rules.await_turn()
                async with patience.running():
                    result = await self._hop(url, config, cookies)
            if isinstance(result, Download):
                return result
            url = result
        raise UnreadablePage(
            f"The page redirects more than {config.max_redirects} times. "
            "To follow more, raise FOOTNOTE_MAX_REDIRECTS."
        )

    async def _hop(
        self, url: httpx.URL, config: Config, cookies: httpx.Cookies
    ) -> Download | httpx.URL:
        """The page, or the address that it redirects to."""
        limit = int(config.max_page_mb * wire.MB)
        async with self.connections.get(url, config, cookies) as response:
            if response.has_redirect_location:
                return _redirect(url, response.headers["location"])
            if not response.is_success:
                raise _failure(response)
            if _declared_size(response) > limit:
                raise _too_large(config)
            body, whole = await wire.read_body(response, limit)
        if not whole:
            raise _too_large(config)
        if (target := _refresh_target(body)) and (moved := _redirect(url, target)) != url:
            return moved
        return Download(url, body, response.headers.get("content-type", ""))


def _redirect(url: httpx.URL, target: str) -> httpx.URL:
    try:
        return web_url(target, url)
    except UnreadablePage as error:
        raise UnreadablePage(f"The page's redirect was not followed. {error}") from None


def _refresh_target(body: bytes) -> str:
    """Where a stub page sends browsers at once, as moved manuals and DOI resolvers do."""
    if len(body) > MAX_STUB_BYTES:
        return ""
    text = re.sub(r"(?is)<noscript.*?</noscript|<!--.*?-->", "", body.decode(errors="replace"))
    tag = REFRESH.search(text) if text.lstrip("\ufeff \t\r\n").startswith("<") else None
    target = REFRESH_TARGET.search(tag[0]) if tag else None
    return html.unescape(target[1]).strip("'") if target else ""


def _declared_size(response: httpx.Response) -> int:
    length = response.headers.get("content-length", "")
    return int(length) if length.isdecimal() else 0


def _too_large(config: Config) -> UnreadablePage:
    return UnreadablePage(
        f"The page is larger than {config.max_page_mb:g} MB. "
        "To read it, raise FOOTNOTE_MAX_PAGE_MB."
    )


def _failure(response: httpx.Response) -> FootnoteError:
    status = response.status_code
    if wire.is_passing(status):
        problem = "is limiting requests" if status == 429 else "failed to send the page"
        wait = wire.retry_after(response.headers)
        message = f"{response.url.host} {problem} (HTTP {status})."
        return ServiceError(message, retry=True, retry_after=wait)
    return UnreadablePage(f"{REFUSALS.get(status, 'The site sent no page')} (HTTP {status}).")
