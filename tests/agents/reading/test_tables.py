import asyncio
import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.config import Config
from agents.errors import UnreadableFile
from agents.reading.grids import csv_grid
from agents.reading.tables import read_tables
from tests.agents.reading.samples import paragraphs, sheet_data, xlsx

CLEAN = "Day,City,Sales\n2024-01-05,Graz,1234.5\n2024-02-14,Linz,-20\n"
ROWS = [
    {"Day": "2024-01-05", "City": "Graz", "Sales": 1234.5},
    {"Day": "2024-02-14", "City": "Linz", "Sales": -20},
]


def tables(data, name="sales.csv"):
    return asyncio.run(
        read_tables(data.encode() if isinstance(data, str) else data, name, Config())
    )


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "Day;City;Sales\n05.01.2024;Graz;1.234,50 €\n14.02.2024;Linz;-20,00 €\n",
        "sep=|\nDay|City|Sales\n5 Jan 2024|Graz|1\xa0234,5\n14-Feb-24|Linz|−20\n",
        'Day,City,Sales\n1/5/2024,Graz,"$1,234.50"\n"February 14th, 2024",Linz,($20)\n'.replace(
            '"February 14th, 2024"', "2/14/2024"
        ),
        "Day;City;Sales\nJanuary 5th, 2024;Graz;1'234.50\n2024/02/14 00:00;Linz;20-\n",
        f"Sales, by city\nExported:,2024-03-01\n\n{CLEAN}\nSource: the ledger\n",
        ",,,\n,Day,City,Sales,\n,,,\n,2024-01-05,Graz,1234.5,\n,2024-02-14,Linz,-20,\n,,,\n",
        f"{CLEAN}Total,,1214.5\n",
        f"{CLEAN},Total,1214.5\n",
        CLEAN.replace("\n2024-02", "\nDay,City,Sales\n2024-02"),
        xlsx(One=[["Sales"], [], [None, *ROWS[0]], *([None, *row.values()] for row in ROWS)]),
    ],
    ids=range(12),
)
def test_tables_as_people_save_them_give_the_same_figures(saved):
    (table,) = tables(saved)
    assert (table.name, table.columns, table.rows) == ("sales.csv", list(ROWS[0]), ROWS)


def test_a_small_file_leaves_other_readers_of_csv_their_long_fields():
    csv_grid(CLEAN)
    assert list(csv.reader(["x" * 100_000])) == [["x" * 100_000]]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("Day,N\n01/02/2024,1\n", r'"Day", line 2: "01/02/2024" could mean.*YYYY-MM-DD'),
        ("Title\n\nA;N\nx;5\ny;1.234\n", r'"N", line 5: "1.234" could mean 1.234 or 1234'),
        ("A;N\nx;1,5\ny;2.5\n", r'line 3: "2.5" is written in another way'),
        ("A,N\nx,$5\ny,€6\n", r'line 3: "€6" is in €'),
        ("A,N\na,1\nb,2\nc,3\nd,about 4\n", r'line 5: "about 4" is not a number'),
        ("A,N\na,1\nb,1,200\nc,3\n", "line 3: there are 3 values for 2 columns"),
        ('A,N\n"a,1\nb,2\n', "line 2: a quotation mark is never closed"),
    ],
)
def test_ambiguity_stops_analysis_but_not_reading(saved, message):
    with pytest.raises(UnreadableFile, match=rf"sales\.csv.*{message}"):
        tables(saved)
    assert len(paragraphs(saved, "sales.csv")) >= saved.strip().count("\n") - 1


@pytest.mark.parametrize(
    ("saved", "rows"),
    [
        ("A;B\n1.234;2,5\n", [{"A": 1234, "B": 2.5}]),
        ("A,B\n1.234,007\n", [{"A": 1.234, "B": "007"}]),
        ("A,A,\nTRUE,n/a,x\nfalse,2,\n", [[True, None, "x"], [False, 2, None]]),
        ("Price\n1,5\n2,25\n", [{"Price": 1.5}, {"Price": 2.25}]),
        ("Firm,N\nShell,5\nTotal,9\n", [["Shell", 5], ["Total", 9]]),
        ("Firm,N\nA,1\nB,\n", [["A", 1], ["B", None]]),
        ("City,2023,2024\nGraz,1,2\n", [{"City": "Graz", "2023": 1, "2024": 2}]),
        ("City,2023,2024\nGraz,1,2\nLinz,n/a,n/a\n", [["Graz", 1, 2], ["Linz", None, None]]),
        ("Name,Role,Note\nA,Chair,\nB,Clerk,new\n", [["A", "Chair", None], ["B", "Clerk", "new"]]),
        (",N\nA,1\nB,2\n", [["A", 1], ["B", 2]]),
        ("Firm,N\nA,412³\n", [["A", "412³"]]),
        ("1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("Date,N\n45296,1\n", [["2024-01-05", 1]]),
        ("City,Sales\n,$\nGraz,5\n", [{"City": "Graz", "Sales ($)": 5}]),
        ("City,Q1,,Q2,\n,In,Out,In,Out\nGraz,1,2,3,4\n", [["Graz", 1, 2, 3, 4]]),
    ],
)
def test_columns_get_the_types_that_they_show(saved, rows):
    (table,) = tables(saved)
    found = table.rows if isinstance(rows[0], dict) else [[*row.values()] for row in table.rows]
    assert found == rows


def test_signs_taken_off_values_are_kept_as_units():
    (table,) = tables("Share,Fee\n12.5%,£3\n")
    assert (table.rows, table.units) == ([{"Share": 12.5, "Fee": 3}], {"Share": "%", "Fee": "£"})


def test_each_sheet_and_each_stacked_table_is_its_own():
    merged = '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>'
    book = xlsx(
        Staff=sheet_data([["Land", "N"], ["AT", 1], [None, 0.1 + 0.2]]) + merged,
        Blank=[],
        More=[["City", "Fee"], ["Graz", 5], [], ["Plan", "Price"], ["Small", 7]],
    )
    assert {table.name: table.rows for table in tables(book, "b.xlsx")} == {
        "b.xlsx: Staff": [{"Land": "AT", "N": 1}, {"Land": "AT", "N": 0.3}],
        "b.xlsx: More": [{"City": "Graz", "Fee": 5}],
        "b.xlsx: More (2)": [{"Plan": "Small", "Price": 7}],
    }


def test_as_text_each_row_names_its_columns():
    assert paragraphs(f"Sales by city\n{CLEAN}", "SALES.CSV") == [
        "Sales by city",
        "Day: 2024-01-05; City: Graz; Sales: 1234.5",
        "Day: 2024-02-14; City: Linz; Sales: -20",
    ]


def test_prose_is_not_a_table():
    with pytest.raises(UnreadableFile, match=r"notes\.txt holds no table"):
        tables("First, we met.\nThen, we spoke.\nLast, we left.\n", "notes.txt")


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.lists(st.tuples(st.dates(), st.integers(-(10**11), 10**11)), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["{0.year:04}-{0:%m-%d}", "{0:%d.%m}.{0.year:04}", "{0:%d %B} {0.year:04}"]),
)
def test_any_spelling_gives_back_the_values(records, delimiter, marks, spelling):
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=delimiter)
    writer.writerow(["Day", "Sum"])
    for day, cents in records:
        amount = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
        writer.writerow([spelling.format(day), amount])
    expected = [{"Day": day.isoformat(), "Sum": cents / 100} for day, cents in records]
    assert tables(saved.getvalue())[0].rows == expected
