"""OpenDocument text and slides."""

from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from agents.reading.converted.prepared import (
    LOWER,
    NEW_SLIDE,
    RAISE,
    Prepared,
    attribute,
    repacked,
    sibling_tag,
    xml_in,
)
from agents.reading.formulas import formula
from agents.reading.symbols import shown_in

OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"


def prepare_opendocument(archive: ZipFile) -> Prepared:
    content, styles = xml_in(archive, "content.xml"), xml_in(archive, "styles.xml")
    # A comment would run into the sentence that it is on, with its author and its date.
    etree.strip_elements(content, f"{OFFICE}annotation", with_tail=False)
    looks = {
        attribute(style, "name"): style.find("{*}text-properties")
        for root in (styles, content)
        for style in root.iter("{*}style")
    }
    for root in (content, styles):
        etree.strip_elements(root, f"{TEXT}page-number", with_tail=False)
        for span in list(root.iter(f"{TEXT}span", f"{TEXT}p")):
            _spell_out(span, looks.get(attribute(span, "style-name")))
    for embedded in list(content.iter("{*}object")):
        folder = (attribute(embedded, "href") or "").removeprefix("./").rstrip("/")
        _write_equation(embedded.getparent(), xml_in(archive, f"{folder}/content.xml"))
    for slide in content.iterfind("{*}body/{*}presentation/{*}page"):
        _mark(slide)
    margins = [
        " ".join(paragraph.itertext())
        for margin in styles.iter("{*}header", "{*}footer", "{*}header-first", "{*}footer-first")
        for paragraph in margin.iter(f"{TEXT}p")
    ]
    title = xml_in(archive, "meta.xml").findtext(".//{*}title") or ""
    return Prepared(repacked(archive, {"content.xml": content}), title, margins)


def _mark(slide: Element) -> None:
    """anydoc reads the title first, wherever it stands."""
    titles = (frame for frame in slide if attribute(frame, "class") == "title")
    first = next((line for frame in titles for line in frame.iter(f"{TEXT}p")), None)
    if first is None:
        slide.insert(0, frame := etree.Element(sibling_tag(slide, "frame")))
        first = etree.SubElement(
            etree.SubElement(frame, sibling_tag(slide, "text-box")), f"{TEXT}p"
        )
    first.text = NEW_SLIDE + (first.text or "")


def _spell_out(span: Element, looks: Element | None) -> None:
    if attribute(looks, "display") == "none":
        span[:], span.text = [], ""
    elif span.text:
        span.text = shown_in(attribute(looks, "font-name") or "", span.text)
        if not (attribute(looks, "text-position") or "0").startswith(("0", "-", "sub")):
            span.text = f"{RAISE}{span.text}{LOWER}"


def _write_equation(frame: Element, equation: Element) -> None:
    if etree.QName(equation).localname == "math" and frame.getparent().tag.startswith(TEXT):
        frame.clear(keep_tail=True)
        frame.tag, frame.text = f"{TEXT}span", formula(equation)
