"""An HTML page's article, without the site around it."""

import re
from copy import deepcopy

from lxml.html import HtmlElement

from agents.reading.anchors import absolute, anchors_in
from agents.reading.blocks import UNSEEN, blocks_of, parse_html, text_of
from agents.reading.job import Extract, Job
from agents.reading.metadata import describe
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
MANUAL = (
    "//meta[@name='generator'][contains(@content, 'DocBook') or contains(@content, 'publican')"
    " or contains(@content, 'Docutils')]"
)


def read_html(markup: str, job: Job) -> Extract:
    root = parse_html(markup)
    title, details = describe(root)
    base = absolute(job.url, next(iter(root.xpath("//base/@href")), "")) or job.url
    is_manual = bool(root.xpath(MANUAL))
    chapter = next(iter(root.xpath("//link[@rel='up']/@title|//a[@accesskey='u']/@title")), "")
    whole = deepcopy(root)
    contents = whole.xpath("//*[@class='toc']")
    _remove_chrome(root)
    article = _marked_article(root)
    anchors = anchors_in([root if article is None else article, *contents, whole], base)
    if job.url and not is_manual and _link_share(root if article is None else article) < 0.5:
        _remove_link_lists(root)
    paragraphs = blocks_of(root if article is None else article)
    # A user's own file and a manual's page are wanted whole; an unmarked web page is not.
    if article is None and job.url and not is_manual:
        paragraphs = _likely_article(root, paragraphs)
    if not paragraphs and (not job.url or is_manual):
        paragraphs = blocks_of(whole)
    if is_manual and chapter:
        paragraphs.insert(0, Heading(chapter, 0))
    return Extract({None: paragraphs}, title=title, details=details, anchors=anchors)


def _remove_chrome(root: HtmlElement) -> None:
    for element in list(root.iter(*UNSEEN)):
        if element.getparent() is not None:
            element.drop_tree()
    whole = _size(root)
    for element in [element for element in root.iterdescendants() if _is_chrome(element)]:
        # Sites give odd names to the wrappers around everything, and hide them until loaded.
        holds_page = element.xpath("self::body|self::head|.//main") or (
            _size(element) > 0.6 * whole and _link_share(element) < 0.4
        )
        if not holds_page:
            element.drop_tree()


def _is_chrome(element: HtmlElement) -> bool:
    tag, attributes = element.tag, element.attrib
    if tag in CHROME_TAGS:
        return True
    if tag in ("header", "footer", "aside"):
        return not element.xpath(
            "ancestor::article|ancestor::main|ancestor::section|self::header/h1"
        )
    if not attributes:
        return False
    if "hidden" in attributes or attributes.get("role") in CHROME_ROLES:
        return True
    if HIDDEN_STYLE.search(attributes.get("style", "")):
        return True
    names = attributes.get("class", "")[:300].lower()
    # The id of a section or heading is made from its title, which may well be "Comments".
    if tag in ("div", "ul", "table") and not re.search("sect|chapter", names):
        names += " " + attributes.get("id", "")[:100].lower()
    if tag == "div" and FRAME_NAME.search(names):
        return not element.xpath("ancestor::article|ancestor::main|.//h1")
    return bool(CHROME_NAME.search(names))


def _marked_article(root: HtmlElement) -> HtmlElement | None:
    whole = _size(root)
    for landmark in LANDMARKS:
        found = sorted(root.xpath(landmark), key=_size, reverse=True)
        # Teasers and comments are marked as articles too, so the one must stand out.
        others = [other for other in found[1:] if found[0] not in other.iterancestors()]
        if found and _size(found[0]) > max(0.4 * whole, 2 * _size(others[0]) if others else 0):
            return found[0]
    return None


def _remove_link_lists(root: HtmlElement) -> None:
    for element in list(root.iter("ul", "ol", "aside")):
        if len(element.findall(".//a")) >= 3 and _link_share(element) > 0.8:
            element.drop_tree()


def _likely_article(root: HtmlElement, blocks: list[Block]) -> list[Block]:
    """Let trafilatura find where the article starts and ends, and keep all that lies between.

    Its own rendering leaves out parts of tables, definition lists and code.
    """
    from trafilatura import extract

    paragraphs = [text_in(block) for block in blocks]
    chosen = "".join((extract(root, fast=True, include_comments=False) or "").split())
    keys = ["".join(paragraph.split())[:60] for paragraph in paragraphs]
    kept = [number for number, key in enumerate(keys) if len(key) > 15 and key in chosen]
    if not kept:
        return blocks
    start, end = kept[0], kept[-1] + 1
    headings = {text_of(heading) for heading in root.iter("h1", "h2")}
    while start and (keys[start - 1] in chosen or paragraphs[start - 1] in headings):
        start -= 1
    while end < len(keys) and all(
        "".join(cell.rpartition(": ")[2].split())[:60] in chosen
        for cell in re.split("; |\n", paragraphs[end])
    ):
        end += 1
    return blocks[start:end]


def _size(element: HtmlElement) -> int:
    return int(element.xpath("string-length(normalize-space())"))


def _link_share(element: HtmlElement) -> float:
    linked = sum(len(text_of(link)) + 1 for link in element.iter("a") if link.get("href"))
    return linked / (_size(element) + 1)
