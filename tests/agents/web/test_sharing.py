import asyncio

import pytest
from aiohttp import web

from agents.errors import ServiceError, UnreadablePage
from agents.web.fetch import OWN_HOST_CONCURRENCY
from agents.web.queues import fair_queue
from agents.web.reader import read_page
from agents.web.shared import Memo
from tests.agents.web.pages import SENTENCE, article, config


class Held:
    """A handler that answers only once it is released."""

    def __init__(self):
        self.release, self.arrivals, self.dropped = (
            asyncio.Event(),
            asyncio.Queue(),
            asyncio.Event(),
        )

    async def __call__(self, request):
        self.arrivals.put_nowait(request.path)
        try:
            await self.release.wait()
        except asyncio.CancelledError:
            self.dropped.set()
            raise
        return web.Response(text=article(), content_type="text/html")


async def test_runs_share_one_fetch_and_its_result(site):
    url = site.reply("/a", article())
    await asyncio.gather(*(read_page(f"{url}#{n}", config(), owner=str(n)) for n in range(5)))
    await read_page(url, config())
    assert site.paths == ["/robots.txt", "/a"]


async def test_cancelled_caller_leaves_the_fetch_to_the_others(site):
    url = site.on("/a", held := Held())
    first, second = (asyncio.create_task(read_page(url, config())) for _ in range(2))
    await held.arrivals.get()
    first.cancel()
    await asyncio.wait([first])
    held.release.set()
    assert SENTENCE in (await second).text
    assert site.paths.count("/a") == 1


async def test_fetch_that_nobody_waits_for_is_dropped_and_can_start_again(site):
    url = site.on("/a", held := Held())
    only = asyncio.create_task(read_page(url, config()))
    await held.arrivals.get()
    only.cancel()
    again = asyncio.create_task(asyncio.wait_for(read_page(url, config()), 10))
    await asyncio.wait_for(held.dropped.wait(), 5)
    held.release.set()
    assert SENTENCE in (await again).text


@pytest.mark.parametrize(
    "stricter", [{"allow_hosts": ""}, {"max_page_mb": 0.0001}, {"max_redirects": 0}]
)
async def test_kept_page_is_not_shown_to_a_stricter_config(site, stricter):
    url = site.redirect("/a", site.reply("/b", article()))
    await read_page(url, config())
    with pytest.raises(UnreadablePage, match=next(iter(stricter)).upper()):
        await read_page(url, config(**stricter))


async def test_failure_is_not_kept(site):
    with pytest.raises(ServiceError):
        await read_page(site.reply("/a", status=503), config())
    assert SENTENCE in (await read_page(site.reply("/a", article()), config())).text


async def test_host_gets_a_capped_number_of_requests_at_once(site):
    held = Held()
    reads = asyncio.gather(*(read_page(site.on(f"/{n}", held), config()) for n in range(20)))
    for _ in range(OWN_HOST_CONCURRENCY):
        await asyncio.wait_for(held.arrivals.get(), 5)
    await asyncio.sleep(0.05)
    assert 10 <= len(site.paths) - 1 == OWN_HOST_CONCURRENCY < 20
    held.release.set()
    assert len(await reads) == 20
    assert site.paths.count("/robots.txt") == 1


async def test_time_in_the_queue_does_not_count(site):
    queue = fair_queue("host:127.0.0.1", OWN_HOST_CONCURRENCY).here

    async def occupy():
        async with queue.slot("other"):
            await asyncio.sleep(0.7)

    others = asyncio.gather(*(occupy() for _ in range(OWN_HOST_CONCURRENCY)))
    read = asyncio.create_task(read_page(site.reply("/a", article()), config(page_timeout=0.6)))
    await asyncio.sleep(0.1)
    assert not site.seen
    await others
    assert SENTENCE in (await read).text


@pytest.mark.parametrize(
    ("seconds", "asked", "made"),
    [
        (60, "aa bb aa", "aa bb"),
        (60, "aa bb cc aa", "aa bb cc aa"),
        (60, "aa large large aa", "aa large large"),
        (0, "aa aa", "aa aa"),
    ],
)
async def test_memo_is_bounded_in_size_and_age(seconds, asked, made):
    memo, calls = Memo(seconds, capacity=4, weigh=len), []

    async def make(word):
        calls.append(word)
        return word

    for word in asked.split():
        assert await memo.get(word, lambda word=word: make(word)) == word
    assert calls == made.split()
