"""A file made ready for anydoc, and the means to rewrite one that is an archive of XML."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

# Private characters, which pass through anydoc as text.
NEW_SLIDE, RAISE, LOWER = "\ue000", "\ue001", "\ue002"
MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".emf", ".wmf", ".tif", ".tiff", ".mp4", ".mov", ".mp3")


@dataclass
class Prepared:
    """`margins` holds the text of page headers and footers."""

    data: bytes
    title: str = ""
    margins: list[str] = field(default_factory=list)
    warning: str = ""


def xml_in(archive: ZipFile, name: str) -> Element:
    if name not in archive.NameToInfo:
        return etree.Element("missing")
    with archive.open(name) as stream:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.parse(stream, parser).getroot()
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def repacked(archive: ZipFile, changed: Mapping[str, Element]) -> bytes:
    """The archive with these members replaced, and its pictures emptied to spare memory."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as copy:
        for name in archive.NameToInfo:
            if name in changed:
                copy.writestr(name, etree.tostring(changed[name], encoding="utf-8"))
            else:
                copy.writestr(name, b"" if name.lower().endswith(MEDIA) else archive.read(name))
    return buffer.getvalue()


def attribute(element: Element | None, name: str) -> str | None:
    """By its local name, since strict and transitional files differ in their namespaces."""
    items = element.items() if element is not None else []
    return next((value for key, value in items if key.rpartition("}")[2] == name), None)


def sibling_tag(element: Element, name: str) -> str:
    """The tag of that name in an element's own namespace."""
    return str(etree.QName(etree.QName(element).namespace, name))
