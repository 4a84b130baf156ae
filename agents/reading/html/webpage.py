"""An HTML page: its article, or all of a manual's page, without the site around it."""

import re
from collections.abc import Callable
from copy import deepcopy

from lxml import etree
from lxml.html import HtmlElement

from agents.reading.anchors import absolute, anchors_in
from agents.reading.html.article import article_in, states_figures
from agents.reading.html.blocks import UNSEEN, blocks_of, parse_html
from agents.reading.html.metadata import describe
from agents.reading.html.spelling import spell_out
from agents.reading.job import Extract, Job
from agents.reading.outline import Block, Heading, text_in

CHROME_TAGS = {"nav", "dialog", "menu", "noscript"}
CHROME_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog", "menu", "menubar"}
# Whole names, or their last word: "site-menu" is a menu, "menu-open" a page with one.
CHROME_NAME = re.compile(
    r"(?<!\S)(?!has-|with-|no-|tag-|category-)(?:\S*[-_])?"
    r"(?:nav|navbar|navigation|navheader|navfooter|docnav|navbox|menu|breadcrumbs?|toc|pagination"
    r"|sphinxsidebar|headerlink|editsection|skip-link|sr-only|noprint|advert|advertisement|ads"
    r"|share|sharing|social|newsletter|related|related-posts|comments"
    r"|cookie-?(?:banner|notice|consent|bar))(?!\S)"
)
FRAME_NAME = re.compile(r"(?<!\S)(?:site-|page-)?(?:header|footer|masthead|banner)(?!\S)")
HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
LANDMARKS = ("//*[@itemprop='articleBody']", "//article", "//main|//*[@role='main']")
MANUAL_MAKER = re.compile(
    r"(?i)docbook|publican|docutils|sphinx|mkdocs|docusaurus|rustdoc|javadoc|doxygen|asciidoc"
    r"|antora|makeinfo|texi2|pdoc|vitepress"
)
MANUAL_SCRIPT = (
    "//script[contains(@src, '_static/doctools') or contains(@src, '_static/documentation')]"
)
# In characters: trafilatura falls back on all of a page's text when it finds less.
SHORTEST_ARTICLE = 250


def read_html(markup: str, job: Job) -> Extract:
    page = parse_html(markup)
    title, details = describe(page)
    base = absolute(job.url, next(iter(page.xpath("//base/@href")), "")) or job.url
    spell_out(page)
    _remove(page, _is_hidden)
    body = _without_chrome(page)
    anchors = anchors_in([body, *page.xpath("//*[@class='toc']"), page], base)
    blocks = blocks_of(body)
    # A user's own file and a manual's page are wanted whole, and an index is its links.
    if _is_manual(page):
        chapter = page.xpath("//link[@rel='up']/@title|//a[@accesskey='u']/@title")
        if _length(blocks) < SHORTEST_ARTICLE:
            blocks += [b for toc in page.xpath("//*[@class='toc']") for b in blocks_of(toc)]
        blocks = [Heading(name, 0) for name in chapter[:1]] + blocks
    elif job.url and (article := article_in(page)):
        found, whole = _length(article), _length(blocks)
        is_scrap = 0 < whole < SHORTEST_ARTICLE and found < 2 * SHORTEST_ARTICLE
        is_index = found < min(whole, 4 * SHORTEST_ARTICLE) and _is_links(body)
        blocks = blocks if is_scrap or is_index else article
    if not blocks and not job.url:
        blocks = blocks_of(page)
    return Extract({None: blocks}, title=title, details=details, anchors=anchors)


def _is_manual(page: HtmlElement) -> bool:
    makers = " ".join(page.xpath("//meta[@name='generator']/@content"))
    return bool(MANUAL_MAKER.search(makers) or page.xpath(MANUAL_SCRIPT))


def _is_links(body: HtmlElement) -> bool:
    """Whether a page is nearly all links, with no prose that could be an article."""
    prose = sum(_size(p) for p in body.iter("p") if _link_share(p) < 0.5)
    return prose < SHORTEST_ARTICLE and _link_share(body) > 0.7


def _length(blocks: list[Block]) -> int:
    return sum(len(text_in(block)) for block in blocks)


def _without_chrome(page: HtmlElement) -> HtmlElement:
    root = deepcopy(page)
    etree.strip_elements(root, *UNSEEN, with_tail=False)
    _remove(root, _is_chrome)
    article = _marked_article(root)
    return root if article is None else article


def _remove(root: HtmlElement, is_unwanted: Callable[[HtmlElement], bool]) -> None:
    whole = _size(root) - sum(map(_size, root.iter("script", "style")))
    for element in list(filter(is_unwanted, root.iterdescendants())):
        # Sites give odd names to the wrappers around everything, and hide them until loaded.
        holds_page = element.xpath("self::body|self::head|.//main") or (
            _size(element) > 0.6 * whole and _link_share(element) < 0.4
        )
        if not holds_page:
            element.drop_tree()


def _is_hidden(element: HtmlElement) -> bool:
    if element.tag in ("td", "th"):  # Its neighbours must keep their columns.
        return False
    return "hidden" in element.attrib or bool(HIDDEN_STYLE.search(element.get("style", "")))


def _is_chrome(element: HtmlElement) -> bool:
    tag, attributes = element.tag, element.attrib
    if tag in CHROME_TAGS:
        return True
    if tag == "aside" and "footnote" in attributes.get("class", ""):
        return False
    if tag in ("header", "footer", "aside"):
        return not element.xpath(
            "ancestor::article|ancestor::main|ancestor::section|self::header/h1"
        )
    if not attributes:
        return False
    if attributes.get("role") in CHROME_ROLES:
        return True
    names = attributes.get("class", "")[:300].lower()
    # The id of a section or heading is made from its title, which may well be "Comments".
    if tag in ("div", "ul", "table") and not re.search("sect|chapter", names):
        names += " " + attributes.get("id", "")[:100].lower()
    if tag == "div" and FRAME_NAME.search(names):
        return not element.xpath("ancestor::article|ancestor::main|.//h1")
    # A name alone proves little: "market-share" and "related" may well hold the facts.
    return bool(CHROME_NAME.search(names)) and not states_figures(element)


def _marked_article(root: HtmlElement) -> HtmlElement | None:
    whole = _size(root)
    for landmark in LANDMARKS:
        found = sorted(root.xpath(landmark), key=_size, reverse=True)
        # Teasers and comments are marked as articles too, so the one must stand out.
        others = [other for other in found[1:] if found[0] not in other.iterancestors()]
        if found and _size(found[0]) > max(0.4 * whole, 2 * _size(others[0]) if others else 0):
            return found[0]
    return None


def _size(element: HtmlElement) -> int:
    return int(element.xpath("string-length(normalize-space())"))


def _link_share(element: HtmlElement) -> float:
    linked = sum(_size(link) + 1 for link in element.iter("a") if link.get("href"))
    return linked / (_size(element) + 1)
