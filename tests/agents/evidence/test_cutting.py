from hypothesis import given
from hypothesis import strategies as st

from agents.evidence.cutting import MOST_CHARS, cut
from agents.evidence.records import Page, Segment

SENTENCE = "The depot shipped more grain this year than in the last. "
words = st.sampled_from(["Wafer", "yield.", "\n\n", "晶圆。", "x" * 900, "plant " * 70, "e.g."])
parts = st.builds(
    Segment,
    text=st.lists(words, max_size=30).map(" ".join),
    page=st.sampled_from([1, 2]),
    heading=st.sampled_from(["", "Wafer", "Plant > Wafer"]),
    caption=st.sampled_from([None, ""]),
)


def texts(*given_parts):
    return [passage.text for passage in cut(Page(parts=given_parts))]


@given(st.lists(parts, max_size=4))
def test_cutting_loses_no_text_and_keeps_to_pages(whole):
    passages = cut(Page(parts=whole))

    def letters(pieces):
        return [(piece.page, letter) for piece in pieces for letter in "".join(piece.text.split())]

    assert letters(passages) == letters(whole)
    assert all(0 < len(passage.text) <= 3 * MOST_CHARS for passage in passages)


def test_long_prose_is_cut_evenly_at_sentences_under_its_heading():
    passages = cut(Page(parts=[Segment(text=SENTENCE * 40, heading="A > B")]))
    assert all(100 <= len(p.text.split()) <= 180 and p.text.endswith(".") for p in passages)
    assert {passage.heading for passage in passages} == {"A > B"}


def test_a_bare_heading_opens_the_section_below_it():
    sections = [Segment(text="A", heading="A"), Segment(text=f"B\n\n{SENTENCE}", heading="A > B")]
    assert texts(*sections, Segment(text="C\n\nShort.", heading="C")) == [
        f"A\n\nB\n\n{SENTENCE.strip()}",
        "C\n\nShort.",
    ]


def test_a_list_of_short_items_stays_with_its_opening():
    listed = "These modules go:\n\n" + "\n\n".join(f"module{n}" for n in range(22))
    found = texts(Segment(text=f"{SENTENCE * 15}\n\n{listed}\n\n{SENTENCE * 15}"))
    assert len(found) > 1
    assert any(listed in text for text in found)


def test_a_small_table_is_whole_with_its_footnote():
    rows = "\n\n".join(f"Depot {n}; 2022: 1; 2023: 2; 2024: 3" for n in range(30))
    table = Segment(text=rows, caption="In euros")
    assert texts(Segment(text="In euros"), table, Segment(text="¹ Unaudited.")) == [
        f"In euros\n\n{rows}\n\n¹ Unaudited."
    ]
