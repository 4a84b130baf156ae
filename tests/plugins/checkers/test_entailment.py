import subprocess
import sys

import pytest

from agents.api import Case, Config, ServiceError
from plugins.checkers import entailment
from plugins.checkers.entailment import DEFAULT_MODEL, Entailment
from plugins.checkers.entailment.excerpts import excerpt

PASSAGE = "Bees visit orchards. Intel bought Altera in 2015. The deal did not need a vote."
# Long enough for distances that share a bucket.
LONG = " ".join([PASSAGE, *(f"Hive {n} gave {3 * n} jars of honey." for n in range(1, 31))])
# Log-odds of entailment and of contradiction from the default model at revision 6f5cf0a, as
# transformers 4.57.6 computes them in 32 bits on PyTorch 2.13.0.
REFERENCE = {
    (PASSAGE, "Altera was acquired by Intel in 2015."): (6.07, -7.70),
    (PASSAGE, "The deal needed a vote."): (-6.82, 5.94),
    (PASSAGE, "Copper prices fell sharply in Chile."): (-6.66, -7.51),
    (PASSAGE, "Altera bought Intel in 2015."): (-6.30, 5.77),
    (LONG, "Altera was acquired by Intel in 2015."): (6.23, -7.18),
    (LONG, "Hive 4 gave 15 jars of honey."): (2.21, -2.32),
}
needs_extra = pytest.mark.skipif(
    bool(Entailment(Config()).needs()), reason="the entailment extra is not installed"
)


@pytest.fixture(scope="module")
def checker():
    # Tests themselves may reach only loopback, so another process fetches the model.
    fetch = f"from {entailment.__name__}.weights import *; print(model_folder({DEFAULT_MODEL!r}))"
    run = subprocess.run([sys.executable, "-c", fetch], capture_output=True, text=True)
    if "could not be downloaded" in run.stderr:
        pytest.skip("the entailment model cannot be downloaded")
    run.check_returncode()
    return Entailment(Config.load({"FOOTNOTE_ENTAILMENT_MODEL": run.stdout}))


@needs_extra
@pytest.mark.slow
async def test_meaning_decides_and_not_shared_words(checker):
    claims = {
        "Altera was acquired by Intel in 2015.": "supported",
        "The deal needed a vote.": "contradicted",
        "Copper prices fell sharply in Chile.": "unsupported",
        "Altera wurde im Jahr 2015 von Intel übernommen und gekauft.": "unchecked",
        "Компания Intel купила Altera.": "unchecked",
    }
    cases = [Case(claim, (PASSAGE,)) for claim in ["Altera bought Intel in 2015.", *claims]]
    swapped, *opinions = await checker.check(cases)
    assert [opinion.verdict for opinion in opinions] == list(claims.values())
    assert opinions[0].quotes == ("Intel bought Altera in 2015.",)
    assert swapped.verdict != "supported"
    assert opinions[0].score > swapped.score > opinions[2].score


@needs_extra
@pytest.mark.slow
def test_the_graph_gives_the_odds_of_the_reference_model(checker):
    model = entailment._load(checker.config.get("FOOTNOTE_ENTAILMENT_MODEL"))
    for pair, odds in REFERENCE.items():
        # The graph holds its large matrices in eight bits.
        assert model.odds(*pair) == pytest.approx(odds, abs=1), pair[1]


@needs_extra
async def test_a_folder_without_a_model_is_refused_with_the_setting(tmp_path):
    checker = Entailment(Config.load({"FOOTNOTE_ENTAILMENT_MODEL": str(tmp_path)}))
    with pytest.raises(ServiceError, match=r"no config\.json.*FOOTNOTE_ENTAILMENT_MODEL"):
        await checker.check([Case("A claim.", (PASSAGE,))])


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "--extra entailment" in Entailment(Config()).needs()


def test_importing_the_plugin_loads_no_model_library():
    code = f"import sys, {entailment.__name__}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"onnx", "onnxruntime", "tokenizers", "huggingface_hub"}.isdisjoint(loaded)


def test_the_excerpt_covers_each_part_of_the_claim():
    passages = ("Intel bought Altera. Intel bought Altera early. Bees hum.", "The price was high.")
    text, _ = excerpt("Intel bought Altera at a high price.", passages, 10)
    assert text == "Intel bought Altera. The price was high."
