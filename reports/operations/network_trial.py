"""Checking the proxies, the certificate authorities and the way to pages."""

import asyncio
from collections.abc import Iterator, Sequence
from urllib.request import getproxies

from agents.config import Config
from agents.errors import ConfigError, FootnoteError
from agents.web.network import tls_context
from agents.web.proxies import PAGE_PROXY, Proxy
from agents.web.reader import read_page
from reports.operations.diagnosis import Diagnosis

SAMPLE_PAGES = 3


def try_network(config: Config) -> Iterator[Diagnosis]:
    """The settings alone. Whether they lead anywhere shows when each service is tried."""
    try:
        tls_context()
    except ConfigError as error:
        yield Diagnosis("Certificates", "failed", str(error))
    found = getproxies()
    named = {f"{kind.upper()}_PROXY": found.get(kind, "") for kind in ("https", "http")}
    if not all(named.values()):
        named["ALL_PROXY"] = found.get("all", "")
    named[PAGE_PROXY] = config.page_proxy
    try:
        proxies = [Proxy.parse(value, setting) for setting, value in named.items() if value.strip()]
    except ConfigError as error:
        yield Diagnosis("Proxy", "failed", str(error))
        return
    listed = ", ".join(f"{proxy.setting} is {proxy}" for proxy in proxies)
    if proxies and not config.page_proxy:
        advice = f"If the web can be reached only through it, set {PAGE_PROXY} too."
        yield Diagnosis("Proxy", "warning", f"{listed}, but pages are read directly. {advice}")
    elif proxies:
        yield Diagnosis("Proxy", "ok", f"{listed}.")


async def try_pages(addresses: Sequence[str], config: Config) -> Diagnosis:
    """Read a few of a search's hits. Any one site may refuse, so one that is read is enough."""
    problems = await asyncio.gather(*(_problem(url, config) for url in addresses[:SAMPLE_PAGES]))
    if all(problems):
        said = " ".join(dict.fromkeys(problems))
        return Diagnosis("Pages", "failed", f"None of a search's first hits could be read. {said}")
    return Diagnosis("Pages", "ok", "A page that a search found was read.")


async def _problem(url: str, config: Config) -> str:
    try:
        await read_page(url, config)
    except FootnoteError as error:
        return str(error)
    return ""
