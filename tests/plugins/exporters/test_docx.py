import io

import docx
import pytest

from agents.api import Bullets, FootnoteError
from plugins.exporters.docx import Docx
from tests.plugins.exporters.papers import (
    SCRIPTS,
    claim,
    export,
    labelled,
    need_font,
    paper_of,
    paragraph,
    saying,
    whitepaper,
)


def opened(paper):
    return docx.Document(io.BytesIO(export(Docx, paper)))


def test_it_is_made_of_real_styles_tables_pictures_and_links(no_system_fonts):
    document = opened(whitepaper())
    styles = {line.text: line.style.name for line in document.paragraphs}
    assert styles["Semiconductor development"] == "Title"
    assert (styles["Findings"], styles["Process nodes"]) == ("Heading 1", "Heading 2")
    assert (styles["Leakage fell.[1]"], styles["Etch.[1]"]) == ("List Bullet", "List Number")
    assert [cell.text for cell in document.tables[0].rows[1].cells] == [
        "3 nm",
        "FinFET",
        "80%",
        "[1]",
    ]
    find = document.element.xpath
    assert find("//wp:docPr/@descr") == ["Wafer starts by year"]
    assert sorted(set(find("//w:hyperlink/@w:anchor"))) == find("//w:bookmarkStart/@w:name")


@pytest.mark.parametrize("number", [1, 7])
def test_each_numbered_list_starts_at_its_own_number(number):
    steps = Bullets(ordered=True, start=number, items=[paragraph(claim("Step.", 1))])
    document = opened(paper_of(steps, steps))
    first, second = document.element.xpath("//w:numId/@w:val")
    start = f"w:num[@w:numId={second}]//w:startOverride/@w:val"
    assert first != second
    assert document.part.numbering_part.element.xpath(start) == [str(number)]


def test_arabic_runs_from_the_right_around_latin_words(no_system_fonts):
    document = opened(saying(SCRIPTS["ar"], "ar"))
    title = document.paragraphs[0]
    assert title.text == SCRIPTS["ar"]
    assert [run.text for run in title.runs if not run.font.rtl] == ["PostgreSQL"]
    assert title._p.xpath("w:pPr/w:bidi")
    assert document.element.xpath("//w:tblPr/w:bidiVisual")


@pytest.mark.parametrize(("language", "tag"), [("zh", "zh-CN"), ("ja", "ja-JP")])
def test_east_asian_text_needs_no_font_on_the_server(language, tag, no_system_fonts):
    document = opened(paper_of(title=SCRIPTS[language], language=language))
    assert document.paragraphs[0].text == SCRIPTS[language]
    assert document.styles.element.xpath("w:docDefaults//w:lang/@w:eastAsia") == [tag]


def test_a_chart_with_a_missing_font_names_it(no_system_fonts):
    with pytest.raises(FootnoteError, match="Noto Sans CJK"):
        export(Docx, labelled("上海"))


def test_a_chart_whose_labels_cannot_be_shaped_keeps_its_numbers():
    need_font("Noto Sans Thai")
    assert opened(labelled("ภาษาไทย น้ำ office")).tables[0].cell(1, 1).text == "4217"
