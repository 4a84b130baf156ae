"""Requests that go only to addresses which the guard has checked, or to the page proxy."""

import asyncio
import socket
from collections import Counter
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, asynccontextmanager, suppress
from ipaddress import ip_address

import httpx

from agents.config import Config
from agents.errors import FootnoteError, ServiceError, UnreadablePage
from agents.web import network, wire
from agents.web.addresses import Address, check_for_proxy, host_of, literal, permitted, port_of
from agents.web.proxies import Proxy, page_proxy_for
from agents.web.shared import Memo

ACCEPT = "text/html,application/xhtml+xml,application/pdf,text/plain;q=0.9,*/*;q=0.5"
MAX_IDLE_HOSTS = 16
# How long one of a host's addresses gets before the next is tried.
FALLBACK_SECONDS = 3
# Behind a proxy, a name server may never answer for outside names.
PROXIED_LOOKUP_SECONDS = 2

Route = tuple[str, Proxy | None]

# Slow name servers must not hold up the loop's own threads, which do the database work.
_lookups = ThreadPoolExecutor(16, thread_name_prefix="dns")


async def look_up(host: str) -> list[Address]:
    """A host's addresses, IPv4 first, since broken IPv6 routes are the commoner fault."""
    try:
        found = await asyncio.get_running_loop().run_in_executor(
            _lookups, socket.getaddrinfo, host, None, socket.AF_UNSPEC, socket.SOCK_STREAM
        )
    except (OSError, UnicodeError) as error:
        if isinstance(error, OSError) and error.errno == socket.EAI_AGAIN:
            problem = f"The name {host} could not be looked up. Is the network up?"
            raise ServiceError(problem, retry=True) from None
        raise UnreadablePage(f"There is no site called {host}.") from None
    addresses = dict.fromkeys(ip_address(entry[4][0]) for entry in found)
    return sorted(addresses, key=lambda address: address.version)


async def _look_up_if_possible(host: str) -> list[Address]:
    try:
        async with asyncio.timeout(PROXIED_LOOKUP_SECONDS):
            return await look_up(host)
    except (FootnoteError, TimeoutError):
        return []


class Connections:
    """One pool for each host name, so that no connection serves a name it was not verified for.

    These are bare transports: they take no proxy from the environment and keep no cookies.
    """

    def __init__(self) -> None:
        self._names: Memo[list[Address]] = Memo(seconds=60, capacity=1000)
        self._pools: dict[Route, httpx.AsyncHTTPTransport] = {}
        self._users: Counter[Route] = Counter()

    async def check(self, url: httpx.URL, config: Config) -> list[Address]:
        """The permitted addresses of a page. Through a proxy, none may be known."""
        host, port = host_of(url), port_of(url)
        spelt = literal(host)
        proxy = page_proxy_for(str(url), config.page_proxy)
        find = _look_up_if_possible if proxy else look_up
        try:
            found = [spelt] if spelt else await self._names.get((host, proxy), lambda: find(host))
        except FootnoteError as error:
            error.args = (f"{error}{network.page_proxy_advice(str(url))}",)
            raise
        if proxy is None:
            return permitted(host, port, found, config.allow_hosts)
        check_for_proxy(host, port, found, config.allow_hosts)
        return found

    @asynccontextmanager
    async def get(
        self, url: httpx.URL, config: Config, cookies: httpx.Cookies
    ) -> AsyncIterator[httpx.Response]:
        """Stream one response, following no redirect."""
        addresses = await self.check(url, config)
        host, proxy = host_of(url), page_proxy_for(str(url), config.page_proxy)
        headers = {**wire.base_headers(), "Accept": ACCEPT}
        request = httpx.Request("GET", url, headers=headers, cookies=cookies)
        try:
            async with self._pool((host, proxy)) as pool:
                sending = _send_by_name(pool, request) if proxy else _send(pool, request, addresses)
                async with aclosing(await sending) as response:
                    if proxy and response.status_code == 407:
                        raise UnreadablePage(str(network.proxy_refusal(407, host, proxy)))
                    response.request = request
                    _keep_cookies(response, cookies)
                    yield response
        except httpx.DecodingError as error:
            raise UnreadablePage(f"The page cannot be read: {error}.") from None
        except (httpx.TransportError, OSError) as error:
            raise _failure(error, url, proxy) from None

    async def aclose(self) -> None:
        while self._pools:
            await self._pools.popitem()[1].aclose()

    @asynccontextmanager
    async def _pool(self, route: Route) -> AsyncIterator[httpx.AsyncHTTPTransport]:
        _, proxy = route
        pool = self._pools.pop(route, None) or httpx.AsyncHTTPTransport(
            verify=network.tls_context(), proxy=proxy.url if proxy else None
        )
        self._pools[route] = pool
        self._users[route] += 1
        try:
            idle = [known for known in self._pools if known not in self._users]
            for stale in [self._pools.pop(known) for known in idle[:-MAX_IDLE_HOSTS]]:
                await stale.aclose()
            yield pool
        finally:
            self._users -= Counter([route])


def _failure(error: Exception, url: httpx.URL, proxy: Proxy | None) -> FootnoteError:
    host = host_of(url)
    if stopped := network.obstacle_at(error, host, proxy):
        return stopped if stopped.retry else UnreadablePage(str(stopped))
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        advice = network.page_proxy_advice(str(url))
        return ServiceError(f"{host} could not be reached.{advice}", retry=True)
    return ServiceError(f"{host} broke off or garbled its reply.", retry=True)


def _keep_cookies(response: httpx.Response, cookies: httpx.Cookies) -> None:
    cookies.extract_cookies(response)
    for cookie in list(cookies.jar):
        # httpx can send only ASCII back.
        if not f"{cookie.name}{cookie.value}".isascii():
            cookies.jar.clear(cookie.domain, cookie.path, cookie.name)


async def _send_by_name(pool: httpx.AsyncHTTPTransport, request: httpx.Request) -> httpx.Response:
    # A proxy might read an odd spelling of an address, such as 010.0.0.1, as another one.
    spelt = literal(host_of(request.url))
    url = request.url.copy_with(host=str(spelt)) if spelt else request.url
    return await pool.handle_async_request(httpx.Request("GET", url, headers=request.headers))


async def _send(
    pool: httpx.AsyncHTTPTransport, request: httpx.Request, addresses: list[Address]
) -> httpx.Response:
    def to(address: Address, seconds: float | None) -> httpx.Request:
        # The name stays in the Host header and in TLS, where the certificate is checked against it.
        return httpx.Request(
            "GET",
            request.url.copy_with(host=str(address)),
            headers=request.headers,
            extensions={"sni_hostname": host_of(request.url), "timeout": {"connect": seconds}},
        )

    for address in addresses[:-1]:
        with suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return await pool.handle_async_request(to(address, FALLBACK_SECONDS))
    return await pool.handle_async_request(to(addresses[-1], None))
