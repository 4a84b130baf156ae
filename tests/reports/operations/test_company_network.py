"""The site's own clients, and the doctor, behind a proxy and a company's authority."""

import asyncio
import socketserver
import threading
from contextlib import suppress

import pytest

from agents.config import Config
from agents.errors import ServiceError
from agents.mcp.session import list_tools
from agents.mcp.specs import Server
from reports.notifications import webhook
from reports.operations import doctor
from reports.operations.network_trial import try_network, try_pages
from tests.agents.web.loopback import serving
from tests.agents.web.pages import config


class MailServer(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), self.server.tls.wrap_socket(self.request, True) as client:
            client.sendall(b"220 Ready\r\n")
            client.recv(100)
            client.sendall(b"221 Bye\r\n")


def test_mail_trusts_the_system_store_and_the_doctor_says_so(authority, settings):
    with socketserver.TCPServer(("127.0.0.1", 0), MailServer) as server:
        server.tls = authority.server("127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.MAIL_IS_SET_UP = settings.EMAIL_USE_SSL = True
        settings.EMAIL_BACKEND = "reports.notifications.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        settings.DEFAULT_FROM_EMAIL = "footnote@example.org"
        before = doctor._mail()
        authority.install()
        after = doctor._mail()
        server.shutdown()
    assert (before.level, after.level) == ("failed", "ok")
    assert "SSL_CERT_FILE" in before.message


async def test_the_webhook_and_mcp_go_through_the_proxy(authority, proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    authority.install()
    async with serving(authority.server("hooks.test")) as site:
        site.reply("/in", {}, 401)
        url = f"https://hooks.test:{site.port}/in"
        assert await webhook._post(url, {}, b"{}") == 401
        with pytest.raises(ServiceError, match="Check its token"):
            await list_tools(Server(name="wiki", address=url), Config())
        proxy.refusal = 403
        with pytest.raises(ServiceError, match=r"refuses hooks\.test"):
            await list_tools(Server(name="wiki", address=url), Config())


@pytest.mark.parametrize(
    ("name", "value", "level", "words"),
    [
        ("HTTPS_PROXY", "ann:hunter22@127.0.0.1:9", "warning", "set FOOTNOTE_PAGE_PROXY"),
        ("ALL_PROXY", "socks5://ann:hunter22@127.0.0.1:9", "failed", "ALL_PROXY must name"),
        ("SSL_CERT_FILE", __file__, "failed", "holds none in PEM form"),
        ("SSL_CERT_FILE", "missing.pem", "failed", "cannot be read"),
    ],
)
def test_the_doctor_names_a_wrong_setting(name, value, level, words, authority, monkeypatch):
    monkeypatch.setenv(name, value)
    (found,) = try_network(Config())
    assert found.level == level
    assert words in found.message
    assert "hunter22" not in found.message


async def test_the_doctor_names_what_stops_pages(proxy, monkeypatch):
    monkeypatch.setattr("agents.web.connections.look_up", lambda _: asyncio.sleep(0, []))
    proxy.login = "ann:secret"
    found = await try_pages(["https://outside.test/"], config(page_proxy=proxy.url))
    assert found.level == "failed"
    assert "Write FOOTNOTE_PAGE_PROXY like" in found.message
