from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.asking.wishes import Wishes, read_wishes, topic_of
from agents.research.queries import opening_queries


@pytest.mark.parametrize(
    ("question", "wishes"),
    [
        ("Write an 800-word report on chips.", Wishes(words=800)),
        ("Chips, in no more than 1,500 words", Wishes(words=1500)),
        ("Chips in 600–800 words", Wishes(words=700)),
        ("Chips in 2024, 300 words", Wishes(words=300)),
        ("Обзор рынка чипов на 1 200 слов", Wishes(words=1200)),
        ("Ein Bericht mit 2.000 Wörtern", Wishes(words=2000)),
        ("写一篇1000字的报告", Wishes(words=625)),
        ("GPT-4语言模型有什么特点？", Wishes()),
        ("Are 12-word seed phrases safe?", Wishes()),
        ("Pain points in German banking", Wishes()),
        ("What must listed companies report in Indonesia?", Wishes()),
        ("Write a report in German about chips.", Wishes(language="de")),
        ("What changed in Bulletin 2013-29?", Wishes()),
        ("Что означает статья 5 пункт 2?", Wishes()),
        ("Compare three bullet train projects", Wishes()),
        ("What are the 100 words most used in law?", Wishes()),
        ("Chips: give three bullet points", Wishes(bullets=3, short=True)),
        ("Чипы, в трёх пунктах", Wishes(bullets=3, short=True)),
        ("Explain chips in one paragraph", Wishes(short=True)),
        ("Who makes 9 mm bullets?", Wishes()),
        ("Chips. Answer in German.", Wishes(language="de")),
        ("Write 300 words in German on quays.", Wishes(words=300, language="de")),
        ("Is Linux written in Rust?", Wishes()),
        ("Which novels were written in French?", Wishes()),
        ("Chips; save it as chips_2025.txt.", Wishes(file_name="chips_2025.txt")),
        ('Chips. Save the report as "My chips.txt"', Wishes(file_name="My chips.txt")),
        ("What does robots.txt do?", Wishes()),
    ],
)
def test_the_question_says_what_it_wants(question, wishes):
    assert replace(read_wishes(question), full=False) == wishes


@given(
    st.integers(50, 10_000),
    st.sampled_from(["{}", "{:,}", "{:_}"]),
    st.sampled_from(["a {}-word note", "in {} words"]),
)
def test_any_length_is_read_back(words, grouping, phrase):
    assert (
        read_wishes("Chips, " + phrase.format(grouping.format(words).replace("_", " "))).words
        == words
    )


@given(st.text(min_size=1).filter(str.strip))
def test_any_question_has_wishes_and_something_to_search_for(question):
    assert isinstance(read_wishes(question), Wishes)
    assert opening_queries(topic_of(question))


def test_orders_about_form_are_not_searched_for():
    question = (
        "Write an 800-word whitepaper on chip design. Open with a summary, and save it as a.txt."
    )

    assert topic_of(question) == "chip design"
    assert topic_of("How do chips differ? 400 words") == "How do chips differ?"
    assert topic_of("Chip design, in about 400 words.") == "Chip design"


def test_each_side_of_a_comparison_is_searched():
    question = "How do streaming and logical replication differ?"

    assert opening_queries(question) == ["streaming replication", "logical replication", question]
    assert opening_queries("Research and development costs") == ["Research and development costs"]
