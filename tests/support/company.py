"""A company's network on loopback: a proxy that alone knows outside names, and an authority."""

import base64
import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
import trustme

from agents.web import network

SETTINGS = ("http_proxy", "https_proxy", "all_proxy", "no_proxy", "ssl_cert_file", "ssl_cert_dir")


class Proxy(socketserver.ThreadingTCPServer):
    """Takes every name for 127.0.0.1. `asked` lists the hosts that it was asked for."""

    daemon_threads, block_on_close = True, False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"http://{self.address}"
        self.asked, self.login, self.refusal = [], "", 0


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        proxy, client, received = self.server, self.request, b""
        while b"\r\n\r\n" not in received:
            if not (chunk := client.recv(65536)):
                return
            received += chunk
        method, target, _ = received.decode("latin-1").split(" ", 2)
        parts = urlsplit(f"//{target}" if method == "CONNECT" else target)
        proxy.asked.append(parts.hostname)
        is_known = base64.b64encode(proxy.login.encode()) in received
        if status := proxy.refusal if is_known else 407:
            head = f"HTTP/1.1 {status} No\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
            client.sendall(head.encode())
            return
        with suppress(OSError), socket.create_connection(("127.0.0.1", parts.port)) as server:
            if method == "CONNECT":
                client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                server.sendall(received)
            while ready := select.select([client, server], [], [], 10)[0]:
                if not (chunk := ready[0].recv(65536)):
                    return
                (server if ready[0] is client else client).sendall(chunk)


class Authority:
    def __init__(self, folder, monkeypatch):
        self._ca, self.file, self._monkeypatch = trustme.CA(), folder / "company.pem", monkeypatch
        self._ca.cert_pem.write_to_path(self.file)

    def server(self, *names):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._ca.issue_cert(*names).configure_cert(context)
        return context

    def install(self):
        """Make it the system's store, as Linux keeps one."""
        paths = ssl.get_default_verify_paths()._replace(openssl_cafile=str(self.file))
        self._monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
        network.tls_context.cache_clear()


@pytest.fixture
def no_network_settings(monkeypatch):
    for name in SETTINGS:
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def proxy(no_network_settings):
    with Proxy() as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        yield proxy
        proxy.shutdown()


@pytest.fixture
def authority(no_network_settings, tmp_path, monkeypatch):
    network.tls_context.cache_clear()
    yield Authority(tmp_path, monkeypatch)
    network.tls_context.cache_clear()
