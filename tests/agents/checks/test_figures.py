import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.checks.arithmetic import redo
from agents.checks.figures import declared_scales, figure_doubts, givens_for, numbers_of
from agents.checks.statements import Claim, Exhibit, Statement

TABLE = (
    "(Dollars in millions, except per share)\nYear | 2024 | 2023\nRevenue | $8,412 | $7,050\n"
    "Result | (310) | 95\nPer share | $1.25 | $0.40\nMargin | (3.7)% | 1.3%"
)
BARE = "Loans due | $1,128 | $2,081"


def claim(text, passage=TABLE, usual=(), scales=()):
    exhibit = Exhibit(number=1, origin=1, text=passage, usual_scales=frozenset(usual))
    return Claim(Statement(text), (exhibit,), "en", scales=frozenset(scales))


@pytest.mark.parametrize(
    ("sound", "options"),
    [
        ("Revenue was $8,412 million in 2024.", {}),
        ("Revenue rose from $7.05 billion to $8.4 billion in 2024.", {}),
        ("Revenue was $8,412,000,000.", {}),
        ("Revenue was $8,412.", {"scales": [1e6]}),
        ("Revenue was 8.4.", {"scales": [1e9]}),
        ("The line is for five years.", {"passage": "A $3.2 billion five-year line, 3 years in."}),
        ("It earned $1.25 a share.", {}),
        ("The loss was $310 million, a margin of −3.7%.", {}),
        ("Loans of $1.1 billion are due.", {"passage": BARE, "usual": [1e6]}),
        ("Sales were 14,600.", {"passage": "It sold $14.6 billion.", "scales": [1e6]}),
    ],
)
def test_a_figure_may_be_written_in_any_scale(sound, options):
    assert figure_doubts(claim(sound, **options)) == []


@pytest.mark.parametrize(
    ("wrong", "options", "firm", "right"),
    [
        ("Revenue was $8,412.", {}, True, "8,412 million"),
        ("Revenue was $8,412 billion.", {}, True, "8,412 million"),
        ("Revenue was $8.4 million.", {}, True, None),
        ("Revenue was $95 billion.", {}, True, None),
        ("Revenue was $8,421 million.", {}, True, None),
        ("Loans are $1,128.", {"passage": "It owes $1,128 million."}, True, "1,128 million"),
        ("Loans are $1,128.", {"passage": BARE, "usual": [1e6]}, False, "1,128 million"),
        ("Revenue was 8,412.", {"scales": [1e3]}, False, "8,412 million"),
        ("Revenue was $8,412 million in 2023.", {}, False, "8,412 million (2024)"),
        ("It sold 84 in 2023.", {"passage": "Sold; 2024: 84; 2023: 80"}, False, "84 (2024)"),
        ("The margin was 3.7%.", {}, False, "−3.7%"),
        ("The margin was −1.3%.", {}, False, "1.3%"),
        ("Its share grew 4%.", {"passage": "It was up 4 percentage points."}, False, "4 pp"),
    ],
)
def test_another_scale_period_sign_or_unit_is_doubted(wrong, options, firm, right):
    (doubt,) = figure_doubts(claim(wrong, **options))
    assert (doubt.firm, doubt.values.get("right")) == (firm, right)


@pytest.mark.parametrize(
    ("text", "scales"),
    [
        ("($ millions)", {1e6}),
        ("Amounts in thousands of dollars", {1e3}),
        ("Umsatz (Mio. €)", {1e6}),
        ("Выручка, млрд руб.", {1e9}),
        ("Revenue, $m", {1e6}),
        ("単位：百万円", {1e6}),
        ("It is used in millions of homes, and cost $5 million or $6m.", set()),
        ("Today, millions call read(tn) on host, tn and port.", set()),
        ("Revenue ($bn)", {1e9}),
    ],
)
def test_a_declared_scale_is_read(text, scales):
    assert declared_scales(text) == scales


@pytest.mark.parametrize(
    ("text", "working", "holds"),
    [
        ("It grew 19.3%.", "(8412 - 7050) / 7050", True),
        ("It grew about 20%.", "($8,412 − $7,050) ÷ 7,050 × 100 = 19.3%", True),
        ("It grew 19.5%.", "(8412 - 7050) / 7050 * 100", False),
        ("It grew $1.4 billion.", "8412 - 7050", True),
        ("It grew $1.4 billion.", "(8412 - 7050) / 1000", True),
        ("It grew $1.4 billion.", "8.41 - 7.05", True),
        ("It grew $1,362 billion.", "8412 - 7050", False),
        ("It grew $1,362.", "8412 - 7050", False),
        ("The margin fell 5.1 points.", "-3.7 - 1.3", True),
        ("The margin fell 5.3 points.", "-3.7 - 1.3", False),
        ("It is 1.2 times as much.", "8412 / 7050", True),
        ("There are 3 lines.", "count(Revenue; Result; Margin)", True),
        ("There are 3 lines.", "count(Revenue, Result, Margin)", True),
        ("There are 3 lines.", "count(Revenue; Result; Result)", False),
    ],
)
def test_a_result_allows_for_rounding_but_not_for_another_scale(text, working, holds):
    (sum_,) = redo([working], givens_for(claim(text)), [], [TABLE])
    ((_, number),) = numbers_of(claim(text))
    assert (sum_.unfound, sum_.gives(number, frozenset())) == ([], holds)


def test_an_item_between_semicolons_keeps_its_commas():
    said, passage = claim("There are 2 lines."), "The lines are Revenue, and Ships, Boats and Nets."
    (sum_,) = redo(["count(Revenue; Ships, Boats and Nets)"], givens_for(said), [], [passage])
    ((_, number),) = numbers_of(said)
    assert (sum_.unfound, sum_.gives(number, frozenset())) == ([], True)


PARTS = ["8412", "7,050", "0", "1e9", "n0", "x", "abs", "count(", *"+-*/^()[]=%., "]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join))
def test_any_working_is_either_redone_or_ignored(working):
    for sum_ in redo([working], givens_for(claim("It grew.")), [], [TABLE]):
        assert sum_.working(None, "en").result
