import io

from docx import Document

from tests.agents.reading.samples import docx, paragraphs, read


def test_tables_are_read_in_their_place():
    document, buffer = Document(), io.BytesIO()
    document.add_heading("Sites")
    table = document.add_table(3, 3)
    values = [["Country", "City", "Staff"], ["Austria", "Graz", "300"], ["", "Linz", "40"]]
    table.cell(1, 0).merge(table.cell(2, 0))
    for row, texts in enumerate(values):
        for column, text in enumerate(texts):
            if text:
                table.cell(row, column).text = text
    document.add_paragraph("Both sites grew.")
    document.save(buffer)
    page = read(buffer.getvalue(), "sites.bin")
    assert page.title == "Sites"
    assert page.text.split("\n\n") == [
        "Sites",
        "Country: Austria; City: Graz; Staff: 300",
        "Country: Austria; City: Linz; Staff: 40",
        "Both sites grew.",
    ]


def test_tracked_changes_read_as_accepted():
    body = """<w:sdt><w:sdtContent><w:p><w:r><w:t>Sales </w:t></w:r>
        <w:del><w:r><w:delText>fell</w:delText></w:r></w:del>
        <w:ins><w:r><w:t>rose</w:t></w:r></w:ins></w:p></w:sdtContent></w:sdt>"""
    assert paragraphs(docx(body)) == ["Sales rose"]


def test_an_entity_cannot_pull_in_another_file(tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private")
    prologue = f'<!DOCTYPE d [<!ENTITY x SYSTEM "{private.as_uri()}">]>'
    assert read(docx("<w:p><w:r><w:t>Hello&x;</w:t></w:r></w:p>", prologue)).text == "Hello"


def test_a_footnote_follows_its_paragraph_and_links_are_kept():
    note = r"{\footnote See {\field{\*\fldinst HYPERLINK https://a.example/}{\fldrslt the audit}}.}"
    page = read(rf"{{\rtf1 Sales were 990{{\super\chftn}}{note}.\par Costs fell.\par}}")
    assert page.text.split("\n\n") == ["Sales were 990¹.", "¹ See the audit.", "Costs fell."]
    assert page.anchors == (("https://a.example/", "the audit"),)


def test_an_rtf_file_that_breaks_off_says_so():
    assert read(r"{\rtf1 Sales were", "a.rtf").warning.startswith("a.rtf breaks off")
