from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.asking.decisions import ACTIONS, InvalidDecision, validate

PAYLOAD = {
    "plan": {"title": "T", "sections": [{"heading": "H", "queries": []}]},
    "schema": {
        "type": "object",
        "properties": {"queries": {"type": "array"}},
        "required": ["queries"],
    },
    "sections": ["H"],
    "choices": ["Bern", "Basel"],
}
keys = st.sampled_from(["title", "sections", "approach", "always", "queries", "heading", "H"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2),
    max_leaves=5,
)


@given(
    st.sampled_from(list(ACTIONS)),
    st.sampled_from(["approve", "edit", "revise", "reject", "respond"]),
    values,
)
def test_any_decision_is_taken_or_refused_with_a_reason(gate, action, value):
    with suppress(InvalidDecision):
        validate(gate, PAYLOAD, action, "A comment.", value)
        assert action in ACTIONS[gate]


@pytest.mark.parametrize(
    ("gate", "action", "value", "reason"),
    [
        ("clarify", "respond", "Zug", "one of: Bern, Basel"),
        ("plan", "edit", {"sections": []}, "sections is not valid"),
        ("plan", "edit", {"approach": 0}, "not the index"),
        ("tools", "edit", {"queries": [], "path": "/"}, "do not fit the tool"),
        ("draft", "edit", "# Only a title", "body text"),
        ("draft", "revise", None, "what should change"),
        ("draft", "revise", {"sections": {"X": "More."}}, "no section 'X'"),
        ("draft", "approve", "Edited text", "send no value"),
    ],
)
def test_a_decision_that_does_not_fit_says_why(gate, action, value, reason):
    with pytest.raises(InvalidDecision, match=reason):
        validate(gate, PAYLOAD, action, "", value)
