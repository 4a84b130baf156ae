"""A document's links, each with the words that stood for it."""

from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urldefrag, urljoin

from lxml.html import HtmlElement

from agents.reading.tidy import one_line

MOST_LINKS, LONGEST_ANCHOR = 1500, 200


def anchors_in(regions: Iterable[HtmlElement], base: str) -> list[tuple[str, str]]:
    """The links of HTML elements, those of the first element first."""
    links = (link for region in regions for link in region.iter("a"))
    return web_anchors(
        ((link.get("href", ""), link.text_content() or link.get("title", "")) for link in links),
        base,
    )


def web_anchors(links: Iterable[tuple[str, str]], base: str = "") -> list[tuple[str, str]]:
    """Each address on the web once, with the first words that were linked to it."""
    found: dict[str, str] = {}
    addresses: dict[str, str] = {}
    own = urldefrag(base).url
    for target, words in links:
        target = target.partition("#")[0]
        if target not in addresses:
            addresses[target] = absolute(base, target)
        address = addresses[target]
        if address and address != own and not found.get(address):
            found[address] = one_line(words[: 2 * LONGEST_ANCHOR])[:LONGEST_ANCHOR]
        if len(found) == MOST_LINKS:
            break
    return list(found.items())


def absolute(base: str, target: str) -> str:
    with suppress(ValueError):
        link = urldefrag(urljoin(base, target.strip())).url.replace(" ", "%20")
        if link.startswith(("http://", "https://")) and link.isprintable():
            return link
    return ""
