from hypothesis import given
from hypothesis import strategies as st

from agents.evidence.records import Details, Segment
from agents.evidence.store import Evidence


def test_one_page_found_by_several_routes_is_one_source():
    evidence, parts = Evidence(), [Segment(text="Ice melts.")]
    evidence.add("https://www.example.org/ice/?utm_source=x", "Ice", parts, Details())
    evidence.add("http://example.org/ice", "Ice again", parts, Details(doi="10.1234/ice"))
    origin, _ = evidence.add("https://doi.org/10.1234/ice", "", parts, Details(authors=["A"]))

    assert (len(evidence.origins), len(evidence.passages)) == (1, 1)
    assert (origin.title, origin.details) == ("Ice", Details(doi="10.1234/ice", authors=["A"]))


def stocked(*texts):
    evidence = Evidence()
    for at, text in enumerate(texts):
        evidence.add(f"https://example.org/{at}", "", [Segment(text=text)], Details())
    return evidence


sentences = st.sampled_from(["Ice melts.", "Ice never melts.", "It is so.", "冰会融化。", "12 kg."])


@given(st.lists(st.lists(sentences, min_size=1).map(" ".join), max_size=4), sentences)
def test_every_passage_that_holds_a_sentence_is_found(texts, sentence):
    evidence = stocked(*texts)

    holders = [passage for passage in evidence.passages.values() if sentence in passage.text]

    assert list(evidence.holding(sentence)) == holders


def test_a_repeated_search_finds_what_has_come_in_since():
    evidence = stocked("Ice melts.")
    assert evidence.search("steam") == []

    evidence.add("https://example.org/steam", "", [Segment(text="Steam rises.")], Details())

    assert [passage.text for passage in evidence.search("steam")] == ["Steam rises."]
