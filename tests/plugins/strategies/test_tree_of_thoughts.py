import pytest

from plugins.strategies.tree_of_thoughts import TreeOfThoughts
from tests.support.trials import headings

SLANTS = {"newcomer": "Primer", "must decide": "Options", "specialist": "Critique"}
TOPICS = ["lithography", "packaging", "memory", "logic", "sensors"]


@pytest.fixture(autouse=True)
def three_approaches(model):
    for slant, title in SLANTS.items():
        outline = [f"{title} on {topic}" for topic in TOPICS]
        model.on(
            slant,
            {"title": title, "audience": "a", "angle": "b", "outline": outline, "rationale": "c"},
        )
    model.on("You pick the best approach", {"reason": "It is the clearest.", "choice": "B"})


def test_the_fast_model_proposes_and_the_judge_picks(trial, model):
    run = trial(
        TreeOfThoughts, settings={"FOOTNOTE_FAST_MODEL": "quick", "FOOTNOTE_JUDGE_MODEL": "wise"}
    )

    *_, plan = [event.data["plan"] for event in run.ledger.events.values() if event.type == "plan"]
    assert [approach["title"] for approach in plan["approaches"]] == list(SLANTS.values())
    assert (plan["chosen"], plan["reason"], run.draft.title) == (
        1,
        "It is the clearest.",
        "Options",
    )
    assert {prompt.body["model"] for prompt in model.asked("You propose")} == {"quick"}
    assert model.asked("You pick")[0].body["model"] == "wise"


def test_at_the_plan_gate_a_person_picks_another(trial):
    run = (
        trial(TreeOfThoughts, gates=["plan"])
        .decide("edit", value={"approach": 2})
        .decide("approve")
    )

    assert headings(run.draft)[1:] == [f"Critique on {topic}" for topic in TOPICS]
