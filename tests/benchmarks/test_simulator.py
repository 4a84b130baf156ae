"""The yardstick's model is a poor one, and every strategy must still finish with it."""

from importlib.metadata import entry_points

import pytest

from agents.testing import Trial
from plugins.sources.searxng import Searxng
from tests.benchmarks.stage import REQUEST, simulated, simulator


@pytest.fixture(scope="module")
def settings():
    with simulator("--scale", "0.01", "--stray-link") as port:
        yield simulated(port)


@pytest.mark.parametrize(
    "name", ["hierarchical", "swarm", "digest", "supervisor", "react", "tree_of_thoughts"]
)
def test_each_strategy_finishes_within_its_length_without_the_stray_link(settings, name):
    strategy = entry_points(group="footnote.plugins")[name].load()

    run = Trial(strategy, REQUEST, plugins=[Searxng], settings=settings, depth="quick").run()

    # This model repeats itself, and what is dropped for that is not made up.
    assert 400 <= run.draft.words <= 960
    assert "/page/999" not in run.draft.model_dump_json() + str(run.ledger.evidence.origins)
