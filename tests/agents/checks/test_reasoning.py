"""Calculations, assessments, tables, the request and claims of absence."""

import pytest

from agents.errors import ServiceError
from agents.evidence.records import Details, Segment
from agents.paper.manuscript import write_manuscript

SALES = (
    "(Dollars in millions)\nSegment | 2024 | 2023\nBoats | $8,412 | $7,050\n"
    "Sails | 1,204 | 1,390\nMargin of boats | (4.5)% | 6.1%"
)
DEBT = "Repayments fall due as follows.\nYear | 2025 | 2026\nLoans | $1,128 | $2,081"
CASH = "The company held $6.4 billion of cash at the end of 2024."
DUE = "Loans of $3,209 million fall due in two years [P2]."
SUM = "1,128 [due 2025] + 2,081 [due 2026]"
HELD = "Cash stood at $6.4 billion [P3]."
COVERED = "The company can therefore repay its loans."


def company(bench, **options):
    return bench.verifier(SALES, DEBT, CASH, files=[1, 1, 1], **options)


def verdicts(draft):
    return [(claim.kind, claim.verdict) for claim in draft.claims]


async def test_a_sum_is_redone_and_shows_each_input_with_its_source(bench):
    bench.answers = {"Loans": {"on": ["Loans"], "working": [f"{SUM} = 3,209"]}}
    (claim,) = (await company(bench).check(DUE)).claims
    (working,) = claim.workings
    assert (claim.kind, claim.verdict) == ("calculation", "supported")
    assert (working.expression, working.result) == ("1128 + 2081", "3,209 million")
    assert [(i.label, i.passage) for i in working.inputs] == [("due 2025", 2), ("due 2026", 2)]


async def test_an_input_is_not_traced_to_a_passage_that_only_has_the_same_number(bench):
    stray = "Staff due to retire in 2025 number 1,128."
    bench.answers = {"Loans": {"on": ["Repayments"], "working": [f"{SUM} = 3,209"]}}
    draft = await bench.verifier(stray, DEBT).check(f"Many will soon retire [P1]. {DUE}")
    assert draft.claims[1].passages == [2]


async def test_a_scenario_cites_no_passage_for_a_small_number_that_happens_to_be_in_it(bench):
    stray = "A share of 25 suits most servers with 8 cores, for 12 months."
    working = ["8 [cores] * 25 [share] / 100 * 12 [months] = 24"]
    ruling = {"kind": "assessment", "on": ["Repayments"], "own": "25% 8", "working": working}
    bench.answers = {"Suppose": ruling | {"basis": "S1"}}
    text = "Repayments fall due. [P2] Suppose a share of 25% on 8 cores, or 24 core months."

    _, scenario = (await bench.verifier(stray, "Repayments fall due.").check(text)).claims

    assert (scenario.verdict, scenario.passages) == ("supported", [])
    assert scenario.workings[0].result == "24"


async def test_the_judge_is_asked_only_for_fields_that_can_apply(bench):
    await company(bench).check(f"{DUE} Lenders are patient. [P2]")

    with_figure, plain = (set(form["properties"]) for form in bench.schemas[0].values())
    assert with_figure - plain == {"working", "own"}
    assert "cells" not in with_figure


@pytest.mark.parametrize(
    ("stated", "working", "verdict", "said"),
    [
        ("3,309", f"{SUM} = 3,309", "contradicted", "1128 + 2081 = 3,209, not 3,309"),
        ("3,309", "1,228 + 2,081 = 3,309", "partial", "“1,228”"),
        ("3,309", f"{SUM} + 100 [fees] = 3,309", "partial", "“100”"),
        ("3,216", f"{SUM} + 7 = 3,216", "partial", "“7”"),
        ("3,309", "3,309 = 3,309", "partial", "“3,309”"),
        ("3,309", "__import__('os') = 3,309", "partial", "“3,309 million”"),
    ],
)
async def test_a_wrong_sum_is_marked_whatever_the_judge_says(bench, stated, working, verdict, said):
    bench.answers = {"Loans": {"on": ["Loans"], "working": [working]}}
    (claim,) = (await company(bench).check(DUE.replace("3,209", stated))).claims
    assert claim.verdict == verdict
    assert said in claim.reason


async def test_a_judge_that_forgot_the_working_is_asked_for_it(bench):
    bench.answers = {
        "Loans": lambda h: {"on": ["Loans"], "working": [SUM] * ("Code refused" in h.notes)}
    }
    assert verdicts(await company(bench).check(DUE)) == [("calculation", "supported")]


async def test_a_ratio_may_build_on_a_sum_elsewhere_in_the_report(bench):
    bench.answers = {
        "Loans": {"on": ["Loans"], "working": [f"{SUM} = 3,209"]},
        "times": {"on": ["6.4"], "working": ["6400 [cash] / 3209 [due] = 2.0"]},
    }
    draft = await company(bench).check(f"Cash is 2.0 times the loans [P3].\n\n## Debt\n\n{DUE}")
    ratio, due = draft.claims
    assert (ratio.verdict, ratio.rests_on, ratio.passages) == ("supported", [due.id], [3, 2])
    assert [working.expression for working in ratio.workings] == ["1128 + 2081", "6400 / 3209"]


async def test_a_conclusion_rests_on_checked_claims_in_any_section(bench):
    bench.answers = {
        "Loans": {"on": ["Loans"], "working": [SUM]},
        "therefore": {"kind": "assessment", "on": ["Cash stood", "Loans of"]},
    }
    draft = await company(bench).check(f"{COVERED}\n\n## Debt\n\n{DUE}\n\n## Cash\n\n{HELD}")
    conclusion, due, held = draft.claims
    assert (conclusion.kind, conclusion.doubtful) == ("assessment", False)
    assert (conclusion.rests_on, conclusion.passages) == ([held.id, due.id], [])


async def test_a_conclusion_falls_with_its_premise_and_is_checked_again_when_that_is_mended(bench):
    bench.answers = {"therefore": {"kind": "assessment", "basis": "S2"}}
    first = await company(bench).check(f"{COVERED}\n\n{HELD.replace('6.4', '9.4')}")
    assert verdicts(first) == [("assessment", "partial"), ("fact", "partial")]
    assert "Cash stood at $9.4 billion." in first.claims[0].reason

    edited = write_manuscript(first).replace("9.4", "6.4")
    second = await company(bench).check(edited, previous=first, by_person=True)
    assert verdicts(second) == [("assessment", "supported"), ("fact", "supported")]
    assert [claim.by_person for claim in second.claims] == [False, True]


async def test_a_conclusion_stands_once_its_premise_is_repaired(bench):
    bench.answers = {"therefore": {"kind": "assessment", "basis": "S2"}}
    bench.rewrite = lambda hearing: HELD
    draft = await company(bench).check(f"{COVERED}\n\n{HELD.replace('6.4', '9.4')}")
    conclusion, held = draft.claims
    assert (conclusion.verdict, conclusion.rests_on) == ("supported", [held.id])
    assert held.original == "Cash stood at $9.4 billion."


async def test_claims_cannot_vouch_for_each_other(bench):
    bench.answers = {"soar": {"kind": "assessment", "basis": "S2"}, "thrive": {"basis": "S1"}}
    draft = await company(bench).check("Exports will soar. The yards thrive abroad.")
    assert [claim.verdict for claim in draft.claims] == ["unsupported"] * 2


@pytest.mark.parametrize(("own", "verdict"), [("", "partial"), ("$750", "supported")])
async def test_a_figure_in_advice_is_the_reports_own_or_needs_a_source(bench, own, verdict):
    bench.answers = {"Keep": {"kind": "assessment", "basis": "S1", "own": own}}
    draft = await company(bench).check(f"{HELD} Keep $750 million in reserve.")
    assert verdicts(draft)[1] == ("assessment", verdict)


async def test_a_weak_judge_cannot_pass_a_claim_as_reasoning(bench):
    bench.weak, bench.answers = True, {"therefore": {"kind": "assessment", "basis": "S1"}}
    assert (await company(bench).check(f"{CASH} [P3]\n\n{COVERED}")).claims[1].doubtful


async def test_contradicted_advice_and_rows_stay_with_a_mark(bench):
    wrong = {"basis": "P1.3", "verdict": "contradicted", "why": "It was 7,050."}
    bench.answers = {"Sell": wrong | {"kind": "assessment"}, "Boats": wrong | {"cells": [3]}}
    table = "| Segment | 2024 | 2023 |\n|-|-|-|\n| Boats | 8,412 | 1,390 [P1] |"
    draft = await company(bench).check(f"Sell the yard, as it shrinks [P1].\n\n{table}")
    assert [(c.verdict, c.reason) for c in draft.claims] == [("contradicted", "It was 7,050.")] * 2
    assert (draft.claims[1].doubted, draft.dropped, bench.rewritten) == ([2], [], [])


async def test_one_wrong_cell_marks_that_cell(bench):
    bench.answers = {
        "Boats": {"on": ["Boats"], "working": ["(8412 - 7050) / 7050 * 100 = 19.3"]},
        "Sails": {"on": ["Sails"], "working": ["(1204 - 1390) / 1390 * 100 = -15.4"]},
    }
    draft = await company(bench).check(
        "| Segment ($ millions) | 2023 | 2024 | Change |\n|-|-|-|-|\n"
        "| Boats | 7,050 | 8,412 | +19.3% [P1] |\n| Sails | 1,390 | 1,204 | −15.4% [P1] |"
    )
    assert [(r.verdict, r.doubted) for r in draft.claims] == [
        ("supported", []),
        ("contradicted", [3]),
    ]
    again = await company(bench).check(write_manuscript(draft), previous=draft)
    assert again == draft


@pytest.mark.parametrize("head", ["Segment", "Segment ($ millions)"])
@pytest.mark.parametrize("unit", ["$bn", "USD billion"])
async def test_a_row_may_name_its_own_scale(bench, head, unit):
    bench.answers = {"Boats": {"on": ["Boats"]}}
    rows = f"| Boats ({unit}) | 8.4 [P1] |\n| Boats, again | 8.4 [P1] |"
    draft = await company(bench).check(f"| {head} | 2024 |\n|-|-|\n{rows}")
    assert [row.verdict for row in draft.claims] == ["supported", "partial"]


async def test_what_the_user_said_is_supported_by_the_request(bench):
    bench.answers = {"fleet": {"basis": "R"}}
    verifier = company(bench, request="We have a fleet of 140 boats. Should we buy more?")
    right, wrong = (
        await verifier.check("Your fleet has 140 boats. Your fleet has 410 crew.")
    ).claims
    assert (right.verdict, right.from_request, right.passages) == ("supported", True, [])
    assert wrong.doubtful


@pytest.mark.parametrize("kind", ["absence", "fact"])
@pytest.mark.parametrize(
    ("found", "verdict"),
    [("Pensions are paid monthly.", "supported"), ("Staff numbered 900.", "contradicted")],
)
async def test_a_claim_of_absence_is_checked_by_searching(bench, kind, found, verdict):
    async def search(words):
        searched.append(words)
        return verifier.evidence.add("doc:1/1", "File", [Segment(text=found)], Details())[1]

    def rule(hearing):
        said = "contradicted" if hearing.find("Staff") else "supported"
        basis = hearing.find("Staff") or hearing.find("cash")
        return {"kind": kind, "search": "staff employees", "basis": basis, "verdict": said}

    searched, bench.rule = [], rule
    verifier = company(bench, search=search, keep_words=True)
    (claim,) = (await verifier.check("The filing gives no head count [P3].")).claims
    assert (claim.verdict, searched) == (verdict, ["staff employees"])
    assert "staff employees" in claim.reason or claim.quotes == [found]
    if (kind, verdict) == ("absence", "supported"):
        assert claim.passages == [3]


async def test_a_failed_search_confirms_no_absence(bench):
    async def search(words):
        raise ServiceError("The index is down.")

    bench.rule = lambda hearing: {"kind": "absence", "verdict": "supported"}
    draft = await company(bench, search=search).check("The filing gives no head count.")
    assert verdicts(draft) == [("fact", "unchecked")]
    assert "The index is down." in draft.check_failure


async def test_a_remark_about_the_report_is_no_claim_unless_it_holds_a_figure(bench):
    bench.rule = lambda hearing: {"kind": "remark", "verdict": "supported"}
    draft = await company(bench).check("Ratings are our own. Ratings reflect 95% uptime.")
    assert [sentence.verdict for sentence in draft.sentences] == [None, "partial"]


async def test_a_claim_has_one_verdict_and_one_wording_in_summary_and_body(bench):
    bench.rewrite, wrong = lambda hearing: HELD, "Cash stood at $9.4 billion"
    draft = await company(bench).check(f"## Summary\n\n{wrong}.\n\n## Cash\n\n{wrong} [P3].")
    assert [(c.text, c.verdict, c.passages) for c in draft.claims] == [
        ("Cash stood at $6.4 billion.", "supported", [3])
    ] * 2
    assert bench.rewritten == [f"{wrong}."]


@pytest.mark.parametrize(
    "rewrite", ["Loans due in 2025 are $1,128.", "Repayments due in 2025 are $1,128 million."]
)
async def test_a_repair_that_loses_the_unit_or_the_subject_is_discarded(bench, rewrite):
    bench.rewrite, text = lambda hearing: rewrite, "Loans due in 2025 are $1,182 million."
    (claim,) = (await company(bench).check(f"{text} [P2]")).claims
    assert (claim.text, claim.verdict, bench.rewritten) == (text, "partial", [text])


async def test_an_authors_words_can_be_kept_and_given_the_right_value(bench):
    wrong = CASH.replace("6.4", "9.4")
    opposite = "The company held no $6.4 billion of cash at the end of 2024."
    draft = await company(bench, model=False, keep_words=True).check(f"{wrong} {opposite}")
    assert [(claim.text, claim.reason) for claim in draft.claims] == [
        (wrong, "The source gives “6.4 billion”, not “9.4 billion”."),
        (opposite, "The passage says the opposite."),
    ]


async def test_a_conclusion_stands_if_its_premise_finds_support_elsewhere(bench):
    def premise(hearing):
        return {"on": ["held"], "verdict": "supported" if hearing.find("held") else "unsupported"}

    def conclusion(hearing):
        said = "unsupported" if "doubted" in hearing.notes else "supported"
        return {"kind": "assessment", "basis": "S2", "verdict": said}

    bench.answers = {"therefore": conclusion, "coffers": lambda h: premise(h) | {"search": "cash"}}
    draft = await company(bench).check(f"{COVERED}\n\nIts coffers are full [P2].")
    assert [(c.verdict, c.passages) for c in draft.claims] == [
        ("supported", []),
        ("supported", [3]),
    ]


@pytest.mark.parametrize("basis", ["P1.1", "P1.2"])
async def test_a_judgment_shows_the_claims_behind_it_and_gains_no_citations(bench, basis):
    bench.answers = {"therefore": {"kind": "assessment", "basis": basis}}
    verifier = bench.verifier(f"{CASH} None of it is pledged.")
    draft = await verifier.check(f"{HELD} {COVERED}\n\n```\nrepay --all\n```")
    held, conclusion = draft.claims
    assert (conclusion.rests_on, conclusion.passages, conclusion.quotes) == ([held.id], [], [])
    assert "repay --all" in bench.prompts[0]
