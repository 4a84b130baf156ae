"""What is left of a draft without a banned source, or for a reader of only some sources."""

from hypothesis import given
from hypothesis import strategies as st

from agents.evidence.records import Details, Segment
from agents.evidence.store import Evidence
from agents.paper.banning import without_banned
from agents.paper.draft import Draft, Heading, Paragraph, Sentence
from agents.paper.exposure import REASON_WITHHELD, without_telling_reasons

CITED = st.lists(st.integers(1, 4), unique=True, max_size=2)


@given(st.lists(st.tuples(CITED, st.booleans()), max_size=8), st.sets(st.integers(1, 4)))
def test_a_ban_removes_only_what_had_no_other_source_and_no_author(claims, banned):
    sentences = [
        Sentence(text=f"Claim {place}.", passages=cited, by_person=typed, verdict="supported")
        for place, (cited, typed) in enumerate(claims)
    ]
    blocks = [b for s in sentences for b in (Heading(text=s.text), Paragraph(sentences=[s]))]
    rest = without_banned(Draft(title="T", blocks=blocks), banned)
    stay = [s for s in sentences if s.by_person or not s.passages or set(s.passages) - banned]
    assert [s.text for s in rest.sentences] == [s.text for s in stay]
    assert [b.text for b in rest.blocks if b.kind == "heading"] == [s.text for s in stay]
    assert not rest.cited & banned
    assert [s.doubtful for s in rest.sentences] == [bool(banned & {*s.passages}) for s in stay]


def test_a_judgment_on_a_removed_claim_awaits_a_new_check():
    fact = Sentence(text="It costs 5 euros.", passages=[1], verdict="supported")
    view = Sentence(text="So it is cheap.", verdict="supported", rests_on=[fact.id])
    rest = without_banned(Draft(title="T", blocks=[Paragraph(sentences=[fact, view])]), {1})
    assert [(s.text, s.verdict) for s in rest.sentences] == [(view.text, "unchecked")]
    assert rest.check_failure


def test_a_banned_source_is_known_by_any_of_its_names_and_frees_no_number():
    evidence, paper = Evidence(), Details(doi="10.1000/tide")
    evidence.add("https://a.example/", "A", [Segment(text="Tides rise.")], Details())
    evidence.add("https://b.example/", "B", [Segment(text="Tides fall.")], paper)
    evidence.ban(["https://b.example/"])
    assert [passage.number for passage in evidence.search("tides")] == [1]
    assert evidence.is_banned("https://mirror.example/b", paper)
    assert (
        evidence.add("https://c.example/", "C", [Segment(text="Ebb.")], Details())[1][0].number == 3
    )


def test_only_a_reason_that_repeats_a_hidden_passage_is_withheld():
    reasons = ["Another file gives 61.", "Okonkwo is named elsewhere.", "The quay takes 90 metres."]
    claims = [Sentence(text=f"Claim {'abc'[n]}.", reason=r) for n, r in enumerate(reasons)]
    draft = Draft(title="T", blocks=[Paragraph(sentences=claims)])
    shown = without_telling_reasons(draft, ["The foreman Okonkwo, 61, has 90 men."], ["90 metres"])
    assert [s.reason for s in shown.sentences] == [REASON_WITHHELD, REASON_WITHHELD, reasons[2]]
