"""A page's title and bibliographic facts, from the tags that publishers add."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from lxml.html import HtmlElement

from agents.reading.html.blocks import text_of
from agents.reading.tidy import one_line

TITLES = ("citation_title", "dc.title", "og:title", "ld.headline")
AUTHORS = ("citation_author", "dc.creator", "dc.contributor inventor", "ld.author", "author")
DATES = (
    *("citation_publication_date", "citation_date", "item.publicationdate", "dc.date issue"),
    *("dc.issued", "dc.date.issued", "dc.date", "article:published_time", "ld.datepublished"),
    *("item.datepublished", "citation_online_date", "date", "dc.date datesubmitted"),
)
DOIS = ("citation_doi", "prism.doi", "dc.identifier doi", "dc.identifier")
PATENTS = (
    "item.publicationnumber",
    "citation_patent_number",
    "citation_patent_publication_number",
)
ASSIGNEES = ("item.assigneecurrent", "dc.contributor assignee", "item.assigneeoriginal")
ITEMS = "publicationNumber publicationDate datePublished assigneeCurrent assigneeOriginal"
MAX_AUTHORS, MAX_VALUE = 50, 300


def describe(root: HtmlElement) -> tuple[str, dict[str, Any]]:
    """The title, and the fields of `Details`."""
    tags = _tags(root)

    def values(names: tuple[str, ...]) -> list[str]:
        return [value for name in names for value in tags[name]]

    titles = values(TITLES) + [one_line(t.text_content()) for t in root.xpath("head/title")]
    title = next(filter(None, titles), "") or next(map(text_of, root.iter("h1")), "")
    authors = next((tags[name] for name in AUTHORS if tags[name]), [])
    doi = re.search(r"\b10\.\d{4,9}/\S+", " ".join(values(DOIS)))
    return title, {
        "authors": [name for name in dict.fromkeys(authors) if "://" not in name][:MAX_AUTHORS],
        "published": next(filter(None, map(iso_date, values(DATES))), ""),
        "doi": doi[0] if doi else "",
        "patent_number": re.sub(r"[:\s]", "", next(iter(values(PATENTS)), "")),
        "assignee": next(iter(values(ASSIGNEES)), ""),
    }


def iso_date(text: str) -> str:
    """As much of an ISO date as the text gives, or nothing."""
    with suppress(ValueError):
        if found := re.match(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?(?![\d ]\w{2}|\d)", text):
            numbers = [int(number) for number in found.groups() if number]
            return date(*[*numbers, 1, 1][:3]).isoformat()[: 1 + 3 * len(numbers)]
    for spelling in ("%Y%m%d", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y", "%Y %b %d"):
        with suppress(ValueError):
            return datetime.strptime(text, spelling).date().isoformat()
    year = re.search(r"\b(?:19|20)\d\d(?:-\d\d-\d\d)?\b", text)
    return year[0] if year else ""


def _tags(root: HtmlElement) -> dict[str, list[str]]:
    tags: dict[str, list[str]] = defaultdict(list)

    def add(name: str, value: object) -> None:
        if isinstance(value, str) and (text := one_line(value[:MAX_VALUE])):
            tags[name.lower().replace("dcterms.", "dc.")].append(text)

    for meta in root.iter("meta"):
        name, scheme = meta.get("name") or meta.get("property") or "", meta.get("scheme", "")
        add(f"{name} {scheme}".strip(), meta.get("content"))
        if scheme and scheme != "dateSubmitted":
            add(name, meta.get("content"))
    # Google Patents lists cited patents in tables, under the same names as the page's own.
    for item in root.xpath("//*[@itemprop][not(ancestor::tr)]"):
        if (name := item.get("itemprop")) in ITEMS.split():
            add(f"item.{name}", item.get("datetime") or item.get("content") or item.text_content())
    for record in _linked_data(root):
        add("ld.headline", record.get("headline"))
        add("ld.datePublished", record.get("datePublished"))
        for author in _as_list(record.get("author")):
            add("ld.author", author.get("name") if isinstance(author, dict) else author)
    return tags


def _linked_data(root: HtmlElement) -> list[dict[str, Any]]:
    records = []
    for script in root.xpath("//script[@type='application/ld+json']"):
        with suppress(ValueError, RecursionError):
            for record in _as_list(json.loads(script.text or "")):
                if isinstance(record, dict):
                    records += _as_list(record.get("@graph", record))
    return [record for record in records if isinstance(record, dict) and "headline" in record]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
