"""Which claims keep their evidence when a source is read again, and how changes are told."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.evidence.records import Details, Segment
from agents.evidence.store import Evidence
from agents.paper.changes import changes
from agents.paper.draft import Draft, Input, Paragraph, Sentence, Working
from agents.refreshing.carrying import absences, carry

FACT = "Wafer output rose to 5,128 units in the north-east plant."
OTHERS = ["The canteen was closed.", "Staff numbers held steady.", "A new road was built."]


def draft_of(*sentences):
    return Draft(title="Plant", blocks=[Paragraph(sentences=list(sentences))])


def carried(old, now, **claim):
    earlier, today = Evidence(), Evidence()
    earlier.add("https://a.test/", "A", [Segment(text=text) for text in old], Details())
    today.last_passage = 100
    _, passages = today.add("https://a.test/", "A", [Segment(text=text) for text in now], Details())
    claim = {"quotes": ["rose to 5,128 units"], "passages": [1], "verdict": "supported"} | claim
    return carry(draft_of(Sentence(text="Output was 5,128.", **claim)), earlier, {1: passages})


@given(st.permutations([FACT, *OTHERS]), st.lists(st.booleans(), min_size=4, max_size=4))
def test_evidence_holds_in_any_order_and_however_it_is_cut(sentences, cuts):
    text = "".join(s + ("\0" if cut else " ") for s, cut in zip(sentences, cuts, strict=True))
    now = [part.strip() for part in text.split("\0") if part.strip()]
    result = carried([" ".join([FACT, *OTHERS])], now)
    [claim] = result.draft.claims
    assert (result.stale, claim.verdict) == ([], "supported")
    assert claim.quotes[0] in now[claim.passages[0] - 101]


@pytest.mark.parametrize(
    ("old", "now", "holds"),
    [
        (FACT.replace("north-east", "north- east").replace(" units", "\nunits"), FACT, True),
        (f"Results 2023 {FACT}", FACT, True),
        ("output rose to 5,128 units in the north-east plant.", FACT, True),
        (FACT, FACT.replace("5,128", "5,1280"), False),
        (FACT, FACT.replace("5,128", "5.128"), False),
        (FACT, FACT.replace("5,128", "(5,128)"), False),
        (FACT, f"It is not true that {FACT.lower()}", False),
        (FACT, FACT.replace("plant.", "plant before the fire."), False),
        (FACT, OTHERS[0], False),
    ],
)
def test_only_the_same_statement_holds(old, now, holds):
    quote = "rose to 5,128\nunits" if "\n" in old else "rose to 5,128 units"
    assert (not carried([old], [now], quotes=[quote]).stale) == holds


def test_a_calculation_is_stale_once_an_input_has_changed():
    old = [FACT, "Returns came to 28 units."]
    inputs = [Input(label="Returns", value="28", passage=2)]
    workings = [Working(inputs=inputs, expression="5128 - 28", result="5100")]
    same = carried(old, old[::-1], workings=workings)
    assert same.draft.claims[0].workings[0].inputs[0].passage == 101
    assert carried(old, [FACT, "Returns came to 31 units."], workings=workings).stale


def test_what_was_not_found_is_told_from_what_a_source_denies():
    gap = Sentence(text="No results for 2025 were found.", verdict="supported")
    denial = Sentence(text="The plant has no canteen.", verdict="supported", passages=[1])
    assert absences(draft_of(gap, denial, Sentence(text=FACT))) == [gap]


texts = st.lists(st.sampled_from([FACT, FACT.replace("5,128", "6,000"), *OTHERS]), min_size=1)


@given(texts, texts)
def test_the_changes_lead_from_one_edition_to_the_next(before, after):
    old, new = (draft_of(*(Sentence(text=text) for text in side)) for side in (before, after))
    for change in changes(old, new):
        assert (change.before and change.before.text) != (change.after and change.after.text)
        if change.before:
            before.remove(change.before.text)
        if change.after:
            before.append(change.after.text)
    assert sorted(before) == sorted(after)
