import pytest

from agents.api import Checker, Config, Opinion
from agents.llm.tokens import estimate_tokens
from agents.paper.manuscript import write_manuscript
from agents.text.labels import ENGLISH

PLANT = "The Dresden plant opened on 5 March 2021. It employs 1,200 people in three shifts."
WEATHER = "The weather in spring is mild and wet. Bees visit the orchards."
MILLS = ["Alder", "Birch", "Cedar", "Elder", "Hazel", "Larch", "Rowan"]
PARAPHRASE = "Some 1.2 thousand people are employed at the Dresden plant [P1]."


async def only_claim(verifier, markdown):
    draft = await verifier.check(markdown)
    (claim,) = draft.claims + draft.dropped
    texts = [verifier.evidence.passages[number].text for number in claim.passages]
    assert all(any(quote in text for text in texts) for quote in claim.quotes)
    return claim


@pytest.mark.parametrize(
    ("language", "passage", "sentence"),
    [
        ("en", PLANT, "It employs 1,200 people in three shifts."),
        ("en", "The plant is\nnew[12]. It is big.", "However, the plant is new."),
        ("en", "Slots keep old rows. The default is false.", "Slots keep old rows."),
        ("en", "Get it at https://a.example/x today. Go.", "Get it at https://a.example/x today."),
        (
            "de",
            "Es ist alt. Das Werk wurde am 3. Mai eröffnet.",
            "Das Werk wurde am 3. Mai eröffnet.",
        ),
        (
            "ru",
            "Завод открыт в 2021 г. в Дрездене. Он велик.",
            "Завод открыт в 2021 г. в Дрездене.",
        ),
        ("tg", "Корхона нав аст. Он калон аст.", "Корхона нав аст."),
        ("zh", "工厂于2021年开业。它很大。", "工厂于2021年开业。"),
        ("ja", "工場は2021年に開業した。大きい。", "工場は2021年に開業した。"),
        ("ar", "افتُتح المصنع في ٢٠٢١. وهو كبير.", "افتتح المصنع في 2021."),
    ],
)
@pytest.mark.parametrize("marker", [" [P2]", " [P1]", ""], ids=["cited", "miscited", "uncited"])
async def test_a_verbatim_sentence_needs_no_model(bench, language, passage, sentence, marker):
    claim = await only_claim(bench.verifier(WEATHER, passage, language=language), sentence + marker)
    assert (claim.verdict, claim.passages, bench.prompts) == ("supported", [2], [])
    assert claim.quotes


@pytest.mark.parametrize(
    ("passage", "sentence"),
    [
        ("The drug does not reduce mortality.", "The drug reduces mortality."),
        ("The drug reduces mortality.", "The drug doesn't reduce mortality."),
        ("In trials, the drug did not reduce pain in adults.", "The drug reduced pain in adults."),
        ("Intel bought Altera in 2015.", "Altera bought Intel in 2015."),
        ("Last spring, North Bank sued Acme Steel.", "Acme Steel sued North Bank."),
        ("Sales rose from 10 to 20 units.", "Sales rose from 20 to 10 units."),
        ("The chip was made by Intel in Ohio.", "The chip was made by Samsung in Ohio."),
        ("Intel made the chip in Ohio.", "Samsung made the chip in Ohio."),
        ("It is not true that the vaccine causes autism.", "The vaccine causes autism."),
        ("If the primary fails, all writes are lost.", "All writes are lost."),
        ("All writes are lost unless a standby exists.", "All writes are lost."),
        ("The vaccine causes autism. That is false.", "The vaccine causes autism."),
        ("A common myth:\nThe vaccine causes autism.", "The vaccine causes autism."),
        ("The vaccine causes autism?", "The vaccine causes autism."),
        ("The margin was -5% that year.", "The margin was 5% that year."),
        (PLANT, "It employs 2021 people in three shifts."),
        (PLANT, "It employs 1,300 people in three shifts."),
        (PLANT, "The Dresden plant opened on 6 March 2021."),
        (PLANT, "The Dresden plant opened as “the best in Europe”."),
        (PLANT, "The Dresden plant pollutes rivers, evades taxes and bribes officials."),
        (WEATHER, "Chips are made from silicon wafers."),
        ("Лекарство не снижает смертность.", "Лекарство снижает смертность."),
        ("Das Mittel senkt die Sterblichkeit nicht.", "Das Mittel senkt die Sterblichkeit."),
        ("这种药物不能降低死亡率。", "这种药物能降低死亡率。"),
        ("この薬は死亡率を下げません。", "この薬は死亡率を下げます。"),
        ("الدواء لا يخفض معدل الوفيات.", "الدواء يخفض معدل الوفيات."),
    ],
)
async def test_a_judge_that_passes_everything_gets_no_false_claim_through(bench, passage, sentence):
    bench.weak = True
    claim = await only_claim(bench.verifier(passage), f"{sentence} [P1]")
    assert claim.doubtful
    assert claim.reason


@pytest.mark.parametrize(
    ("passage", "sentence"),
    [
        ("Intel and Altera make chips.", "Altera and Intel make chips."),
        ("Intel bought Altera in 2015.", "Altera was bought by Intel in 2015."),
        ("Slots keep rows, but they are not copied.", "Slots keep rows."),
        ("The standby does not have a log archive.", "The standby lacks a log archive."),
        ("Researchers made the chip in Ohio.", "Scientists made the chip in Ohio."),
        ("mean revenue: 1234.567\nrows: 40", "The mean revenue is 1,234.6."),
        ("mean revenue: 1234.567\nrows: 40", "Sales per order averaged 1,234.6."),
        (PLANT, "The plant in Dresden was opened in March 2021."),
    ],
)
async def test_code_leaves_a_fair_paraphrase_to_a_weak_judge(bench, passage, sentence):
    bench.weak = True
    assert (await only_claim(bench.verifier(passage), f"{sentence} [P1]")).verdict == "supported"
    assert bench.judged == [sentence]


@pytest.mark.parametrize("basis", ["", "P7.1", "P1.9", "P1.4", "It employs people"])
async def test_a_weak_judge_must_point_at_words_that_bear_on_the_claim(bench, basis):
    bench.weak, bench.rule = True, lambda hearing: {"basis": basis, "verdict": "supported"}
    claim = await only_claim(bench.verifier(f"{PLANT} {WEATHER}"), PARAPHRASE)
    assert claim.verdict == "unchecked"


@pytest.mark.parametrize("basis", ["", None, "P7.1", "P1.9", "S1", "S9", "R"])
async def test_no_judge_passes_a_claim_on_a_basis_that_does_not_exist(bench, basis):
    bench.rule = lambda hearing: {"basis": basis, "verdict": "supported"}
    assert (await only_claim(bench.verifier(PLANT), PARAPHRASE)).verdict == "unchecked"


@pytest.mark.parametrize("basis", ["P1.2", ["P1.2"], "[P1.2]", "P1.2-2"])
async def test_the_basis_becomes_the_passages_own_words(bench, basis):
    bench.rule = lambda hearing: {"basis": basis, "verdict": "supported", "working": None}
    claim = await only_claim(bench.verifier(PLANT), PARAPHRASE)
    assert (claim.verdict, claim.quotes) == ("supported", [PLANT.partition(". ")[2]])


async def test_a_capable_judge_outranks_a_hint(bench):
    claim = await only_claim(bench.verifier(PLANT), "By 2022 the Dresden plant was open [P1].")
    assert claim.verdict == "supported"
    assert "Hint: The source does not give “2022”." in bench.prompts[0]


async def test_a_weak_judge_is_named_and_has_nothing_dropped_or_reworded(bench):
    bench.weak, bench.rule = True, lambda hearing: {"basis": "P1.1", "verdict": "contradicted"}
    draft = await bench.verifier(PLANT).check(PARAPHRASE)
    assert ([c.verdict for c in draft.claims], bench.rewritten) == (["unsupported"], [])
    assert draft.notes == [ENGLISH["check_weak"]]


async def test_a_translated_claim_goes_to_the_judge_and_its_figures_are_checked(bench):
    markdown = "Завод работает в несколько смен. Там работают 1,2 тыс. человек [P1]. Их 900 [P1]."
    draft = await bench.verifier(PLANT, language="ru").check(markdown)
    assert [c.verdict for c in draft.claims] == ["supported", "supported", "partial"]
    assert [c.passages for c in draft.claims] == [[1]] * 3
    assert draft.claims[2].reason == "В источнике нет “900”."


async def test_bullets_and_rows_are_claims_but_connecting_sentences_are_not(bench):
    draft = await bench.verifier(PLANT, model=False).check(
        "## Plant\n\nThis section describes the plant. Why does it matter? The key points are:\n\n"
        "- Cheap power\n\n| Site | Staff |\n|-|-|\n| Dresden | 1,200 |\n\n"
        "This report explains that chips are dear."
    )
    assert [bool(s.verdict) for s in draft.sentences] == [False, False, False, True, True, True]


async def test_a_copied_sentence_is_found_among_many_like_it(bench):
    verifier = bench.verifier(*["Chips need fabs."] * 9, f"{WEATHER} Fabs need chips.")
    assert (await only_claim(verifier, "Fabs need chips.")).passages == [10]


async def test_shared_words_alone_support_nothing(bench):
    assert (await only_claim(bench.verifier(PLANT, model=False), PARAPHRASE)).verdict == "unchecked"


async def test_a_failed_judge_leaves_claims_unchecked_and_says_why(bench):
    bench.status = 401
    verifier = bench.verifier(PLANT)
    failed = await verifier.check(f"{PARAPHRASE} It employs 1,200 people in three shifts. [P1]")
    assert [claim.verdict for claim in failed.claims] == ["unchecked", "supported"]
    assert "OPENAI_API_KEY" in failed.check_failure
    assert verifier.problems == [failed.check_failure]

    bench.status = 200
    again = await verifier.check(write_manuscript(failed), previous=failed)
    assert [claim.verdict for claim in again.claims] == ["supported", "supported"]
    assert (again.check_failure, len(bench.judged)) == ("", 1)


async def test_judge_all_asks_about_verbatim_sentences_too(bench):
    bench.rule = lambda hearing: {"verdict": "unsupported"}
    claim = await only_claim(bench.verifier(WEATHER, judge_all=True), "Bees visit the orchards.")
    assert claim.verdict == "unsupported"


async def test_the_judge_sees_the_request_the_report_and_each_whole_passage_once(bench):
    claims = " ".join(f"The Dresden plant opened {'so ' * n}early [P1]." for n in range(12))
    verifier = bench.verifier(f"{PLANT} {WEATHER}", request="Where should we build?")
    verifier.evidence.passages[1] = verifier.evidence.passages[1].model_copy(
        update={"heading": "Sites > Saxony"}
    )
    await verifier.check(f"## History\n\n{claims}")
    assert (len(bench.judged), len(bench.prompts)) == (12, 2)
    for words in ("orchards", "File > Sites > Saxony", "Where should we build?", "## History"):
        assert [prompt.count(words) for prompt in bench.prompts] == [1, 1]


async def test_a_small_window_gets_smaller_portions_and_nothing_is_cut_blindly(bench):
    texts = [f"{WEATHER * 60} Mill {name} grinds rye. {WEATHER * 200}" for name in MILLS]
    bench.rule = lambda hearing: {"basis": hearing.find("grinds"), "verdict": "supported"}
    claims = [f"Rye is ground at mill {name} [P{n}]." for n, name in enumerate(MILLS, 1)]
    verifier = bench.verifier(*texts, window=4096, request="Tell us about mills. " * 2000)
    draft = await verifier.check(" ".join(claims))
    assert [claim.quotes for claim in draft.claims] == [[f"Mill {n} grinds rye."] for n in MILLS]
    assert max(map(estimate_tokens, bench.prompts)) < 3800


class Fixed(Checker):
    name = "fixed"

    def __init__(self, verdict):
        super().__init__(Config())
        self.verdict = verdict

    async def check(self, cases):
        if self.verdict is None:
            raise RuntimeError("Out of order.")
        return [Opinion(self.verdict, 0.5, ("employs 1,200 people", "made up")) for _ in cases]


@pytest.mark.parametrize(
    ("judge", "checker", "verdict"),
    [
        (None, "supported", "supported"),
        (None, None, "unchecked"),
        (None, "splendid", "unchecked"),
        ("supported", "unsupported", "partial"),
        ("supported", "partial", "partial"),
        ("supported", "supported", "supported"),
        ("supported", "unchecked", "supported"),
        ("supported", None, "supported"),
        ("contradicted", "supported", "unsupported"),
    ],
)
async def test_a_checker_gives_a_second_opinion(bench, judge, checker, verdict):
    bench.rule = lambda hearing: {"basis": "P1.2", "verdict": judge}
    verifier = bench.verifier(PLANT, model=bool(judge), checkers=[Fixed(checker)])
    assert (await only_claim(verifier, PARAPHRASE)).verdict == verdict
    assert bool(verifier.problems) == (checker in (None, "splendid"))


async def test_the_judge_sees_the_passage_of_every_member_of_a_long_list(bench):
    mills = [f"{tree} {side}" for tree in MILLS for side in ("North", "South", "East")]
    verifier = bench.verifier(*(f"The {mill} mill shut in spring." for mill in mills))
    listed = ", ".join(f"{mill} [P{number}]" for number, mill in enumerate(mills, 1))
    bench.answers = {"closed": {"on": mills}}
    claim = await only_claim(verifier, f"These mills have closed: {listed}.")
    assert (claim.verdict, claim.passages) == ("supported", list(range(1, 22)))
    assert len(claim.quotes) == len(mills)
