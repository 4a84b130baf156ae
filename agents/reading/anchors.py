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
    found = web_anchors(
        ((link.get("href", ""), link.text_content() or link.get("title", "")) for link in links),
        base,
    )
    # A web page's links are there to be followed, and once is enough for that.
    first = dict(reversed(found))
    return [pair for pair in found if not base or first[pair[0]] == pair[1]]


def web_anchors(links: Iterable[tuple[str, str]], base: str = "") -> list[tuple[str, str]]:
    """Each address on the web, once for each set of words that were linked to it."""
    found: dict[tuple[str, str], None] = {}
    addresses: dict[str, str] = {}
    own = urldefrag(base).url
    for target, words in links:
        target = target.partition("#")[0]
        if target not in addresses:
            addresses[target] = absolute(base, target)
        address = addresses[target]
        if address and address != own:
            found[address, one_line(words[: 2 * LONGEST_ANCHOR])[:LONGEST_ANCHOR]] = None
        if len(found) == MOST_LINKS:
            break
    named = {address for address, words in found if words}
    return [(address, words) for address, words in found if words or address not in named]


def absolute(base: str, target: str) -> str:
    with suppress(ValueError):
        link = urldefrag(urljoin(base, target.strip())).url.replace(" ", "%20")
        if link.startswith(("http://", "https://")) and link.isprintable():
            return link
    return ""
