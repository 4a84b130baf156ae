"""Which proxy leads to an address. Nothing here touches the network."""

import re
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies, getproxies_environment

from agents.errors import ConfigError

PORTS = {"http": 80, "https": 443}
PAGE_PROXY = "FOOTNOTE_PAGE_PROXY"
# A proxy would take these for its own machine.
LOOPBACK = ("localhost", "127.0.0.0/8", "::1", "0.0.0.0")


@dataclass(frozen=True)
class Proxy:
    url: str = field(repr=False)
    setting: str

    @classmethod
    def parse(cls, value: str, setting: str) -> "Proxy":
        """The message never repeats the value, which may hold a password."""
        url = value.strip() if "://" in value else f"http://{value.strip()}"
        try:
            parts = urlsplit(url)
            is_bare = not (parts.path.strip("/") or parts.query or parts.fragment)
            if parts.scheme in PORTS and parts.hostname and parts.port != 0 and is_bare:
                return cls(url, setting)
        except ValueError:
            pass
        raise ConfigError(
            f"{setting} must name an HTTP proxy, like http://proxy.example.org:3128. SOCKS and "
            "PAC files are not supported. Percent-encode @, # and / in a user or password."
        )

    def __str__(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]


def proxy_for(url: str) -> Proxy | None:
    """The proxy that the environment, or else the system, names for a service's address."""
    named, scheme = getproxies(), urlsplit(url).scheme
    kind = next((kind for kind in (scheme, "all") if named.get(kind, "").strip()), None)
    if kind is None or is_exempt(url):
        return None
    return Proxy.parse(named[kind], f"{kind.upper()}_PROXY")


def page_proxy_for(url: str, value: str) -> Proxy | None:
    """Pages have a setting of their own, since a proxy takes over part of the address guard."""
    return Proxy.parse(value, PAGE_PROXY) if value and not is_exempt(url) else None


def is_exempt(url: str) -> bool:
    """Whether an address is reached directly: it is on this machine, or NO_PROXY lists it."""
    parts = urlsplit(url)
    host, port = (parts.hostname or "").removesuffix("."), parts.port or PORTS.get(parts.scheme)
    listed = re.split(r"[\s,;]+", getproxies_environment().get("no", ""))
    names = (host_part(entry, port) for entry in (*LOOPBACK, *listed))
    return any(_covers(name, host) for name in names if name)


def host_part(entry: str, port: int | None) -> str:
    """The host or network in an entry of a list, or nothing if the entry is for another port."""
    name = re.sub(r"^https?://|/$", "", entry.lower())
    if with_port := re.fullmatch(r"(\[.+\]|[^:]+):([0-9]{1,5})", name):
        name = with_port[1] if int(with_port[2]) == port else ""
    return name.strip("[]").removesuffix(".")


def _covers(name: str, host: str) -> bool:
    """A name is `*`, an address, a network, or a domain with its subdomains."""
    try:
        return ip_address(host) in ip_network(name, strict=False)
    except ValueError:
        return name == "*" or f".{host}".endswith(f".{name.lstrip('*.')}")
