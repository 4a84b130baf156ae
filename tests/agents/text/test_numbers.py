import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.text.numbers import missing_figures

SPELLINGS = [
    [
        *["1,200", "1 200", "1\u202f200", "1.200", "1'200", "1200", "1.2 thousand", "1,2 тыс."],
        *["1.2k", "١٢٠٠", "twelve hundred", "one thousand two hundred", "一千二百", "１２００"],
    ],
    ["12,000", "1.2万", "1万2千", "zwölftausend", "двенадцать тысяч", "12 ҳазор", "12 ألف"],
    ["120 million", "1.2亿", "1億2000万", "$120M", "120 Mio.", "0.12 billion"],
    ["12%", "12 percent", "12 Prozent", "12 процентов", "百分之十二", "١٢٪", "twelve per cent"],
    ["25", "twenty-five", "fünfundzwanzig", "двадцать пять", "二十五", "бисту панҷ"],
    [
        *["March 5, 2021", "5 March 2021", "2021-03-05", "05.03.2021", "3/5/2021", "5. März 2021"],
        *["5 марта 2021", "2021年3月5日", "5 مارس 2021", "5 марти соли 2021", "Mar. 5th, 2021"],
    ],
]


@pytest.mark.parametrize("spellings", SPELLINGS, ids=lambda spellings: spellings[0])
def test_a_figure_is_found_however_it_is_written(spellings):
    assert [(a, b) for a in spellings for b in spellings if missing_figures(a, [b])] == []


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("The mean is 1,234.6.", "mean revenue: 1234.567"),
        ("It grew by 12.3%.", "growth: 0.1234"),
        ("It sold 1.2 million.", "total 1.2345e+06"),
        ("About 1,200 came.", "1,234 came."),
        ("It costs 3 million or more.", "It costs 3–5 million."),
        ("It opened in March 2021.", "It opened on 5 March 2021."),
        ("It opened in 2021.", "2021-03-05"),
        ("On 5 March 2021 it opened.", "Report for 2021. It opened on March 5."),
        ("There are two kinds.", "It is physical or logical."),
        ("Version 5 may fail.", "Version 5 can fail."),
        ("In 2018–19.", "From 2018 to 2019."),
        ("It has 100.", "row 5 100"),
        ("It had 412 people in 2022.", "412³ people in 2022¹"),
        ("That is 1 − 0.999²⁰⁰.", "1 of 200 calls, each 0.999 safe"),
        ("It took 1 1/2 days.", "1½ days"),
    ],
)
def test_a_fair_restatement_has_nothing_missing(claim, source):
    assert missing_figures(claim, [source]) == []


@pytest.mark.parametrize(
    ("claim", "source", "missing"),
    [
        ("1,300 came.", "1,200 came.", "1,300"),
        ("1,200 came.", "1,234 came.", "1,200"),
        ("It is 1.2 million.", "It is 1.2 billion.", "1.2 million"),
        ("It is 2 million.", "It is 1.5 million.", "2 million"),
        ("The mean is 1,234.7.", "1234.567", "1,234.7"),
        ("It has 20.", "It has 120.", "20"),
        ("It has 4,123.", "It has 412³.", "4,123"),
        ("Around 2020 it closed.", "It closed in 2021.", "2020"),
        ("It has three nodes.", "It has five nodes.", "three"),
        ("On 6 March 2021.", "On 5 March 2021, 6 came.", "6 March 2021"),
        ("In April 2021.", "In March 2021.", "April 2021"),
        ("On 5 March 2022.", "On 5 March 2021, not 2022.", "5 March 2022"),
        ("Use 1.2.3 now.", "Use 1.2.4 now.", "1.2.3"),
        ("有1.3万人。", "有12000人。", "1.3万"),
    ],
)
def test_another_figure_is_reported(claim, source, missing):
    assert missing_figures(claim, [source]) == [missing]


PIECES = [
    "1",
    "20",
    "000",
    ",",
    ".",
    " ",
    "-",
    "/",
    "e+9",
    "million",
    "two",
    "万",
    "月",
    "May",
    "%",
]


@settings(derandomize=True, max_examples=300)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_a_text_has_all_of_its_own_figures(text):
    assert missing_figures(text, [text]) == []
