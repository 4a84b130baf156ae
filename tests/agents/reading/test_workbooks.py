"""Each layout and look, in every format that can have it. The readers run in this process."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.reading.formats import formatted
from agents.reading.job import Job
from agents.reading.parse import parse
from agents.reading.tables import table_from
from tests.agents.reading.workbooks import Sheet, Styled, ods, xls, xlsx

_ = None
WORKBOOKS = [xlsx, xls, ods]


def as_csv(Data):
    saved = io.StringIO()
    csv.writer(saved).writerows(Data.rows)
    return saved.getvalue().encode()


def read(data, want="text"):
    return parse(data, Job(want, "a.csv", 100, 100, 100, 100))


def lines(data):
    return [line for part in read(data)["page"]["parts"] for line in part["text"].split("\n\n")]


LAYOUTS = {
    "three header rows": (
        Sheet(
            [
                ["Port", "Actual", _, _, _, "Plan", _, _, _],
                [_, "In", _, "Out", _, "In", _, "Out", _],
                [_, *["Grain", "Oil"] * 4],
                ["Northgate", *range(1, 9)],
            ],
            [(0, 2, 0, 0), (0, 0, 1, 4), (0, 0, 5, 8), *((1, 1, n, n + 1) for n in (1, 3, 5, 7))],
        ),
        [
            "Port: Northgate; Actual In Grain: 1; Actual In Oil: 2; Actual Out Grain: 3; "
            "Actual Out Oil: 4; Plan In Grain: 5; Plan In Oil: 6; Plan Out Grain: 7; "
            "Plan Out Oil: 8"
        ],
    ),
    "years under groups": (
        Sheet(
            [["Port", "In", _, "Out", _], [_, 2023, 2024, 2023, 2024], ["Oslo", 10, 20, 30, 40]],
            [(0, 1, 0, 0), (0, 0, 1, 2), (0, 0, 3, 4)],
        ),
        ["Port: Oslo; In 2023: 10; In 2024: 20; Out 2023: 30; Out 2024: 40"],
    ),
    "years over groups": (
        Sheet([[_, 2023, _, 2024, _], ["Port", "In", "Out", "In", "Out"], ["Oslo", 1, 2, 3, 4]]),
        ["Port: Oslo; 2023 In: 1; 2023 Out: 2; 2024 In: 3; 2024 Out: 4"],
    ),
    "years over groups, beside a name": (
        Sheet([["Port", 2023, _, 2024, _], [_, "In", "Out", "In", "Out"], ["Oslo", 1, 2, 3, 4]]),
        ["Port: Oslo; 2023 In: 1; 2023 Out: 2; 2024 In: 3; 2024 Out: 4"],
    ),
    "groups written out": (
        Sheet([["Port", "In", "In", "Out", "Out"], [_, *"ABAB"], ["Oslo", 1, 2, 3, 4]]),
        ["Port: Oslo; In A: 1; In B: 2; Out A: 3; Out B: 4"],
    ),
    "one group, under a title": (
        Sheet(
            [["Trade"], [], [_, "Tonnes", _], ["Port", 2023, 2024], ["Oslo", 1, 2], ["Kiel", 3, 4]],
            [(2, 2, 1, 2)],
        ),
        [
            "Trade",
            "Port: Oslo; Tonnes 2023: 1; Tonnes 2024: 2",
            "Port: Kiel; Tonnes 2023: 3; Tonnes 2024: 4",
        ],
    ),
    "side by side": (
        Sheet(
            [["Port", "N"], ["Oslo", 1], ["Kiel", 2, _, "Month", "Rain"], [_, _, _, "May", 55]],
        ),
        ["Port: Oslo; N: 1", "Port: Kiel; N: 2", "Month: May; Rain: 55"],
    ),
    "empty columns within one table": (
        Sheet([["Item", "Note", _, "A", "B"], ["Rent", 4, _, 10, 20], ["Fuel", 5, _, 30, 40]]),
        ["Item: Rent; Note: 4; A: 10; B: 20", "Item: Fuel; Note: 5; A: 30; B: 40"],
    ),
    "stacked, with years for names": (
        Sheet([["Port", "A", "B"], ["Oslo", 1, 2], [], ["Ship", 2023, 2024], ["Fram", 3, 4]]),
        ["Port: Oslo; A: 1; B: 2", "Ship: Fram; 2023: 3; 2024: 4"],
    ),
    "sections": (
        Sheet([["Item", "N"], ["North"], ["Revenue", 9], ["South"], ["Revenue", 1]]),
        ["Section: North; Item: Revenue; N: 9", "Section: South; Item: Revenue; N: 1"],
    ),
    "a section ends with its total": (
        Sheet([["Item", "N"], ["Costs:"], ["Rent", 4], ["Total costs", 4], ["Profit", 5]]),
        [
            "Section: Costs; Item: Rent; N: 4",
            "Section: Costs; Item: Total costs; N: 4",
            "Item: Profit; N: 5",
        ],
    ),
    "missing values are no sections": (
        Sheet([["Firm", "N"], ["A"], ["B", 1], ["C"], ["D", 2]]),
        ["Firm: A", "Firm: B; N: 1", "Firm: C", "Firm: D; N: 2"],
    ),
    "a pivot table": (
        Sheet(
            [["Land", "Way", "N"], ["AT", "In", 1], [_, "Out", 2], ["CH", "In", 3], [_, "Out", 4]]
        ),
        [
            *("Land: AT; Way: In; N: 1", "Land: AT; Way: Out; N: 2"),
            *("Land: CH; Way: In; N: 3", "Land: CH; Way: Out; N: 4"),
        ],
    ),
}


@pytest.mark.parametrize("save", [*WORKBOOKS, as_csv])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_value_stands_under_its_own_names(layout, save):
    sheet, expected = LAYOUTS[layout]
    assert lines(save(Data=sheet)) == expected


@pytest.mark.parametrize("save", WORKBOOKS)
def test_numbers_read_as_shown_and_compute_in_full(save):
    share, fee = Styled(0.07534, "0.0%", "7.5%"), Styled(1200.4, '"$"#,##0', "$1,200")
    data = save(Data=Sheet([["Share", "Fee", "Zip"], [share, fee, Styled(2134, "00000", "02134")]]))
    assert lines(data)[-1].endswith("Share: 7.5%; Fee: $1,200; Zip: 02134")
    (table,) = read(data, "tables")["tables"]
    table = table_from(table)
    assert table.rows[:] == [{"Share": 7.534, "Fee": 1200.4, "Zip": "02134"}]
    assert table.units == {"Share": "%", "Fee": "$"}


@pytest.mark.parametrize("save", WORKBOOKS)
def test_a_formula_without_a_value_gets_a_warning(save):
    data = save(Data=Sheet([["Price", "Units", "Revenue"], [2, 10, "=A2*B2"]]))
    assert "have no stored values, from row 2" in read(data)["page"]["warning"]
    assert lines(data) == ["Price: 2; Units: 10"]


@pytest.mark.parametrize("save", WORKBOOKS)
def test_a_hidden_sheet_is_left_out_and_hidden_rows_are_named(save):
    old = Sheet([["Port", "N"], ["Oslo", 111]], is_hidden=True)
    data = save(Data=Sheet([["Port", "N"], ["Oslo", 990], ["Kiel", 1]], hidden_rows=(2,)), Old=old)
    assert lines(data) == ["Port: Oslo; N: 990", "Port: Kiel; N: 1"]
    warning = read(data)["page"]["warning"]
    assert 'Hidden sheets were left out: "Old"' in warning
    assert 'Sheet "Data" has hidden rows' in warning


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (-1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "-$1,234.50"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (2.5, "0", "3"),
        (1_250_000, '0.0,,"M"', "1.3M"),
        (5, '0.##" kg"', "5 kg"),
        (5, 'General" t"', "5 t"),
        (12345678, "000-00-0000", "012-34-5678"),
        (0.5, "# ?/?", "0.5"),
        (1500.5, "0.00E+00", "1500.5"),
        (7, "[Red]0.0", "7.0"),
    ],
)
def test_excel_formats(value, code, text):
    assert str(formatted(value, code)) == text


@given(st.floats(-1e14, 1e14), st.text('0#?.,%;"\\[]$_* E-x', max_size=10))
def test_no_format_fails_or_loses_a_sign(value, code):
    assert value >= 0 or str(formatted(value, code)).startswith("-")
