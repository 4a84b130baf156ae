from agents.testing import Trial, scripted_source
from plugins.strategies.digest import Digest
from reports.collections.sample import SAMPLE_QUESTION, sample_collection
from tests.support.trials import headings
from tests.support.web import article

PAGES = {f"Review {n}": "\n\n".join(article(n)) for n in range(1, 5)}
QUESTION = "What happened to wafer yield?"


def digest(pages=PAGES, **request):
    return Trial(Digest, QUESTION, plugins=[scripted_source(pages)], **request).run()


def test_it_quotes_word_for_word_and_says_nothing_twice():
    run = digest(PAGES | {"Mirror": PAGES["Review 1"]}, words=400)

    draft, texts = run.draft, [sentence.text for sentence in run.draft.sentences]
    assert draft.extractive
    assert 360 <= draft.words <= 440
    assert len(set(texts)) == len(texts)
    assert "wafer yield" in texts[0]
    for sentence in draft.sentences:
        assert sentence.verdict == "supported"
        assert sentence.text in run.ledger.evidence.passages[sentence.passages[0]].text


def test_it_gives_bullets_when_asked():
    (bullets,) = digest(bullets=3, words=None).draft.blocks

    assert len(bullets.items) == 3


def test_it_says_when_the_evidence_does_not_reach_the_length():
    assert "5000 were asked for" in digest(words=5000).draft.notes[0]


def test_it_follows_a_plan_that_a_person_edited():
    sections = [
        {"heading": "Water", "queries": ["water use"]},
        {"heading": "Fees", "queries": ["fees"]},
    ]

    run = (
        digest(gates=["plan"], words=300)
        .decide("edit", value={"sections": sections})
        .decide("approve")
    )

    assert headings(run.draft) == ["Water", "Fees"]


def test_the_sample_question_is_answered_from_the_manual_with_no_model(research):
    report = research(SAMPLE_QUESTION, collections=[sample_collection().pk])

    assert (report.strategy, report.status) == ("digest", "waiting")
    assert report.approvals.get().payload["can_revise"] is False
    assert "evidence.md" in {
        url.rpartition("/")[2] for url in report.sources.values_list("url", flat=True)
    }


def test_a_source_that_mentions_a_thinking_tag_is_quoted_whole():
    quoted = "Wafer yield models open with a <think> tag and close with </think> before the answer."

    draft = digest({"Models": quoted} | PAGES, words=400).draft

    assert quoted in [sentence.text for sentence in draft.sentences]
    assert draft.words > 360
