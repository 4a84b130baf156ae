"""Each file stands for a kind of misreading. The `depot` files hold several, in other formats."""

from pathlib import Path

import pytest

from tests.agents.reading.samples import read

FILES = Path(__file__).parent / "files"
DEPOT = ["Staff 412³ people, fee 700.", "Revenue; 2023: 955; 2024: 990", "Storm; 2024: 75"]
WORD_PROCESSED = [*DEPOT, "Superseded. Amounts in thousands of euros", "2. Deposit.", "50 µg"]

RIGHT = {
    "pdf-superscript.pdf": ["412³ people", "8.5¹ percent", "2 × 10⁶ litres", "2019.⁴ Sales"],
    "html-superscript.html": ["412³ people", "950¹,² tonnes", "10⁻³ grams", "3/4 of"],
    "docx-symbol.docx": ["50 µg", "−20 degrees"],
    "docx-equation.docx": ["covers 3/4 of", "holds 10⁶ litres", "is √49."],
    "docx-strike.docx": ["fee is 700 euros. The tenant may sublet"],
    "pdf-strike.pdf": ["fee is 700 euros. The tenant may sublet"],
    "docx-numbering.docx": ["1. Rent", "2. The deposit", "3. Clause 2"],
    "docx-header.docx": ["Superseded draft. All amounts in thousands of euros.\n\nRevenue"],
    "pdf-unit-heads.pdf": ["Amounts in millions of euros\n\nEast"],
    "pdf-form.pdf": ["Amount requested: 48,500", "Project name: River path"],
    "pdf-ticks.pdf": ["Audit passed: ☐ Yes ☒ No"],
    "html-share-class.html": ["per share were 2.10 euros", "Firm: Alder; Share: 41%"],
    "md-footnote.md": ["990 euros.¹\n\n¹ Unaudited."],
    "mail.eml": ["€1250 a day and open in Zürich"],
    "data.json": ["port: Zürich; tonnes: 12"],
    "pdf-table.pdf": ["Storm repairs; 2024: 75", "Land sale; 2022: 75"],
    "docx-key-value.docx": ["Supplier: Alder Ltd\n\nBuyer: Birch plc"],
    "html-corner.html": ["Revenue; 2023: 955; 2024: 990"],
    "html-td-header.html": ["Net result; 2024: $(45); 2023: $12"],
    "depot.doc": WORD_PROCESSED,
    "depot.odt": [*WORD_PROCESSED, "5 µm", "covers 3/4 of", "10⁶ litres", "is √49."],
    "depot.rtf": [*WORD_PROCESSED, "5 µm", r"\frac{3}{4}"],
    "depot.epub": DEPOT,
    "depot.msg": ["Subject: Quay fees", "€1250 a day in Zürich", "Port: Northgate; Fee: 45"],
}


def opened(name, **options):
    return read((FILES / name).read_bytes(), name, **options)


@pytest.mark.parametrize("name", RIGHT)
def test_the_file_reads_as_it_is_shown(name):
    text = opened(name).text
    assert [expected for expected in RIGHT[name] if expected not in text] == [], text


@pytest.mark.parametrize("name", [name for name in RIGHT if name.endswith("html")])
def test_a_page_reads_the_same_within_a_fetched_article(name):
    prose = "<p>The board met in the spring and agreed to build a second quay next year.</p>" * 2
    source = (FILES / name).read_text().replace("<body>", f"<body><article>{prose}")
    source = source.replace("</body>", prose.replace("quay", "shed") * 3)
    text = read(source, url="https://news.example/depot").text
    assert [expected for expected in RIGHT[name] if expected not in text] == [], text


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("pdf-strike.pdf", "has struck-out words on page 1"),
        ("pdf-ticks.pdf", "has tick boxes drawn on page 1"),
        ("depot.doc", "has equations and symbols that may be lost"),
    ],
)
def test_doubt_is_named_with_its_cause(name, cause):
    assert opened(name).warning.startswith(f"{name} {cause}")


@pytest.mark.parametrize("name", ["depot.doc", "depot.odt", "depot.rtf"])
def test_hidden_text_is_left_out_and_the_title_is_read(name):
    page = opened(name)
    assert (page.title, "HIDDEN" in page.text) == ("Depot report", False)


@pytest.mark.parametrize("name", ["depot.pptx", "depot.odp"])
def test_slides_are_pages_with_their_titles_and_notes(name):
    parts = opened(name).parts
    assert [(part.page, part.heading) for part in parts[:3]] == [
        (1, "Title 1"),
        (2, ""),
        (3, "Title 3"),
    ]
    assert parts[0].text == "Title 1\n\nStaff 412³\n\nA note"
