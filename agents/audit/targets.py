"""What a document can cite outright: an address, a DOI, an arXiv number or a chosen file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote, unquote

from agents.evidence.records import Hit
from agents.evidence.urls import urls_in
from agents.reading.authored.pieces import Words
from agents.text.words import count_words, fold

_DOI = re.compile(
    r"(?i)(?:\bdoi:? ?)?(?<![\w/.])(10\.\d{4,9}/(?:[^\s\"<>()\[\]]|\(\w+\))+)(?<![.,;:])"
)
_ARXIV = re.compile(r"(?i)\barxiv: ?(\d{4}\.\d{4,5}(?:v\d+)?)")
_WWW = re.compile(r"(?<![\w/.@])www\.[\w-]+\.[^\s<>()\[\]\"]+(?<![.,;:!?])")
_FILE = re.compile(r"(?i)\.(?:pdf|docx?|xls[xb]?|pptx?|od[tsp]|rtf|epub|eml|msg|html?|md|txt|csv)$")
_SHORTEST_TITLE = 3


@dataclass(frozen=True)
class Target:
    """Something cited, by the `name` that the author gave it.

    One that has no `url` has a `gap` instead, which is the key of the label that explains it.
    """

    name: str
    url: str = ""
    gap: Literal["", "audit_no_file", "audit_no_entry", "audit_no_address"] = ""


@dataclass(frozen=True)
class Mark:
    """Where a text cites something. An `aside` is no part of what its sentence says."""

    start: int
    end: int
    targets: tuple[Target, ...] = ()
    is_aside: bool = True

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


class Targets:
    def __init__(self, files: Sequence[Hit]) -> None:
        self._files = {fold(_base_name(file.url)): file for file in files}

    def of_link(self, address: str) -> tuple[Target, ...]:
        """Nothing, for a link that leads to no source, as one to a mailbox does."""
        if address.lower().startswith(("http://", "https://")):
            return (Target(address, address),)
        if written := next(_identifiers(address), None):
            return written.targets
        name = _base_name(unquote(re.split("[#?]", address)[0]))
        if file := self._files.get(fold(name)):
            return (Target(name, file.url),)
        return (Target(name, gap="audit_no_file"),) if _FILE.search(name) else ()

    def written_in(self, words: Words) -> Iterator[Mark]:
        """Addresses and names that stand in the text. An address in code is only an example."""
        text, code = words.plain, [s for s in words.spans if s.kind == "code"]
        for mark in (*_addresses(text), *_identifiers(text)):
            if not any(mark.overlaps(span.start, span.end) for span in code):
                yield mark
        folded = fold(text)
        for name, file in self._files.items():
            if name in folded and "." in name:
                pattern = rf"(?<![\w.-]){re.escape(_base_name(file.url))}(?!\w)"
                for found in re.finditer(pattern, text, re.IGNORECASE):
                    yield Mark(*found.span(), (Target(found[0], file.url),), is_aside=False)

    def of_reference(self, text: str) -> tuple[Target, ...]:
        """For a reference with no address: the chosen file with its title, if there is one."""
        titled = (
            Target(file.title, file.url)
            for file in self._files.values()
            if count_words(file.title) >= _SHORTEST_TITLE and fold(file.title) in fold(text)
        )
        return tuple(titled) or (Target(text[:120], gap="audit_no_address"),)


def _addresses(text: str) -> Iterator[Mark]:
    for url in sorted(urls_in(text), key=len, reverse=True):
        for found in re.finditer(re.escape(url), text):
            yield Mark(*found.span(), (Target(url, url),))


def _identifiers(text: str) -> Iterator[Mark]:
    for pattern, address in ((_DOI, "https://doi.org/"), (_ARXIV, "https://arxiv.org/abs/")):
        for found in pattern.finditer(text):
            yield Mark(*found.span(), (Target(found[0], address + quote(found[1], "/():;")),))
    for found in _WWW.finditer(text):
        yield Mark(*found.span(), (Target(found[0], f"https://{found[0]}"),))


def _base_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]
