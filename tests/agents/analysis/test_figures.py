"""The figures that fixed code states about tables that invite wrong ones."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.analysis.profile import profile
from agents.analysis.prompts import describe
from agents.reading.job import Job
from agents.reading.parse import parse
from agents.reading.tables import table_from

REGIONS = "North,100|South,200|West,300"
STATEMENT = (
    "Item,2023,2024|Freight,900,950|Storage,100,150|Total revenue,1000,1100|"
    "Wages,400,420|Fuel,200,230|Total costs,600,650|Profit,400,450"
)
POPULATION = (
    "Country,Year,Population|Norway,2022,5.5|Norway,2023,5.6|Sweden,2022,10.5|Sweden,2023,10.6"
)


def table_of(text):
    job = Job("tables", "t.csv", 100, 100, 100, 100)
    (table,) = parse(text.replace("|", "\n").encode(), job)["tables"]
    return table_from(table)


@pytest.mark.parametrize(
    ("text", "summaries"),
    [
        (f"Region,Sales|Total,600|{REGIONS}", ["Total"]),
        (f"Region,Sales|{REGIONS}|All regions,600", ["All regions"]),
        (f"Region,Sales|{REGIONS}|,600", [None]),
        (f"Region,Sales|{REGIONS}|Average,200", ["Average"]),
        (f"Region,Sales|{REGIONS}|World,9000", ["World"]),
        (f"Region,Sales|{REGIONS}", []),
        ("Region,Sales|N,12.4|S,8.3|E,5.4|W,3.4|Total,29.7", ["Total"]),
        ("Land,Sales|Nordics,642|Norway,113|Sweden,217|Denmark,312", ["Nordics"]),
        ("Firm,Revenue|Shell,316|Total SE,219|BP,210|Eni,101", []),
        ("Firm,Revenue|Shell,316|Total,219|BP,210|Eni,101", []),
        ("Land,Rate (%)|A,2|B,6|Overall,3", ["Overall"]),
        ("Land,Share (%)|A,20|B,80|Total,100", ["Total"]),
        ("Year,Sales|2022,1|2023,2|Total,3", ["Total"]),
        (
            "City,Sales|A,1|B,2|East total,3|C,4|D,5|West total,9|Grand total,12",
            ["East total", "West total", "Grand total"],
        ),
        (
            "Land,Code,Year,N|A,a,2022,113|A,a,2023,120|B,b,2022,217|B,b,2023,231|"
            "C,c,2022,31|C,c,2023,47|Union,u,2022,361|Union,u,2023,398",
            ["Union", "Union"],
        ),
        ("Land,City,N|AT,Graz,1|AT,Linz,2|AT,All,3|CH,Bern,4|CH,Chur,5|CH,All,9", ["AT", "CH"]),
    ],
)
def test_summary_rows_are_told_by_their_numbers(text, summaries):
    table = table_of(text)
    assert [row[table.columns[0]] for row in table.summaries] == summaries
    assert len(table.rows) == text.count("|") - len(summaries)


@given(st.lists(st.integers(1, 10**6), min_size=2, max_size=8), st.booleans())
def test_a_total_is_found_first_or_last(values, is_first):
    rows, total = [f"R{n},{value}" for n, value in enumerate(values)], [f"Total,{sum(values)}"]
    table = table_of("|".join(["Region,Sales", *(total + rows if is_first else rows + total)]))
    assert {"Region": "Total", "Sales": sum(values)} in table.summaries


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (POPULATION, "highest Population in 2023 is Sweden, at 10.6", "21.1"),
        (
            "Country,Year,GDP growth (%)|A,2021,2|A,2022,3|A,2023,4|B,2023,5",
            "highest GDP growth (%) in 2023 is B, at 5",
            "total",
        ),
        ("Team,Age|A,30|A,40|B,50", "For Team A, the mean Age is 35", "total"),
        ("Store,Town,Sales|101,A,5|107,A,6|230,B,9", "total Sales is A, at 11", "438"),
        ("Store number,Town|101,A|107,A|230,B", "number of rows is A, at 2", "208"),
        ("Team,Foo|A,3|A,4|B,5", "mean Foo is 3.5", "total"),
        (f"Region,Sales|Total,600|{REGIONS}", "highest Sales is West, at 300", "1200"),
        (f"Region,Sales|{REGIONS}|Nordics,600", "No rows are added up", "1200"),
        ("Firm,Revenue|Shell,316|Total SE,219|BP,210|Eni,101", "Shell accounts for 37.4%", "50.4"),
        ("Port,In,,Out,|,2023,2024,2023,2024|A,10,20,30,40|Total,10,20,30,40", "In 2023", "2043"),
        (STATEMENT, "For Item Total costs, the value under 2023 is 600", "highest"),
        ("Firm,Currency,Revenue|A,USD,5|B,USD,6|C,JPY,900", "Revenue (USD) is B, at 6", "911"),
        (
            "Shop,Month,Stock|A,Jan,5|A,Feb,6|B,Jan,7|B,Feb,1",
            "highest Stock in Feb is A, at 6",
            "11",
        ),
    ],
)
def test_only_what_adds_up_is_added(text, right, wrong):
    told = " ".join(fact.text for fact in profile(table_of(text), "Total costs"))
    assert right in told
    assert wrong not in told


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("Month,Sales|Jan,100|Feb,120|Mar,90|Apr,200", "Jan|Feb|Mar|Apr"),
        ("Month,Sales|Apr,200|Feb,120|Jan,100|Mar,90", "Jan|Feb|Mar|Apr"),
        ("Month,Sales|Nov,1|Dec,2|Jan,3|Feb,4", "Nov|Dec|Jan|Feb"),
        ("Quarter,Sales|Q1 2024,1|Q4 2023,2|Q2 2024,3", "Q4 2023|Q1 2024|Q2 2024"),
        ("Year,Month,Sales|2024,1,1|2023,12,2|2023,9,3", "2023 9|2023 12|2024 1"),
        ("When,Sales|FY24,1|FY22,2|FY23,3", "FY22|FY23|FY24"),
    ],
)
def test_periods_are_drawn_in_the_order_of_time(text, order):
    charts = [fact.chart for fact in profile(table_of(text), "") if fact.chart]
    assert [(chart.type, "|".join(chart.x)) for chart in charts] == [("line", order)]


def test_a_statement_keeps_all_its_rows():
    table = table_of(STATEMENT)
    assert (table.is_statement, len(table.rows)) == (True, 7)


def test_the_agent_is_told_what_the_columns_are_and_shown_no_sum_of_levels():
    told = describe([table_of(POPULATION)], "Which is largest?")
    assert "'Population' seems a level" in told
    assert "totals" not in told
