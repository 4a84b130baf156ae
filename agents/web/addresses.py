"""Which addresses the page reader may connect to. Nothing here touches the network."""

import re
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from agents.errors import UnreadablePage
from agents.web.proxies import PORTS, host_part
from agents.web.wire import is_addressable

Address = IPv4Address | IPv6Address

GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Special ranges that some Python releases count as global, and Azure's platform address.
NOT_PUBLIC = tuple(
    map(ip_network, ["192.0.0.0/24", "192.88.99.0/24", "168.63.129.16", "2001::/23", "3fff::/20"])
)
# Names that no public name server answers for: single words, and those under these endings.
INSIDE_NAME = re.compile(
    r"[^.]+|.+\.(localhost|localdomain|local|internal|intranet|private|corp|home|lan|arpa|svc)"
)
NUMBER = re.compile(r"0x[0-9a-f]*|[0-9]+")


def web_url(text: str, base: httpx.URL | None = None) -> httpx.URL:
    """Parse an address that the reader could fetch, without its fragment."""
    try:
        url = base.join(text.strip()) if base else httpx.URL(text.strip())
        url, host = url.copy_with(fragment=None), url.host
    except (httpx.InvalidURL, ValueError):
        raise UnreadablePage("The address is not a valid web address.") from None
    if url.scheme not in PORTS:
        raise UnreadablePage("Only addresses that start with http:// or https:// are read.")
    if url.userinfo:
        raise UnreadablePage("Addresses that hold a user name or password are not read.")
    if not (host and is_addressable(url)):
        raise UnreadablePage("The address is not a valid web address.")
    return url


def host_of(url: httpx.URL) -> str:
    return url.raw_host.decode("ascii").lower().removesuffix(".")


def port_of(url: httpx.URL) -> int:
    return url.port or PORTS[url.scheme]


def literal(host: str) -> Address | None:
    """The address that a host spells, as `127.0.0.1`, `127.1`, `0x7f.1` and `2130706433` all do."""
    try:
        return ip_address(host)
    except ValueError:
        parts = host.lower().removesuffix(".").split(".")
    if len(parts) > 4 or not all(NUMBER.fullmatch(part) for part in parts):
        return None
    try:
        *first, last = (int(p, 16 if p[:2] == "0x" else 8 if p[0] == "0" else 10) for p in parts)
        return IPv4Address(bytes(first) + last.to_bytes(4 - len(first)))
    except (ValueError, OverflowError):
        return None


def is_public(address: Address) -> bool:
    """Whether an address is on the open internet. One that wraps IPv4 is judged by that."""
    if isinstance(address, IPv6Address):
        if address in NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if wrapped := address.ipv4_mapped or address.sixtofour:
            return is_public(wrapped)
        if address not in GLOBAL_UNICAST or address.scope_id:
            return False
    special = address.is_multicast or any(address in network for network in NOT_PUBLIC)
    return address.is_global and not special


def permitted(
    host: str, port: int, addresses: Iterable[Address], allow_hosts: Sequence[str]
) -> list[Address]:
    """Those of a host's addresses that may be used. Refuses the host if there are none."""
    usable = [
        address
        for address in addresses
        if is_public(address) or is_listed(host, port, address, allow_hosts)
    ]
    if not usable:
        raise _private(host)
    return usable


def check_for_proxy(
    host: str, port: int, addresses: Sequence[Address], allow_hosts: Sequence[str]
) -> None:
    """A proxy chooses the address itself, so every known one must be permitted.

    Behind one, outside names often do not resolve. Then there is only the name to judge.
    """
    if addresses:
        is_allowed = len(permitted(host, port, addresses, allow_hosts)) == len(addresses)
    else:
        is_allowed = not INSIDE_NAME.fullmatch(host) or is_listed(host, port, None, allow_hosts)
    if not is_allowed:
        raise _private(host)


def is_listed(host: str, port: int, address: Address | None, allow_hosts: Sequence[str]) -> bool:
    return any(_lists(entry, host, port, address) for entry in allow_hosts)


def _private(host: str) -> UnreadablePage:
    return UnreadablePage(
        f"{host} is a private or local address. To read it, add it to FOOTNOTE_ALLOW_HOSTS."
    )


def _lists(entry: str, host: str, port: int, address: Address | None) -> bool:
    """An entry is a name, `*.name`, an address or a network, with or without a port."""
    name = host_part(entry, port)
    try:
        network = ip_network(name, strict=False)
    except ValueError:
        return host.endswith(name[1:]) if name.startswith("*.") else host == name
    return address is not None and address in network
