"""Documents as people make them."""

import io

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
R = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
NOTES = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"


def word_memo(address):
    """Sentences over several runs, with a hyperlink, footnotes, a table and a comment."""
    document = docx.Document()
    document.add_heading("Harbour memo", 1)
    paragraph = document.add_paragraph("The northern harbour handled ")
    paragraph.add_run("480").bold = True
    paragraph.add_run(" container ships last year.")
    paragraph._p.append(parse_xml(f'<w:r {W}><w:footnoteReference w:id="2"/></w:r>'))
    paragraph.add_run(" The ")
    link = document.part.relate_to(f"{address}/port", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    words = "<w:r><w:t>harbour authority</w:t></w:r>"
    paragraph._p.append(parse_xml(f'<w:hyperlink {W} {R} r:id="{link}">{words}</w:hyperlink>'))
    last = paragraph.add_run(" employs 95 pilots and engineers. Seals sleep on the breakwater.")
    paragraph._p.append(parse_xml(f'<w:r {W}><w:footnoteReference w:id="3"/></w:r>'))
    document.add_comment(last, "Is this current?", author="Editor")
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ["Quay", "Cranes", "East", "17"], strict=True):
        cell.text = text
    notes = {2: f"Port review, {address}/port", 3: "Walruses prefer the lighthouse."}
    xml = "".join(
        f'<w:footnote w:id="{n}"><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:footnote>'
        for n, text in notes.items()
    )
    xml = f"<w:footnotes {W}>{xml}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), NOTES, xml, document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def commented(content):
    """The body's text, and each of Footnote's comments with the words that it is on."""
    document = docx.Document(io.BytesIO(content))
    said = {str(c.comment_id): c.text for c in document.comments if c.author == "Footnote"}
    text, starts, found = "", {}, []
    for element in document.element.body.iter():
        name, number = element.tag.rpartition("}")[2], next(iter(element.values()), "")
        text += element.text or "" if name == "t" else ""
        if name == "commentRangeStart":
            starts[number] = len(text)
        elif name == "commentRangeEnd" and number in said:
            found.append((text[starts[number] :], said[number]))
    return text, found
