from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from agents.paper.amending import Amendment, amended, note_places, repairs
from agents.paper.draft import Draft, by_unique_id
from agents.paper.manuscript import without, write_manuscript
from tests.agents.paper.test_manuscript import parse

MANUSCRIPT = """\
First of all.

## Sites

One is big. Two is small. Three is new.

- Four is old. Five is wet.
- Six is dry.

| Site | Size |
| --- | --- |
| Seven | 7 |
| Eight | 8 |

## Costs

Nine is dear.
"""
PROSE = [0, 1, 2, 3, 4, 5, 6, 9]


def undone(draft):
    stored = Draft.model_validate_json(draft.model_dump_json())
    return amended(stored, Amendment(by="ann", at=datetime.now(UTC), undo=list(repairs(stored))))


def less(*places):
    draft = parse(MANUSCRIPT)
    draft.dropped = [draft.sentences[place] for place in sorted(places)]
    draft.blocks = without(draft.blocks, draft.dropped)
    if 9 in places:
        draft.blocks.pop()
    note_places(draft, parse(MANUSCRIPT).blocks)
    return draft


def test_a_dropped_claim_goes_back_where_it_stood():
    for place in PROSE:
        assert write_manuscript(undone(less(place))) == MANUSCRIPT


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sets(st.sampled_from(PROSE)))
def test_any_claims_go_back_in_their_order(places):
    draft = undone(less(*places))
    assert [s.text for s in draft.sentences] == [s.text for s in parse(MANUSCRIPT).sentences]
    assert (draft.dropped, write_manuscript(draft).count("## ")) == ([], 2)


def test_repeated_words_get_ids_of_their_own():
    first, second = by_unique_id(parse("It is so. It is so.").sentences)
    assert second == f"{first}-2"
