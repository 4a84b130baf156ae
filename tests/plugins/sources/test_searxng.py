from datetime import date, timedelta

import pytest

from agents.api import Config, Details, Hit, Query
from plugins.sources.searxng import Searxng
from tests.plugins.sources.services import FILTERED, Service


@pytest.fixture
def searxng(site):
    service = Service(site, Searxng, "/search")
    service.answers({"results": []})
    return service


async def test_results_become_hits_to_fetch(site):
    first = {"url": "https://a.example", "title": "A", "content": "Ice"}
    results = [
        {"url": None, "title": "An answer box"},
        {**first, "publishedDate": "2024-03-05T00:00:00"},
        {"url": "https://b.example", "content": "", "publishedDate": None},
        {"url": "https://c.example"},
    ]
    site.reply("/search", {"results": results, "unresponsive_engines": [["brave", "timeout"]]})
    source = Searxng(Config.load({"SEARXNG_URL": f"{site.url}/"}))
    assert await source.search(Query(text="лёд", language="ru", limit=2)) == [
        Hit(url=first["url"], title="A", snippet="Ice", details=Details(published="2024-03-05")),
        Hit(url="https://b.example"),
    ]
    assert site.seen[0].query == {"q": "лёд", "format": "json", "language": "ru"}


async def test_words_are_never_commands(searxng):
    await searxng.search("!! !g ice\u00a0:fr\n<3 \0!!w \ud83d!x C++ a:b")
    assert searxng.sent.query["q"] == "g ice fr 3 w x C++ a:b"


async def test_domains_are_sent_as_site_operators(searxng):
    await searxng.search(FILTERED)
    assert searxng.sent.query["q"] == "sea ice site:nasa.gov OR site:esa.int -site:blogs.nasa.gov"
    assert "time_range" not in searxng.sent.query


async def test_recent_start_becomes_a_time_range(searxng):
    await searxng.search(since=date.today() - timedelta(days=10))
    assert searxng.sent.query["time_range"] == "month"


async def test_hits_that_fit_the_filters_come_before_the_cut(searxng):
    hosts = ["other.example", "blogs.nasa.gov", "www.nasa.gov"]
    old = {"url": "https://esa.int/", "publishedDate": "2001-01-01"}
    searxng.answers({"results": [old, *({"url": f"https://{host}/"} for host in hosts)]})
    hits = await searxng.search(FILTERED.model_copy(update={"limit": 1}))
    assert [hit.url for hit in hits] == ["https://www.nasa.gov/"]


async def test_nothing_found_beside_a_suspended_engine_says_both(searxng):
    searxng.answers({"results": [], "unresponsive_engines": [["brave", "Suspended: CAPTCHA"]]})
    assert (hits := await searxng.search()) == []
    assert "found nothing" in hits.remark
    assert "brave: Suspended: CAPTCHA" in hits.remark


async def test_json_switched_off_says_how_to_switch_it_on(searxng):
    error = await searxng.failure("<h1>Forbidden</h1>", 403)
    assert error.fatal
    assert "search.formats" in str(error)
