"""Requests come out right with a good model, with poor ones and with none."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.asking.request import EarlierQuestion, Request
from agents.asking.wishes import topic_of
from agents.config import Config
from agents.kit.registry import Registry
from agents.understanding.reading import Interpretation
from agents.understanding.validation import plain_brief, standalone_question, validated
from reports.workflow.orders import Order, complete

USUAL = {"words": 800, "bullets": None, "language": "en", "file_name": "", "headings": []}
SHORT = {"words": None}
FIVE = ["Origins", "Materials", "Tools", "Costs", "Outlook"]
ON = "Write an 800-word whitepaper on semiconductor memory"
PAPER = "Write a whitepaper on chip packaging"

REQUESTS = {
    f"{ON}. Do not use bullet points.": {},
    f"{PAPER}. Don't use bullet points.": {},
    "How are chips made? No bullet points, please.": {},
    "Explain wafer yield in prose rather than in bullet points": {},
    "Explain wafer yield without bullets": {},
    f"{ON}. End with three bullet points of recommendations.": {},
    f"{PAPER}. End with three bullet points of recommendations.": {},
    "How are chips made? Include five bullet points on risks at the end.": {},
    f"{PAPER}. Use bullet points where they help.": {},
    f"{PAPER}. Open with a one-paragraph executive summary.": {},
    f"{PAPER} with a three-bullet summary": {},
    "Compare DRAM and SRAM. Start with a 100-word summary.": {},
    f"{PAPER} with a 100-word executive summary, 1500 words in total.": {"words": 1500},
    f"{PAPER}. The summary should be under 150 words.": {},
    "Write a 2,000-word report on chips, 200 words per section": {"words": 2000},
    "Start with a 100-word abstract. Cover chip tariffs in 1200 words.": {"words": 1200},
    "Write a 100-word summary of the Chips Act": {"words": 100},
    "Write a report on chips and a short history of Intel in 500 words": {"words": 500},
    "Explain chip tariffs in three hundred words": {"words": 300},
    "Give me a three-bullet summary of wafer yield": SHORT | {"bullets": 3},
    "Give three takeaways on wafer yield in bullet points": SHORT | {"bullets": 3},
    "Wafer yield: 4 key findings, as a bulleted list": SHORT | {"bullets": 4},
    "Summarise the annual report. Give three bullet points.": SHORT | {"bullets": 3},
    "Write a report on wafer yield in three bullet points": SHORT | {"bullets": 3},
    "Wafer yield, in no more than five bullet points": SHORT | {"bullets": 5},
    "Give a one-paragraph summary of wafer yield": SHORT,
    "Compare three bullet train projects": {},
    "Compare the five backup methods": {},
    f"{ON}. Save it in chips.txt": {"file_name": "chips.txt"},
    f"{ON}. Export it as chips.pdf": {"file_name": "chips.txt"},
    "Explain wafer yield and put the result in chips.docx.": {"file_name": "chips.txt"},
    "What does robots.txt do?": {},
    "Summarise the figures in chips.pdf": {},
    "Write an 800-word whitepaper on semiconductors in German.": {"language": "de"},
    "How are chips made? In French, please.": {"language": "fr"},
    "Write a German-language report on chips": {"language": "de"},
    "Schreibe einen Bericht über Halbleiter auf Englisch.": {},
    "Напиши отчёт о рынке чипов на английском языке.": {},
    "Write a report on novels written in German.": {},
    "Write a report on risks in German banking.": {},
    "Write a report on nickel mining in Indonesia.": {},
    "Von Neumann architecture": {},
    "Per capita GDP": {},
    "El Niño impact": {},
    "De novo protein design": {},
    "Wie funktioniert logische Replikation?": {"language": "de"},
    "Write 300 words on chips under these five headings: Origins, Materials, Tools, Costs and "
    "Outlook.": {"words": 300, "headings": FIVE},
    "Chips, 300 words. Sections:\n1. Origins\n2. Materials\n3. Tools\n4. Costs\n5. Outlook\n"
    "Be precise.": {"words": 300, "headings": FIVE},
    f'{PAPER} with the headings "Origins", "Risks and costs" and "Outlook".': {
        "headings": ["Origins", "Risks and costs", "Outlook"]
    },
    f"{PAPER}. Use these headings: Origins; Tools; Risks and costs. Save it as chips.txt": {
        "headings": ["Origins", "Tools", "Risks and costs"],
        "file_name": "chips.txt",
    },
    f"{PAPER}\n\n## Origins\n## Tools": {"headings": ["Origins", "Tools"]},
    "Structure it as follows: Origins, Tools. The topic is chips.": {
        "headings": ["Origins", "Tools"]
    },
    "Summarise the rules under Sections II and III.": {},
    "Write a report comparing each vendor in 900 words.": {"words": 900},
    "Top 3 risks of chip tariffs, bullet points only": SHORT | {"bullets": 3},
    "What are the risks of a one-sentence privacy policy?": {},
    "Can you explain chip tariffs in German?": {"language": "de"},
    "Explain the structure of DNA: bases, sugars and phosphates": {},
}
NONSENSE = [
    Interpretation(),
    Interpretation(words=100, bullets=5, short=True, language="German", file_name="chips.pdf"),
    Interpretation(
        words=150, bullets=3, language="it", file_name="robots.txt", headings=["a", "b"]
    ),
    Interpretation(
        words=3, bullets=-1, language="Klingon", headings=["Introduction", "Conclusion"]
    ),
    Interpretation(
        words=200, language="Spanish", file_name="report.txt", headings=["chips", "chips"]
    ),
    Interpretation(words=10**9, language="French", headings=["bases", "sugars", "phosphates"]),
]
LENGTHS = range(50, 10_001)
REGISTRY = Registry(Config.load({"SEARXNG_URL": "http://127.0.0.1:1"}))


def filed(question, earlier=None, **fields):
    return complete(Order(question=question, **fields), REGISTRY, earlier)


def brief_of(question, reading, **fields):
    return validated(reading, filed(question, **fields), question, LENGTHS)


@pytest.mark.parametrize(("question", "meant"), REQUESTS.items())
def test_a_request_is_understood_whatever_the_model(question, meant):
    meant = USUAL | meant
    good = Interpretation(**meant, short=meant["words"] is None)

    assert plain_brief(filed(question)).shape == meant
    for reading in (good, *NONSENSE):
        assert brief_of(question, reading).shape == meant, reading


@pytest.mark.parametrize(
    ("question", "read", "meant"),
    [
        ("A two-page memo on chip tariffs", {"words": 1000}, {}),
        ("List five reasons for low wafer yield", {"bullets": 5}, SHORT),
        ("Briefly: what is wafer yield?", {"short": True}, SHORT),
        ("Chip tariffs, for our German-speaking board", {"language": "de"}, {}),
        ("Coup d'état in Mali", {"language": "en"}, {}),
        ("Explain chips. Call the result chips.txt", {"file_name": "chips.txt"}, {}),
        (
            "Chips. Headings: Origins, Risks and costs",
            {"headings": ["Origins", "Risks and costs"]},
            {},
        ),
        ("Chips. Its sections are origins and tools.", {"headings": ["Origins", "Tools"]}, {}),
    ],
)
def test_a_model_reads_what_the_rules_cannot(question, read, meant):
    expected = USUAL | {name: value for name, value in read.items() if name in USUAL} | meant

    assert brief_of(question, Interpretation(**read)).shape == expected


def test_fields_win_over_wording():
    question = "Three bullet points on chips in 100 words, in German. Save it as a.txt"
    reading = Interpretation(words=100, bullets=3, language="German", file_name="a.txt")
    fields = {"words": 900, "language": "fr", "file_name": "b.txt"}

    assert brief_of(question, reading, **fields).shape == USUAL | fields


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Now expand this into a full whitepaper with an executive summary", 800),
        ("Expand on the second point", 800),
        ("And what about memory?", 105),
        ("Now in 400 words", 400),
    ],
)
def test_a_follow_up_to_bullets_is_short_unless_it_asks_for_more(question, words):
    request = filed(question, filed("Three bullet points on wafer yield. Answer in German."))
    request.history = [
        EarlierQuestion(question="Three bullet points on wafer yield", answer="Yield rose.")
    ]

    for reading in NONSENSE:
        shape = validated(reading, request, question, LENGTHS).shape
        assert shape == USUAL | {"words": words, "language": "de"}
        assert "wafer yield" in standalone_question(reading, request)


@pytest.mark.parametrize(
    "order",
    [
        ". Save it in chips.txt",
        " and export it as chips.pdf",
        " in German.",
        " under these headings: Origins, Tools and Costs.",
        ". Do not use bullet points.",
        ". End with three bullet points.",
    ],
)
def test_orders_about_form_are_not_searched_for(order):
    assert topic_of(ON + order) == "semiconductor memory"


def test_the_checklist_keeps_content_only():
    question = f"{ON}, for the board. Keep the tone sober. Save it as chips.txt"
    wanted = ["The kinds of semiconductor memory", "Price trends since 2020"]
    reading = Interpretation(
        items=[
            *wanted,
            "1. price trends since 2020",
            "About 800 words",
            "Save as chips.txt",
            "Written in English",
            "a comparison table of the four backup methods",
            "",
        ],
        queries=["DRAM prices", "memory chips.txt", "dram  prices", "https://example.org/x"],
        audience="the board",
        form=["Keep the tone sober", "Use many jokes", question],
    )

    brief = brief_of(question, reading)

    assert [item.text for item in brief.items] == wanted
    assert brief.queries == ["DRAM prices"]
    assert (brief.audience, brief.form) == ("the board", ["Keep the tone sober"])


def test_a_checklist_on_another_subject_gives_way_to_the_requests_own_sentences():
    question = f"{ON}. Compare DRAM and SRAM in a table. Do not use bullet points."

    brief = brief_of(question, Interpretation(items=["string", "Lorem ipsum"], queries=["string"]))

    asks = ["semiconductor memory", "Compare DRAM and SRAM in a table"]
    assert ([item.text for item in brief.items], brief.queries) == (asks, [])
    assert brief.form == ["Do not use bullet points."]


PIECES = st.sampled_from(" ".join(REQUESTS).split(" ")) | st.text(max_size=5)


@given(st.lists(PIECES, min_size=1).map(" ".join).filter(str.strip), st.builds(Interpretation))
def test_any_request_and_any_reading_give_a_checklist(question, reading):
    request = Request(question=question, strategy="", inferred=["words", "language", "file_name"])

    brief = validated(reading, request, question, LENGTHS)

    assert brief.items
    assert all(item.text for item in brief.items)
