import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.evidence.cutting import cut
from tests.agents.reading.samples import paragraphs, pdf, read

YEARS = ["2022", "2023", "2024"]
AMOUNTS = st.sampled_from(["", "7", "(45)", "1,204", "46.45", "12.5%", "$310", "($1,158)"])


def table(rows, head="", align="right", stroke="none"):
    cells = ", ".join(f'"{cell}"' for row in rows for cell in row)
    columns = f"columns: (6cm,) + (2.2cm,) * {len(rows[0]) - 1}"
    sides = f"align: (x, y) => if x == 0 {{ left }} else {{ {align} }}"
    return f"#table({columns}, {sides}, stroke: {stroke}, {head} {cells})"


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.lists(st.lists(AMOUNTS, min_size=3, max_size=3).filter(any), min_size=2, max_size=6),
    st.sampled_from(["left", "center", "right"]),
    st.sampled_from(["none", "0.5pt"]),
)
def test_every_figure_stays_under_its_year(values, align, stroke):
    rows = [[f"Line {name}", *row] for name, row in zip("ABCDEF", values, strict=False)]
    assert paragraphs(pdf(table([["", *YEARS], *rows], align=align, stroke=stroke))) == [
        "; ".join([label, *(f"{y}: {v}" for y, v in zip(YEARS, row, strict=True) if v)])
        for label, *row in rows
    ]


def test_a_head_over_several_columns_names_each():
    head = '"", ' + "".join(
        f'table.cell(colspan: 2, align: center, "{name}"), ' for name in ("North", "South")
    )
    rows = [["", "Plan", "Actual", "Plan", "Actual"], ["Sales", "1", "2", "3", "4"]]
    assert paragraphs(pdf(table(rows, head))) == [
        "Sales; North Plan: 1; North Actual: 2; South Plan: 3; South Actual: 4"
    ]


@pytest.mark.parametrize("repeat", ["true", "false"])
def test_every_passage_of_a_long_table_has_its_caption_heads_and_unit(repeat):
    head = f'table.header(repeat: {repeat}, "Depot", "2023", "2024"),'
    rows = [[f"Depot {n}", f"{n}.1", f"{n}.2"] for n in range(100)]
    found = cut(read(pdf(f"Table 3. Freight\n\n(in millions of euros)\n\n{table(rows, head)}")))

    assert len({passage.page for passage in found}) == 3
    assert all(p.text.startswith("Table 3. Freight\n\n(in millions of euros)\n\n") for p in found)
    assert [row for passage in found for row in passage.text.split("\n\n")[2:]] == [
        f"Depot: Depot {n}; 2023: {n}.1; 2024: {n}.2" for n in range(100)
    ]


def test_a_unit_stated_pages_earlier_comes_with_its_place():
    rows = [["", "2023", "2024"], ["Debt", "$5,128", "$5,081"]]
    source = "(Dollars in millions)\n\nWe borrow from banks.\n#pagebreak()\n" + table(rows)
    assert cut(read(pdf(source)))[-1].text == (
        "Stated on page 1: (Dollars in millions)\n\nDebt; 2023: $5,128; 2024: $5,081"
    )


def test_a_small_note_in_brackets_stays_with_its_figure():
    source = table([["", "737", "747"], ["Ordered", "400", "6"], ["Built", "NOTE", "5"]])
    found = paragraphs(pdf(source.replace('"NOTE"', "[387 #text(7pt)[(13)]]")))
    assert found[-1] == "Built; 737: 387⁽¹³⁾; 747: 5"


def test_rows_name_the_section_that_they_stand_in():
    rows = [["", "2023", "2024"], ["North:", "", ""], ["Sales", "1", "2"]]
    found = paragraphs(pdf(table([*rows, ["South:", "", ""], ["Sales", "3", "4"]])))
    assert found[1::2] == ["North > Sales; 2023: 1; 2024: 2", "South > Sales; 2023: 3; 2024: 4"]


def test_a_statements_title_ends_the_section_before_it_though_its_unit_stands_under_it():
    title = "#align(center)[*STATEMENT OF CASH FLOWS* \\ *(in millions)*]"
    rows = [["", *YEARS], ["Sales", "1", "2", "3"], ["Costs", "4", "5", "6"]]
    source = f"*Tax positions*\n\nThe auditors found them uncertain.\n\n{title}\n\n{table(rows)}"

    last = cut(read(pdf(source)))[-1]

    assert last.heading == "STATEMENT OF CASH FLOWS"
    assert "(in millions)" in last.text
