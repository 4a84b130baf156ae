"""How hard a stranger's site is asked. The test's own server plays the stranger."""

import asyncio
import time
from itertools import pairwise

import pytest
from aiohttp import web

from agents.web.fetch import HOST_CONCURRENCY
from agents.web.reader import read_page
from tests.agents.web.pages import article, config


@pytest.fixture
def stranger(site, monkeypatch):
    monkeypatch.setattr("agents.web.fetch.is_listed", lambda *arguments: False)
    return site


async def visits(site, pages, seconds=0, **settings):
    """When each page was asked for, and how many were open then."""
    seen, busy = [], set()

    async def handler(request):
        busy.add(request.path)
        seen.append((time.monotonic(), len(busy)))
        await asyncio.sleep(seconds)
        busy.remove(request.path)
        return web.Response(text=article(), content_type="text/html")

    site.routes |= {f"/{number}": handler for number in range(pages)}
    await asyncio.gather(*(read_page(f"{site.url}/{n}", config(**settings)) for n in range(pages)))
    return seen


def ask_for_delay(site, seconds):
    site.reply("/robots.txt", f"User-agent: *\nCrawl-delay: {seconds}\n".encode())


async def test_a_host_gets_few_requests_at_a_time(stranger):
    seen = await visits(stranger, 9, seconds=0.1)

    assert 2 <= max(busy for _, busy in seen) <= HOST_CONCURRENCY <= 4


async def test_a_crawl_delay_is_kept_and_is_not_the_pages_time(stranger):
    ask_for_delay(stranger, 0.6)

    seen = await visits(stranger, 3, page_timeout=1)

    assert all(later - earlier > 0.3 for (earlier, _), (later, _) in pairwise(seen))


async def test_a_crawl_delay_has_an_upper_limit(stranger, monkeypatch):
    monkeypatch.setattr("agents.web.robots.MAX_CRAWL_DELAY", 0.05)
    ask_for_delay(stranger, 86_400)

    assert len(await asyncio.wait_for(visits(stranger, 3), 20)) == 3


async def test_a_host_of_ones_own_is_not_waited_for(site):
    ask_for_delay(site, 10)

    assert len(await asyncio.wait_for(visits(site, 5), 20)) == 5
