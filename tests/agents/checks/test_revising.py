import asyncio

import pytest

from agents.paper.manuscript import write_manuscript

PLANT = "The Dresden plant employs 1,200 people. The plant makes power chips for cars."
WRONG = "The Dresden plant employs 1,300 people."
RIGHT = "The Dresden plant employs 1,200 people."
OPPOSITE = "The plant does not make power chips for cars."
PARAPHRASE = "At the Dresden plant, 1,200 people are employed."


def verdicts(draft):
    return [(claim.text, claim.verdict) for claim in draft.claims]


async def test_a_failed_claim_is_rewritten_and_checked_again(bench):
    bench.rewrite = lambda hearing: f"{RIGHT} [P1] ([source](http://a.example))"
    assert verdicts(await bench.verifier(PLANT).check(f"{WRONG} [P1]")) == [(RIGHT, "supported")]


@pytest.mark.parametrize(
    "rewrite",
    ["", "The plant makes power chips for cars.", "The Dresden plant employs 1,400 people.", PLANT],
    ids=["none", "another point", "no better", "two sentences"],
)
async def test_a_poor_rewrite_leaves_the_claim_marked(bench, rewrite):
    bench.rewrite = lambda hearing: rewrite
    draft = await bench.verifier(PLANT).check(f"{WRONG} [P1]")
    assert verdicts(draft) == [(WRONG, "partial")]
    assert "1,300" in draft.claims[0].reason
    assert bench.rewritten == [WRONG]


async def test_a_rewrite_never_repeats_a_sentence_of_another_section(bench):
    bench.rewrite = lambda hearing: RIGHT
    draft = await bench.verifier(PLANT).check(f"## A\n\n{WRONG} [P1]\n\n## B\n\n{RIGHT} [P1]")
    assert verdicts(draft) == [(WRONG, "partial"), (RIGHT, "supported")]


async def test_a_failed_claim_is_cited_anew(bench):
    bench.rule = lambda hearing: {
        "basis": (basis := hearing.find("exports")),
        "verdict": "supported" if basis else "unsupported",
    }
    verifier = bench.verifier(PLANT, "The Dresden plant exports its power chips.")
    (claim,) = (await verifier.check("Power chips are exported by the Dresden plant [P1].")).claims
    assert (claim.verdict, claim.passages, bench.rewritten) == ("supported", [2], [])


async def test_a_contradicted_claim_is_dropped_and_listed(bench):
    draft = await bench.verifier(PLANT).check(f"## A\n\n{RIGHT} [P1]\n\n## B\n\n- {OPPOSITE} [P1]")
    assert [block.kind for block in draft.blocks] == ["heading", "paragraph"]
    assert [(s.text, s.quotes) for s in draft.dropped] == [
        (OPPOSITE, ["The plant makes power chips for cars."])
    ]


async def test_sources_that_disagree_are_set_side_by_side(bench):
    (conflict,) = (await bench.verifier(PLANT, WRONG).check(f"{RIGHT} [P1]")).disagreements
    assert (conflict.text, conflict.passages) == (f"“{RIGHT}” ≠ “{WRONG}”", [1, 2])


async def test_the_judge_confirms_a_disagreement_in_other_words(bench):
    bench.answers = {"employed": lambda hearing: {"on": ["1,200"], "against": hearing.find("900")}}
    verifier = bench.verifier(PLANT, "Unions say the Dresden plant employs just 900 people.")
    draft = await verifier.check(f"{PARAPHRASE} [P1]")
    assert verdicts(draft) == [(PARAPHRASE, "supported")]
    assert [conflict.passages for conflict in draft.disagreements] == [[1, 2]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The plant employed 900 people in 2020.", "The plant employed 950 people in 2021."),
        ("The plant employed 900 people in 2020.", "The plant employed 900 people in 2021."),
        ("Slots came with PostgreSQL 14 servers.", "Slots came with PostgreSQL 15 servers."),
        (RIGHT, "The Dresden plant employs 1.2 thousand people."),
    ],
)
async def test_other_years_versions_and_spellings_are_no_disagreement(bench, one, other):
    assert (await bench.verifier(one, other).check(f"{one} [P1]")).disagreements == []


async def test_unchanged_sentences_keep_their_verdicts_without_a_call(bench):
    first = await bench.verifier(PLANT).check(f"{PARAPHRASE} [P1] {WRONG} [P1]")
    bench.prompts.clear()
    bench.rewrite = lambda hearing: RIGHT
    second = await bench.verifier(PLANT).check(write_manuscript(first), previous=first)
    assert (second, bench.prompts) == (first, [])


async def test_a_persons_wording_is_marked_but_never_rewritten_or_dropped(bench):
    bench.rewrite = lambda hearing: RIGHT
    first = await bench.verifier(PLANT).check(f"{PARAPHRASE} [P1]")
    edited = f"{write_manuscript(first)} {WRONG} [P1] {OPPOSITE} [P1]"
    second = await bench.verifier(PLANT).check(edited, previous=first, by_person=True)
    third = await bench.verifier(PLANT).check(write_manuscript(second), previous=second)
    assert [(s.verdict, s.by_person) for s in second.sentences] == [
        ("supported", False),
        ("partial", True),
        ("contradicted", True),
    ]
    assert (third, bench.rewritten) == (second, [])


async def test_a_section_checked_ahead_is_not_checked_again(bench):
    verifier = bench.verifier(PLANT)
    ahead = asyncio.create_task(verifier.check_section(f"{PARAPHRASE} [P1]"))
    await asyncio.sleep(0)
    draft = await verifier.check(f"# T\n\n## A\n\n{PARAPHRASE} [P1]")
    await ahead
    assert (verdicts(draft), bench.judged) == ([(PARAPHRASE, "supported")], [PARAPHRASE])


async def test_giving_up_on_a_section_does_not_stop_the_check(bench):
    verifier = bench.verifier(PLANT)
    ahead = asyncio.create_task(verifier.check_section(f"{PARAPHRASE} [P1]"))
    check = asyncio.create_task(verifier.check(f"{PARAPHRASE} [P1]"))
    for _ in range(3):
        await asyncio.sleep(0)
    assert ahead.cancel()
    assert verdicts(await check) == [(PARAPHRASE, "supported")]
