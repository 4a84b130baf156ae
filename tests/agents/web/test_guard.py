"""The guard over real connections. Every name here leads to the test's own server."""

import ssl
from contextlib import ExitStack, suppress

import pytest
import trustme

from agents.errors import UnreadablePage
from agents.web import connections, network
from agents.web.reader import read_page
from tests.agents.web.loopback import closed_port, serving
from tests.agents.web.pages import SENTENCE, article, config

pytestmark = pytest.mark.usefixtures("names")


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433", "127.1", "0x7f.1", "intranet.test"])
async def test_loopback_is_refused_before_any_request(site, host):
    with pytest.raises(UnreadablePage, match="FOOTNOTE_ALLOW_HOSTS"):
        await read_page(f"http://{host}:{site.port}/", config(allow_hosts=""))
    assert not site.seen


async def test_listed_name_is_read_and_keeps_its_host_header(site):
    site.reply("/a", article())
    url = f"http://intranet.test:{site.port}/a"
    assert (await read_page(url, config(allow_hosts="intranet.test"))).url == url
    assert site.seen[-1].headers["Host"] == f"intranet.test:{site.port}"


@pytest.mark.parametrize("how", ["header", "refresh"])
async def test_redirect_to_an_unlisted_host_is_refused(site, how):
    secret = site.reply("/secret", article())
    site.redirect("/header", secret)
    site.reply("/refresh", f'<meta http-equiv="refresh" content="0;url={secret}">')
    with pytest.raises(UnreadablePage, match="FOOTNOTE_ALLOW_HOSTS"):
        await read_page(f"http://open.test:{site.port}/{how}", config(allow_hosts="open.test"))
    assert "/secret" not in site.paths


async def test_robots_file_cannot_redirect_past_the_guard(site):
    site.redirect("/robots.txt", site.reply("/secret"))
    site.reply("/a", article())
    await read_page(f"http://open.test:{site.port}/a", config(allow_hosts="open.test"))
    assert site.paths == ["/robots.txt", "/a"]


@pytest.mark.parametrize("start", ["ftp://", "http://user:word@"])
async def test_redirect_to_another_scheme_or_a_login_is_refused(site, start):
    with pytest.raises(UnreadablePage, match="redirect was not followed"):
        await read_page(site.redirect("/a", f"{start}127.0.0.1:{site.port}/b"), config())


async def test_name_is_looked_up_once_so_it_cannot_change_after_the_check(site, monkeypatch):
    asked, look_up = [], connections.look_up
    monkeypatch.setattr(connections, "look_up", lambda host: asked.append(host) or look_up(host))
    site.reply("/a", article())
    await read_page(f"http://shifty.test:{site.port}/a", config())
    assert asked == ["shifty.test"]


async def test_next_address_is_tried_when_one_is_down(site, names):
    names["dual.test"] = ["::1", "127.0.0.1"]
    site.reply("/a", article())
    with ExitStack() as stack:
        with suppress(OSError):  # Without IPv6, that address is down anyway.
            stack.enter_context(closed_port("::1", site.port))
        url = f"http://dual.test:{site.port}/a"
        assert SENTENCE in (await read_page(url, config(allow_hosts="dual.test"))).text


async def test_proxies_in_the_environment_are_not_used(site, monkeypatch):
    async with serving() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        await read_page(site.reply("/a", article()), config())
        assert not proxy.seen


async def test_cookies_last_for_one_fetch(site):
    site.reply("/a", article())
    await read_page(site.redirect("/door", "/a", **{"Set-Cookie": "visit=1; Path=/"}), config())
    assert site.seen[-1].headers["Cookie"] == "visit=1"
    await read_page(site.reply("/b", article()), config())
    assert "Cookie" not in site.seen[-1].headers


async def test_cookie_that_cannot_be_sent_back_is_dropped(site):
    url = site.redirect("/door", site.reply("/a", article()), **{"Set-Cookie": "city=Душанбе"})
    assert SENTENCE in (await read_page(url, config())).text


@pytest.fixture
async def secure(monkeypatch):
    authority, server = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("right.test").configure_cert(server)
    client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority.configure_trust(client)
    monkeypatch.setattr(network, "tls_context", lambda: client)
    async with serving(server) as site:
        site.greeted = []
        server.sni_callback = lambda _socket, name, _context: site.greeted.append(name)
        site.reply("/a", article())
        site.reply("/b", article())
        yield site


async def test_one_verified_connection_serves_a_host(secure):
    for path in "ab":
        await read_page(f"https://right.test:{secure.port}/{path}", config())
    assert secure.greeted == ["right.test"]


async def test_connection_is_not_lent_to_another_name_on_the_same_address(secure):
    await read_page(f"https://right.test:{secure.port}/a", config())
    with pytest.raises(UnreadablePage, match="certificate is not valid"):
        await read_page(f"https://wrong.test:{secure.port}/b", config())
    assert "/b" not in secure.paths
