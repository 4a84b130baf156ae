import asyncio
import socket
from ipaddress import ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.config import Config
from agents.embedding.remote import RemoteModel
from agents.errors import ConfigError, FootnoteError, UnreadablePage
from agents.llm.calls import ModelCall
from agents.llm.endpoint import Endpoint
from agents.web import connections, network
from agents.web.addresses import check_for_proxy
from agents.web.hub import model_file
from agents.web.proxies import Proxy, is_exempt, proxy_for
from agents.web.reader import read_page
from agents.web.services import call_service
from tests.agents.web.loopback import closed_port, serving
from tests.agents.web.pages import SENTENCE, article, config

# The SDK hands aiohttp a proxy's login in a way that aiohttp has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:.*(BasicAuth|proxy_auth):DeprecationWarning")
HOST = "outside.test"
FILE_AT_HUB = "/{repo_id}/resolve/{revision}/{filename}"


@pytest.fixture(autouse=True)
def outside_names_are_unknown(monkeypatch):
    resolve = socket.getaddrinfo

    def only_loopback(host, *rest, **more):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return resolve(host, *rest, **more)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)


@pytest.fixture
async def outside(authority, proxy, monkeypatch, tmp_path):
    """One server for every client, which only the proxy can find and the authority vouches for."""
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    async with serving(authority.server(HOST)) as site:
        site.url = f"https://{HOST}:{site.port}"
        site.reply("/page", article())
        site.reply("/search", {"found": 1})
        site.reply("/chat/completions", {"choices": [{"message": {"content": "Hello"}}]})
        site.reply("/embeddings", {"data": [{"index": 0, "embedding": [1.0]}]})
        site.reply("/a/b/resolve/main/f", b"weights", 200, {"ETag": "e", "X-Repo-Commit": "c" * 40})
        hub = {
            "file_download.HUGGINGFACE_CO_URL_TEMPLATE": site.url + FILE_AT_HUB,
            "constants.ENDPOINT": site.url,
            "constants.HF_HUB_CACHE": str(tmp_path),
            "constants.HF_HUB_OFFLINE": False,
        }
        for name, value in hub.items():
            monkeypatch.setattr(f"huggingface_hub.{name}", value)
        yield site


async def page(url, proxy):
    return SENTENCE in (await read_page(f"{url}/page", config(page_proxy=proxy))).text


async def source(url, proxy):
    return (await call_service("Search", "GET", f"{url}/search")).json() == {"found": 1}


async def chat(url, proxy):
    endpoint = Endpoint(Config.load({"OPENAI_BASE_URL": url}), "small")
    call = ModelCall(messages=[{"role": "user", "content": "Hi"}], max_tokens=5)
    return (await endpoint.attempt(call, "FOOTNOTE_MODEL")).text == "Hello"


async def embeddings(url, proxy):
    return (await asyncio.to_thread(RemoteModel("small", url, "").encode, ["Hi"])).shape == (1, 1)


async def download(url, proxy):
    return (await asyncio.to_thread(model_file, "a/b", "f")).read_bytes() == b"weights"


every_client = pytest.mark.parametrize("works", [page, source, chat, embeddings, download])


@every_client
async def test_proxy_with_a_login_and_system_store(works, outside, proxy, authority, monkeypatch):
    authority.install()
    proxy.login, address = "ann:p@ss/1", f"http://ann:p%40ss%2F1@{proxy.address}"
    monkeypatch.setenv("HTTPS_PROXY", address)
    # Entries that httpx itself cannot parse.
    monkeypatch.setenv("NO_PROXY", "fd00::/8, [::1]:80")
    assert await works(outside.url, address)
    assert set(proxy.asked) == {HOST}
    assert not any("Proxy-Authorization" in seen.headers for seen in outside.seen)


@every_client
async def test_unknown_authority_is_named_with_its_cure(works, outside, proxy):
    with pytest.raises(FootnoteError, match=r"certificate is not valid.*SSL_CERT_FILE"):
        await works(outside.url, proxy.url)
    assert not outside.seen


@pytest.mark.parametrize("works", [page, source, chat])
@pytest.mark.parametrize(
    ("scheme", "status", "words"),
    [
        ("https", 407, r"user and password.*_PROXY like"),
        ("http", 407, r"user and password.*_PROXY like"),
        ("https", 403, f"refuses {HOST}.*NO_PROXY"),
        ("https", 502, f"could not reach {HOST}"),
        ("https", None, r"proxy 127\S+ could not be reached. Check \w+_PROXY"),
    ],
)
async def test_proxy_trouble_is_named(works, scheme, status, words, proxy, monkeypatch):
    with closed_port() as port:
        proxy.refusal = status
        address = f"ann:hunter22@{proxy.address if status else f'127.0.0.1:{port}'}"
        monkeypatch.setenv("ALL_PROXY", address)
        with pytest.raises(FootnoteError, match=words) as caught:
            await works(f"{scheme}://{HOST}:{port}", address)
    assert "hunter22" not in str(caught.value)


async def test_certificate_file_adds_to_the_usual_authorities(authority, monkeypatch):
    usual = network.new_tls_context().cert_store_stats()["x509_ca"]
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
    async with serving(authority.server("127.0.0.1")) as site:
        site.reply("/search", {"found": 1})
        assert await source(site.url, "")
    assert network.tls_context().cert_store_stats()["x509_ca"] == usual + 1


async def test_robots_txt_comes_through_the_proxy_and_is_obeyed(outside, proxy, authority):
    authority.install()
    outside.reply("/robots.txt", b"User-agent: *\nDisallow: /page")
    with pytest.raises(UnreadablePage, match=r"robots\.txt"):
        await page(outside.url, proxy.url)


async def test_page_says_which_proxy_setting_it_lacks(outside):
    with pytest.raises(UnreadablePage, match="set FOOTNOTE_PAGE_PROXY"):
        await page(outside.url, "")


async def test_redirect_to_this_machine_is_refused_behind_a_proxy(site, proxy):
    url = site.redirect("/door", site.reply("/page", article())).replace("127.0.0.1", HOST)
    with pytest.raises(UnreadablePage, match="private or local"):
        await read_page(url, config(page_proxy=proxy.url, allow_hosts=""))
    assert site.paths == ["/robots.txt", "/door"]


async def test_exempt_page_is_read_directly_under_the_whole_guard(site, proxy, names, monkeypatch):
    monkeypatch.setenv("NO_PROXY", ".inside.test")
    url = site.reply("/page", article()).replace("127.0.0.1", "wiki.inside.test")
    with pytest.raises(UnreadablePage, match="private or local"):
        await read_page(url, config(page_proxy=proxy.url, allow_hosts=""))
    assert SENTENCE in (await read_page(url, config(page_proxy=proxy.url))).text
    assert not proxy.asked


async def test_silent_name_server_does_not_stop_a_page(site, proxy, monkeypatch):
    monkeypatch.setattr(connections, "look_up", lambda host: asyncio.Event().wait())
    monkeypatch.setattr(connections, "PROXIED_LOOKUP_SECONDS", 0.01)
    site.reply("/page", article())
    assert await page(f"http://{HOST}:{site.port}", proxy.url)


@pytest.mark.parametrize(
    ("host", "addresses", "allowed", "passes"),
    [
        ("example.org", [], "", True),
        ("example.org", ["93.184.216.34"], "", True),
        ("example.org", ["93.184.216.34", "10.0.0.1"], "", False),
        ("wiki", [], "", False),
        ("db.cluster.local", [], "10.0.0.0/8", False),
        ("wiki.corp", [], "*.corp", True),
        ("wiki.corp", ["10.0.0.1"], "10.0.0.0/8", True),
    ],
)
def test_guard_judges_what_it_can_know(host, addresses, allowed, passes):
    arguments = (host, 443, [ip_address(address) for address in addresses], allowed.split())
    if passes:
        assert check_for_proxy(*arguments) is None
    else:
        with pytest.raises(UnreadablePage, match="FOOTNOTE_ALLOW_HOSTS"):
            check_for_proxy(*arguments)


@pytest.mark.parametrize(
    ("listed", "url", "is_direct"),
    [
        ("", "http://localhost:11434", True),
        ("", "http://[::1]:11434", True),
        ("*", "https://a.example", True),
        ("b.example, A.example", "https://x.a.example.", True),
        (".a.example", "https://a.example", True),
        ("*.a.example", "https://x.a.example", True),
        ("a.example", "https://data.example", False),
        ("a.example:8080", "https://a.example", False),
        ("a.example:443", "https://a.example", True),
        ("10.0.0.0/8;fd00::/8", "http://[fd00::2]", True),
        ("10.0.0.0/8", "http://10.2.3.4:8000", True),
        ("10.0.0.0/8, .", "http://11.2.3.4", False),
    ],
)
def test_no_proxy(listed, url, is_direct, no_network_settings, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "proxy.example:3128")
    monkeypatch.setenv("NO_PROXY", listed)
    assert (proxy_for(url) is None) is is_direct


@given(st.text("ab.:[]/*,; 19", max_size=20))
def test_no_list_breaks_the_rule_for_loopback_or_exempts_a_stranger(listed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", listed)
        assert is_exempt("http://127.0.0.1:9")
        assert "*" in listed or not is_exempt("https://example.org")


@pytest.mark.parametrize("value", ["socks5://ann:secret@p:1080", "http://p/proxy.pac", "p:x"])
def test_unusable_proxy_is_refused_without_repeating_it(value):
    with pytest.raises(ConfigError, match="HTTPS_PROXY must name an HTTP proxy") as caught:
        Proxy.parse(value, "HTTPS_PROXY")
    assert "secret" not in str(caught.value)
