"""The empty document: page, fonts, languages and named styles."""

from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_UNDERLINE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

TEXT_WIDTH = Mm(154)
INK, QUIET, ACCENT, DOUBT = "111111", "555555", "1C4F94", "864400"
EAST_ASIAN = {"zh": ("zh-CN", "SimSun"), "ja": ("ja-JP", "Yu Mincho"), "ko": ("ko-KR", "Batang")}
# Size, space before and space after in points, boldness and colour.
PARAGRAPHS = {
    "Normal": (11, 0, 8, False, INK),
    "Title": (22, 0, 8, True, INK),
    "Subtitle": (9.5, 0, 6, False, QUIET),
    "Heading 1": (14, 18, 6, True, INK),
    "Heading 2": (12, 14, 4, True, INK),
    **{f"Heading {level}": (11, 12, 4, True, INK) for level in (3, 4, 5)},
    "List Bullet": (11, 0, 4, False, INK),
    "List Number": (11, 0, 4, False, INK),
    "Caption": (9.5, 4, 14, False, INK),
    "Footer": (9, 0, 0, False, QUIET),
    "Table Text": (9.5, 3, 3, False, INK),
    "Table Heading": (9.5, 3, 3, True, INK),
    "Code": (9, 6, 10, False, INK),
    "Bibliography": (9.5, 0, 7, False, INK),
    "Sign-off": (9.5, 0, 4, False, INK),
}
FIXED_WIDTH = "Courier New"
CHARACTERS = {
    "Hyperlink": ACCENT,
    "Citation": ACCENT,
    "Doubtful Claim": INK,
    "Warning": DOUBT,
    "Remark": QUIET,
}


def element(tag: str, *children: Any, **attributes: object) -> Any:
    """A WordprocessingML element, for what python-docx has no method for."""
    made = OxmlElement(f"w:{tag}", {qn(f"w:{n}"): str(value) for n, value in attributes.items()})
    made.extend(children)
    return made


def blank_document(language: str, right_to_left: bool) -> Document:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(28)
    _set_defaults(document, language, right_to_left)
    styles = document.styles
    for name, (size, before, after, bold, colour) in PARAGRAPHS.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        style = styles[name]
        # The template's own fonts and colours would override the defaults.
        for unwanted in style.element.xpath("w:rPr|w:pPr/w:pBdr|w:pPr/w:contextualSpacing"):
            unwanted.getparent().remove(unwanted)
        style.font.size, style.font.color.rgb = Pt(size), RGBColor.from_string(colour)
        style.font.bold = style.font.cs_bold = bold
        style.element.rPr.append(element("szCs", val=int(size * 2) + 2))
        layout = style.paragraph_format
        layout.space_before, layout.space_after = Pt(before), Pt(after)
    for name, colour in CHARACTERS.items():
        style = styles.add_style(name, WD_STYLE_TYPE.CHARACTER, builtin=name == "Hyperlink")
        style.font.color.rgb = RGBColor.from_string(colour)
    styles["Hyperlink"].font.underline = True
    styles["Citation"].font.superscript = True
    styles["Doubtful Claim"].font.underline = WD_UNDERLINE.DOTTED
    styles["Warning"].font.bold = styles["Warning"].font.cs_bold = True
    styles["Warning"].font.size = styles["Remark"].font.size = Pt(9)
    styles["Code"].font.name = FIXED_WIDTH
    source = styles["Bibliography"].paragraph_format
    source.left_indent, source.first_line_indent, source.keep_together = Mm(9), Mm(-9), True
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(element("fldSimple", footer.add_run("1")._r, instr="PAGE"))
    return document


def _set_defaults(document: Document, language: str, right_to_left: bool) -> None:
    """Word picks a font and a dictionary for Latin, East Asian and right-to-left text apart."""
    asian, asian_font = EAST_ASIAN.get(language.partition("-")[0], EAST_ASIAN["zh"])
    other = right_to_left or language.partition("-")[0] in EAST_ASIAN
    serif = "Times New Roman"
    defaults = document.styles.element.xpath("w:docDefaults/w:rPrDefault/w:rPr")[0]
    defaults[:] = [
        element("rFonts", ascii=serif, hAnsi=serif, cs=serif, eastAsia=asian_font),
        element(
            "lang",
            val="en-US" if other else language,
            eastAsia=asian,
            bidi=language if right_to_left else "ar-SA",
        ),
    ]
    # Without this, Word opens the file in compatibility mode.
    for mode in document.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")
