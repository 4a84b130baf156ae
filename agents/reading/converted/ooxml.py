"""DOCX and PPTX."""

import re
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
from agents.reading.symbols import shown_in, without_private_signs

WORD_TEXT = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
WORD_MARGIN = re.compile(r"word/(header|footer)\d*\.xml")
SLIDE_TEXT = re.compile(r"ppt/(slides|notesSlides)/[^/]+\.xml")
DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
OFF = ("0", "false", "off")


def prepare_docx(archive: ZipFile) -> Prepared:
    styles = xml_in(archive, "word/styles.xml").iter("{*}style")
    looks = {attribute(style, "styleId"): style.find("{*}rPr") for style in styles}
    changed, margins = {}, []
    for name in archive.namelist():
        if WORD_TEXT.fullmatch(name):
            changed[name] = _spelt_out(xml_in(archive, name), looks)
        elif WORD_MARGIN.fullmatch(name):
            root = _spelt_out(xml_in(archive, name), looks)
            etree.strip_elements(root, "{*}Fallback", "{*}del")
            margins += [
                "".join(piece.text or " " for piece in paragraph.iter("{*}t", "{*}tab"))
                for paragraph in root.iter("{*}p")
                if paragraph.find(".//{*}p") is None
            ]
    return Prepared(repacked(archive, changed), _title(archive), margins)


def _spelt_out(root: Element, looks: dict[str | None, Element | None]) -> Element:
    for equation in list(root.iter("{*}oMathPara")) + list(root.iter("{*}oMath")):
        if (parent := equation.getparent()) is not None:
            run = etree.Element(sibling_tag(root, "r"))
            _write(etree.SubElement(run, sibling_tag(root, "t")), formula(equation))
            parent.replace(equation, run)
    for run in list(root.iter(sibling_tag(root, "r"))):
        _spell_out_run(run, looks.get(attribute(run.find("{*}rPr/{*}rStyle"), "val")))
    return root


def _spell_out_run(run: Element, style: Element | None) -> None:
    settings = {
        etree.QName(setting).localname: setting
        for group in (style, run.find("{*}rPr"))
        for setting in (group if group is not None else ())
    }
    if any(
        name in settings and attribute(settings[name], "val") not in OFF
        for name in ("vanish", "dstrike")
    ):
        run.clear()
        return
    font = attribute(settings.get("rFonts"), "ascii") or ""
    is_raised = attribute(settings.get("vertAlign"), "val") == "superscript"
    for piece in run.iterchildren("{*}t", "{*}sym", "{*}fldChar"):
        text = shown_in(font, piece.text or "")
        if piece.tag.endswith("sym"):
            code = chr(int(attribute(piece, "char") or "20", 16))
            text = without_private_signs(shown_in(attribute(piece, "font") or "", code))
            piece.attrib.clear()
            piece.tag = sibling_tag(run, "t")
        if (box := piece.find(".//{*}checkBox")) is not None:
            states = [*box.iter("{*}default"), *box.iter("{*}checked")]
            is_ticked = states and attribute(states[-1], "val") not in OFF
            piece.addprevious(sign := etree.Element(sibling_tag(run, "t")))
            sign.text = "☒" if is_ticked else "☐"
        elif piece.tag.endswith("}t"):
            _write(piece, f"{RAISE}{text}{LOWER}" if is_raised else text)


def _write(piece: Element, text: str) -> None:
    piece.text = text
    piece.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def prepare_pptx(archive: ZipFile) -> Prepared:
    changed = {name: xml_in(archive, name) for name in archive.namelist() if SLIDE_TEXT.match(name)}
    for name, slide in changed.items():
        for run in slide.iter("{*}r"):
            text, looks = run.find("{*}t"), run.find("{*}rPr")
            if text is not None and looks is not None:
                font = attribute(looks.find("{*}latin"), "typeface") or ""
                text.text = shown_in(font, text.text or "")
                if not looks.get("baseline", "0").startswith(("0", "-")):
                    text.text = f"{RAISE}{text.text}{LOWER}"
        shapes = slide.find("{*}cSld/{*}spTree")
        if shapes is not None and name.startswith("ppt/slides/"):
            shapes.insert(0, _slide_mark(shapes, is_hidden=slide.get("show") in OFF))
    return Prepared(repacked(archive, changed), _title(archive))


def _slide_mark(shapes: Element, is_hidden: bool) -> Element:
    shape = piece = etree.Element(sibling_tag(shapes, "sp"))
    for tag in (sibling_tag(shapes, "txBody"), f"{DRAWING}p", f"{DRAWING}r", f"{DRAWING}t"):
        piece = etree.SubElement(piece, tag)
    piece.text = NEW_SLIDE + ("(Hidden slide)" if is_hidden else "")
    return shape


def _title(archive: ZipFile) -> str:
    return xml_in(archive, "docProps/core.xml").findtext("{*}title") or ""
