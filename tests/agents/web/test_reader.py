import asyncio
import gzip
import tracemalloc
import zlib

import pytest
import typst
from aiohttp import web

from agents.errors import ServiceError, UnreadablePage
from agents.web.reader import read_page
from tests.agents.web.loopback import closed_port
from tests.agents.web.pages import SENTENCE, article, config

HTML = article().encode()


async def test_reads_the_article_at_its_final_address(site):
    head = """<meta name="citation_doi" content="10.1234/ice">
    <meta name="citation_publication_date" content="2024/03/05">"""
    final = site.reply("/news/ice", article(head=head))
    page = await read_page(site.redirect("/old", "/news/ice#top"), config())
    assert (page.url, page.title) == (final, "Glaciers")
    assert SENTENCE in page.text
    assert "Site menu" not in page.text
    assert page.links == (f"{site.url}/news/survey", f"{site.url}/menu")
    assert (page.details.doi, page.details.published) == ("10.1234/ice", "2024-03-05")
    assert site.seen[-1].headers["User-Agent"].startswith("Footnote/")


async def test_patent_page_keeps_number_assignee_and_date(site):
    head = """<meta name="citation_patent_number" content="US:1234567">
    <meta name="DC.contributor" content="Example Corp" scheme="assignee">
    <meta name="DC.date" content="2023-05-02" scheme="issue">"""
    details = (await read_page(site.reply("/patent", article(head=head)), config())).details
    assert details.patent_number == "US1234567"
    assert (details.assignee, details.published) == ("Example Corp", "2023-05-02")


async def test_goes_by_content_rather_than_suffix_or_header(site):
    pdf = site.reply(
        "/a.html", typst.compile(SENTENCE.encode()), 200, {"Content-Type": "text/html"}
    )
    html = site.reply("/b.pdf", HTML, headers={"Content-Type": "application/pdf"})
    assert (await read_page(pdf, config())).parts[0].page == 1
    assert (await read_page(html, config())).title == "Glaciers"


async def test_charset_in_the_header_is_used(site):
    text = "Ледники Памира почти не теряли массу до 2018 года."
    headers = {"Content-Type": "text/html; charset=koi8-r"}
    url = site.reply("/ru", article(text).encode("koi8-r"), headers=headers)
    assert text in (await read_page(url, config())).text


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("gzip", gzip.compress(HTML)),
        ("gzip", gzip.compress(HTML[:100]) + gzip.compress(HTML[100:]) + b"\0\0\0"),
        ("deflate", zlib.compress(HTML)),
        ("deflate", zlib.compress(HTML, wbits=-15)),
    ],
    ids=["gzip", "members", "zlib", "bare"],
)
async def test_compressed_pages_are_read(site, encoding, body):
    url = site.reply("/z", body, headers={"Content-Encoding": encoding})
    assert "thin at every height" in (await read_page(url, config())).text


@pytest.mark.parametrize(
    ("encoding", "body", "cause"),
    [
        ("gzip", gzip.compress(HTML)[:-40], "cut short"),
        ("gzip", b"\x1f\x8b" + HTML, "damaged"),
        ("br", HTML, "not asked for"),
    ],
    ids=["cut", "damaged", "unknown"],
)
async def test_broken_compression_is_named(site, encoding, body, cause):
    with pytest.raises(UnreadablePage, match=cause):
        await read_page(site.reply("/z", body, headers={"Content-Encoding": encoding}), config())


async def test_bomb_is_refused_without_being_inflated(site):
    bomb = gzip.compress(bytes(20 * 2**20)) * 40
    url = site.reply("/bomb", bomb, headers={"Content-Encoding": "gzip"})
    await read_page(site.reply("/warm", article()), config())
    tracemalloc.start()
    try:
        with pytest.raises(UnreadablePage, match=r"1 MB.*FOOTNOTE_MAX_PAGE_MB"):
            await read_page(url, config(max_page_mb=1))
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()


def endless(chunk, pause):
    async def handler(request):
        response = web.StreamResponse()
        await response.prepare(request)
        while True:
            await response.write(chunk)
            await asyncio.sleep(pause)

    return handler


async def test_endless_page_is_refused_by_size(site):
    with pytest.raises(UnreadablePage, match="FOOTNOTE_MAX_PAGE_MB"):
        await read_page(site.on("/flood", endless(b"a" * 65536, 0)), config(max_page_mb=0.5))


@pytest.mark.parametrize("path", ["/slow", "/robots.txt"])
async def test_trickle_is_cut_at_the_deadline(site, path):
    site.on(path, endless(b"a", 0.02))
    with pytest.raises(UnreadablePage, match="FOOTNOTE_PAGE_TIMEOUT"):
        await read_page(f"{site.url}/slow", config(page_timeout=0.2))


async def test_deadline_spans_all_redirects(site):
    async def dawdle(request):
        await asyncio.sleep(0.1)
        return web.Response(status=302, headers={"Location": "/slow"})

    with pytest.raises(UnreadablePage, match="FOOTNOTE_PAGE_TIMEOUT"):
        await read_page(site.on("/slow", dawdle), config(page_timeout=0.25))


async def test_redirects_are_followed_up_to_the_limit(site):
    site.reply("/0", article())
    urls = [site.redirect(f"/{n + 1}", f"/{n}") for n in range(3)]
    assert (await read_page(urls[1], config(max_redirects=2))).url.endswith("/0")
    with pytest.raises(UnreadablePage, match="FOOTNOTE_MAX_REDIRECTS"):
        await read_page(urls[2], config(max_redirects=2))


async def test_stub_that_refreshes_elsewhere_is_followed(site):
    final = site.reply("/new", article())
    stub = """<html><meta http-equiv="Refresh" content="0; URL='/new'"><body>Moved</body></html>"""
    assert (await read_page(site.reply("/stub", stub), config())).url == final


async def test_refresh_for_browsers_without_scripts_is_not_followed(site):
    head = '<noscript><meta http-equiv="refresh" content="0; url=/no-js"></noscript>'
    url = site.reply("/a", article(head=head))
    assert (await read_page(url, config())).url == url


@pytest.mark.parametrize(
    ("status", "cause"),
    [(401, "login"), (403, "refused"), (404, "does not exist"), (302, "no page"), (418, "418")],
)
async def test_error_status_is_never_evidence(site, status, cause):
    with pytest.raises(UnreadablePage, match=cause):
        await read_page(site.reply("/a", article(), status), config())


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_passing_trouble_asks_for_another_try(site, status):
    with pytest.raises(ServiceError) as caught:
        await read_page(site.reply("/a", "", status, {"Retry-After": "7"}), config())
    assert (caught.value.retry, caught.value.retry_after) == (True, 7)


async def test_refused_and_broken_connections_ask_for_another_try(site):
    async def hang_up(request):
        response = web.StreamResponse(headers={"Content-Length": "9999"})
        await response.prepare(request)
        await response.write(HTML)
        request.transport.close()
        return response

    with closed_port() as port:
        for url in (f"http://127.0.0.1:{port}/", site.on("/cut", hang_up)):
            with pytest.raises(ServiceError) as caught:
                await read_page(url, config())
            assert caught.value.retry


@pytest.mark.parametrize("body", [b"", b"\x89PNG\r\n\x1a\n" + bytes(200)], ids=["empty", "image"])
async def test_page_without_text_is_unreadable(site, body):
    with pytest.raises(UnreadablePage, match=r"^The page is"):
        await read_page(site.reply("/a", body), config())


async def test_login_wall_with_status_200_is_not_evidence(site):
    wall = """<html><title>Members</title><body><main><p>Please sign in to read this article.</p>
    <form><input name="u"><input type="password"></form></main></body></html>"""
    with pytest.raises(UnreadablePage, match="login wall"):
        await read_page(site.reply("/a", wall), config())


async def test_robots_rules_for_footnote_are_honoured(site):
    rules = "\ufeffUser-agent: footnote\nDisallow: /private\nAllow: /private/open\n\n"
    site.reply("/robots.txt", (rules + "User-agent: *\nDisallow: /\n").encode())
    closed = site.reply("/private/a", article())
    await read_page(site.reply("/private/open", article()), config())
    for url in (closed, site.redirect("/way-in", closed)):
        with pytest.raises(UnreadablePage, match=r"robots\.txt"):
            await read_page(url, config())
    assert site.paths == ["/robots.txt", "/private/open", "/way-in"]


async def test_redirect_target_answers_to_its_own_robots_file(site, names):
    async def robots(request):
        return web.Response(text="User-agent: *\nDisallow: /" * request.host.startswith("closed"))

    site.on("/robots.txt", robots)
    url = site.redirect("/a", f"http://closed.test:{site.port}/b")
    with pytest.raises(UnreadablePage, match=r"robots\.txt of closed\.test"):
        await read_page(url, config())


async def test_failing_robots_file_holds_the_page_back_until_it_recovers(site):
    url = site.reply("/a", article())
    site.reply("/robots.txt", status=503)
    with pytest.raises(ServiceError, match=r"robots\.txt"):
        await read_page(url, config())
    assert "/a" not in site.paths
    site.reply("/robots.txt", status=403)
    assert SENTENCE in (await read_page(url, config())).text
