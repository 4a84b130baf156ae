import asyncio
import time
from bisect import bisect_right

import pytest
from asgiref.sync import async_to_sync
from hypothesis import given
from hypothesis import strategies as st

from agents.config import Config
from agents.errors import ConfigError, NoEvidence, ServiceError
from agents.evidence.records import Query
from agents.kit.contracts import Source
from agents.research.pacing import Pacer, Skipped
from agents.testing.ledger import MemoryPaces
from agents.testing.loopback import Response
from agents.web.pace import RequestLimit, Traffic, parse_limits
from plugins.sources.arxiv import Arxiv
from plugins.sources.openalex import OpenAlex
from plugins.sources.searxng import Searxng
from plugins.sources.tavily import Tavily
from plugins.sources.wikipedia import Wikipedia
from reports.runner.paces import StoredPaces
from tests.agents.web.loopback import serving

ARTICLES = {"query": {"pages": [{"pageid": n, "title": "Ice", "extract": "Ice."} for n in (1, 2)]}}
KEYLESS_REFUSAL = {"error": {"code": "cap", "message": "Cap reached", "retry_after_seconds": 900}}


@pytest.fixture
async def site():
    async with serving() as site:
        yield site


def at(site, plugin, **settings):
    return plugin(Config.load({f"FOOTNOTE_{plugin.name.upper()}_URL": site.url, **settings}))


async def search(source, paces, patience=5):
    async with Pacer(source, paces).turn(patience):
        return await source.search(Query(text="sea ice"))


@given(st.lists(st.floats(0, 20), max_size=60), st.integers(1, 5), st.floats(0, 3))
def test_no_stretch_holds_too_many_requests_and_a_named_wait_is_enough(gaps, most, interval):
    limits, traffic, now, sent = [RequestLimit(most, 10), RequestLimit(7, 60)], Traffic(), 1.0, []
    for gap in gaps:
        now += gap
        if wait := traffic.take_turn(now, interval, limits):
            now += wait.seconds + 1e-6
            assert traffic.take_turn(now, interval, limits) is None
        assert not sent or now - sent[-1] >= interval - 1e-6
        sent.append(now)
    for limit in limits:
        for first, start in enumerate(sent):
            assert bisect_right(sent, start + limit.seconds) - first <= limit.requests
    assert len(traffic.sent) <= 7


async def test_wikipedia_gets_ten_requests_a_minute_and_more_with_a_contact(site):
    site.reply("/w/api.php", ARTICLES)
    paces, source = MemoryPaces(), at(site, Wikipedia)
    found = await asyncio.gather(*(search(source, paces) for _ in "x" * 20), return_exceptions=True)
    skipped = [error for error in found if isinstance(error, Skipped)]
    assert len(site.seen) == 10
    assert 5 <= sum(isinstance(hits, list) for hits in found) == 20 - len(skipped)
    assert all("10 per minute" in str(e) and "FOOTNOTE_CONTACT" in str(e) for e in skipped)

    named = at(site, Wikipedia, FOOTNOTE_CONTACT="desk@example.org")
    await asyncio.gather(*(search(named, paces) for _ in range(20)))
    assert len(site.seen) == 10 + 20 * 3


@pytest.mark.parametrize(
    ("plugin", "path", "answer", "words"),
    [
        (Arxiv, "/api/query", (b"", 406), r"60 s\. arXiv is limiting requests"),
        (Arxiv, "/api/query", (b"Rate exceeded.", 429), "60 s"),
        (Tavily, "/search", (KEYLESS_REFUSAL, 429), "15 minutes.*Set TAVILY_API_KEY"),
        (Searxng, "/search", (b"", 503, {"Retry-After": "9999999"}), "24 hours"),
        (OpenAlex, "/works", ({}, 429, {"X-RateLimit-Remaining": "0"}), "daily budget"),
    ],
)
async def test_a_throttled_service_is_left_alone(site, plugin, path, answer, words):
    site.reply(path, *answer)
    paces, source = MemoryPaces(), at(site, plugin)
    with pytest.raises(ServiceError):
        await search(source, paces)
    with pytest.raises(Skipped, match=words):
        await search(source, paces, patience=0.5)
    assert len(site.seen) == 1


async def test_a_slow_database_loses_no_turn(site):
    class SlowPaces(MemoryPaces):
        async def take_turn(self, *arguments):
            await asyncio.sleep(0.1)
            return await super().take_turn(*arguments)

    site.reply("/search", {"results": []})
    assert await search(at(site, Tavily), SlowPaces(), patience=0.02) == []


async def test_a_new_key_lifts_the_pause(site):
    site.reply("/search", KEYLESS_REFUSAL, 429)
    with pytest.raises(ServiceError):
        await search(at(site, Tavily), paces := MemoryPaces())
    site.reply("/search", {"results": []})
    assert await search(at(site, Tavily, TAVILY_API_KEY="tvly-0123456789"), paces) == []


def test_limits_hold_between_connections_and_skipped_searches_book_nothing(transactional_db):
    class Archive(Source):
        name, api_version, interval, calls = "archive", 1, 0.2, []

        async def search(self, query):
            self.calls.append(time.time())
            return []

    async def crowd():
        searches = (search(Archive(Config()), StoredPaces(), 0.5) for _ in range(40))
        await asyncio.gather(*searches, return_exceptions=True)
        await asyncio.sleep(0.2)
        assert await search(Archive(Config()), StoredPaces(), 5) == []

        limits = [RequestLimit(5, 86_400)]
        waits = await asyncio.gather(*(StoredPaces().take_turn("a", 0, limits) for _ in range(12)))
        assert waits.count(None) == 5
        await StoredPaces().pause("b", 60, "It said so.")
        assert (await StoredPaces().take_turn("b", 0, ())).pause_reason == "It said so."

    async_to_sync(crowd)()
    assert len(Archive.calls) <= 4


def test_a_spent_source_is_skipped_and_said_to_be(trial):
    class Archive(Source):
        name, api_version, calls = "archive", 1, []

        async def search(self, query):
            self.calls.append(query.text)
            return []

    settings = {"FOOTNOTE_ARCHIVE_LIMIT": "1/day"}
    run = trial(plugins=[Searxng, Archive], settings=settings, gates=["plan"]).decide("approve")

    (warning,) = run.progress("warning")
    assert len(Archive.calls) == 1
    assert "Archive is skipped" in warning
    assert "1 per day" in warning
    assert run.draft.claims


def test_a_run_with_nothing_else_waits_out_the_named_delay(trial, web, monkeypatch):
    class Down(Source):
        name, api_version = "down", 1

        async def search(self, query):
            raise ServiceError("Down.", fatal=True)

    class Throttled(Searxng):
        category, refused_at, asked = "papers", 0, []

        async def search(self, query):
            if not Throttled.refused_at:
                Throttled.refused_at = time.time()
                raise ServiceError("Slow down.", retry=True, retry_after=0.3)
            self.asked.append(time.time())
            return await super().search(query)

    monkeypatch.setattr("agents.research.sources.TURN_BESIDE_OTHERS", 0.01)
    run = trial(plugins=[Throttled, Down])

    assert run.draft.claims
    assert min(Throttled.asked) >= Throttled.refused_at + 0.3
    assert not any("is skipped" in warning for warning in run.progress("warning"))


def test_nothing_found_beside_a_suspended_engine_is_no_failed_search(trial, web):
    body = b'{"results": [], "unresponsive_engines": [["brave", "Suspended: CAPTCHA"]]}'
    web.answer = lambda path: Response([body])

    with pytest.raises(NoEvidence, match=r"worked but found no results.*brave: Suspended"):
        trial()

    assert len(web.queries) == len(set(web.queries))


def test_the_limit_setting():
    assert list(map(str, parse_limits("50/Hour, 250 / month", "S"))) == [
        "50 per hour",
        "250 per month",
    ]
    assert parse_limits("off", "S") == ()
    for wrong in ("50", "0/day", "5/week", "99999/day", "1/day,"):
        with pytest.raises(ConfigError, match="S is not valid"):
            parse_limits(wrong, "S")
