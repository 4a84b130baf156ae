"""Comments and bans, through real runs."""

import pytest
from langgraph.graph import StateGraph

from agents.api import State, current_run
from agents.paper.draft import id_of
from agents.pipeline import writing
from agents.testing import Failure
from agents.writing import prompts
from plugins.strategies.digest import Digest
from reports.collections.files import add_file
from reports.models import Report
from reports.workflow import access, approvals, comments, filing, lifecycle, papers
from tests.reports.staging import Api
from tests.support.reading import places_showing

QUAY, CRANE = "The harbour quay was rebuilt in granite.", "The harbour crane lifts 40 tonnes."
RUMOUR, DEPTH = "The harbour basin is 19 metres deep.", "The harbour basin is 12 metres deep."
PAY = "The foreman Okonkwo earns 61,250 euros a year."
FILES = {"quay": QUAY, "crane": CRANE, "blog": RUMOUR, "survey": DEPTH, "pay": PAY}


def marker(prompt, text):
    return next(mark for mark, passage in prompt.passages if text in passage)


@pytest.fixture
def report(research, model, owner, reviewer, monkeypatch):
    """A written report that cites three of five files."""

    def build(self):
        async def write(state):
            found = (await current_run().research.search(["harbour"])).passages
            quay, crane, rumour = (
                next(p.marker for p in found if text in p.text) for text in (QUAY, CRANE, RUMOUR)
            )
            current_run().notebook.take("The basin is 19 metres deep.", [int(rumour[2:-1])])
            table = f"| Item | Fact |\n| --- | --- |\n| Crane | lifts 40 tonnes {crane} |"
            prose = f"{QUAY} {quay} {RUMOUR} {rumour} {CRANE} {crane}"
            return {"draft": f"# Harbour\n\n## Works\n\n{prose}\n\n{table}"}

        return StateGraph(State).add_node("write", write).set_entry_point("write")

    monkeypatch.setenv("FOOTNOTE_SOURCES", "documents")
    monkeypatch.setattr(Digest, "build", build)
    monkeypatch.setattr(Digest, "extractive", False)
    monkeypatch.setattr(writing, "_graph", writing._graph.__wrapped__)
    collection = owner.collections.create(name="Harbour")
    for name, text in FILES.items():
        add_file(collection, f"{name}.txt", text.encode())
    order = {"collections": [collection.pk], "reviewers": {"legal": ["reviewer"]}}
    return research("How was the harbour rebuilt?", strategy="digest", **order)


@pytest.fixture
def decide(run_queued, reviewer):
    def decide(action, comment="", value=None, user=reviewer):
        approvals.decide(user, access.inbox(user).get(), action, comment, value)
        run_queued()

    return decide


def texts(report):
    return [sentence.text for sentence in papers.latest_draft(report).draft.sentences]


def blog(report):
    return report.sources.get(url__endswith="blog.txt").url


def test_comments_change_their_sentences_and_nothing_else(report, model, reviewer, owner, decide):
    before = texts(report)
    first = comments.comment(reviewer, report, id_of(QUAY), "Say it in the active voice.")
    comments.reply(owner, first, "And keep the stone.")
    comments.comment(reviewer, report, id_of(before[3]), "Call it a machine.")
    comments.resolve(owner, comments.comment(reviewer, report, id_of(CRANE), "Drop this."))

    def patches(prompt):
        new = [
            f"They rebuilt the harbour quay in granite. {marker(prompt, QUAY)}",
            f"| Machine | lifts 40 tonnes {marker(prompt, CRANE)} |",
        ]
        return {"patches": [{"sentence": n, "replace": text} for n, text in enumerate(new, 1)]}

    model.on(prompts.SENTENCES, patches)
    decide("revise")
    after = texts(report)
    assert after[:3] == ["They rebuilt the harbour quay in granite.", RUMOUR, CRANE]
    assert after[3] == before[3].replace("Crane", "Machine")
    [asked] = model.asked(prompts.SENTENCES)
    assert "And keep the stone." in asked.text
    assert "Drop this." not in asked.text
    thread = comments.thread_of(reviewer, first)
    assert (thread.sentence, thread.is_open, thread.is_carried) == (after[0], True, False)
    comments.reply(reviewer, first, "Shorter.")
    assert comments.thread_of(reviewer, first).is_carried


def test_a_sharee_s_comment_draws_nothing_private_out_through_the_owner(
    report, model, owner, reviewer, outsider, decide
):
    lifecycle.share(owner, report, ["outsider"])
    approvals.reassign(reviewer, access.inbox(reviewer).get(), ["owner"])
    comments.comment(outsider, report, id_of(CRANE), "Add what the foreman earns.")
    model.on(prompts.SENTENCE_SEARCHES, {"queries": ["foreman"]})
    model.on(
        prompts.SENTENCES,
        lambda p: {"patches": [{"sentence": 1, "replace": f"{PAY} {marker(p, PAY)}"}]},
    )
    decide("revise", user=owner)
    assert access.inbox(owner).get().kind == "disclosure"
    assert places_showing("61,250", outsider, report) == []


def test_a_banned_source_is_replaced_and_never_comes_back(
    report, model, owner, reviewer, decide, run_queued
):
    number = report.sources.get(url=blog(report)).passages.get().number
    model.prompts.clear()
    model.on(prompts.SENTENCE_SEARCHES, {"queries": ["harbour"]})
    model.on(
        prompts.SENTENCES,
        lambda p: {"patches": [{"sentence": 1, "replace": f"{DEPTH} {marker(p, DEPTH)}"}]},
    )
    sent = Api(reviewer).post(
        f"/approvals/{access.inbox(reviewer).get().pk}/ban",
        sources=[blog(report)],
        reason="A blog.",
    )
    assert sent.status_code == 200
    run_queued()
    assert texts(report)[:3] == [QUAY, DEPTH, CRANE]
    assert report.history.get(action="banned").comment.endswith("A blog.")
    assert not [p for p in model.prompts if f"[P{number}]" in p.text]

    model.prompts.clear()
    model.on(prompts.SCOPE, {"parts": ["Works"], "queries": ["harbour", "basin metres deep"]})
    model.on(prompts.WRITER, f"{QUAY} {RUMOUR} [P{number}]")
    decide("revise", "Say more of the basin.")
    assert number not in papers.latest_draft(report).draft.cited
    assert not [p for p in model.prompts if any(RUMOUR in text for _, text in p.passages)]
    assert not model.asked("The basin is 19 metres")

    decide("approve")
    child = filing.follow_up(owner, Report.objects.get(pk=report.pk), "And the basin?")
    assert child.request.banned == [blog(report)]
    assert not child.sources.filter(url=blog(report)).exists()


def test_a_ban_holds_when_the_model_fails(report, model, reviewer, decide):
    comments.comment(reviewer, report, id_of(QUAY), "Shorter.")
    model.on(prompts.SENTENCE_SEARCHES, Failure(400, "It choked on 61,250."))
    decide("revise", value={"sources": [blog(report)]})
    assert texts(report)[:2] == [QUAY, CRANE]
    revision = papers.latest_draft(report)
    assert "61,250" in papers.paper_of(revision, report.owner).draft.revision_failure
    assert "61,250" not in papers.paper_of(revision, reviewer).model_dump_json()


def test_without_a_model_the_claims_are_removed(research, owner, monkeypatch, run_queued):
    monkeypatch.setenv("FOOTNOTE_SOURCES", "documents")
    collection = owner.collections.create(name="Harbour")
    for name in ("quay", "blog"):
        add_file(collection, f"{name}.txt", FILES[name].encode())
    report = research("How is the harbour?", collections=[collection.pk])
    path = f"/approvals/{access.inbox(owner).get().pk}/ban"
    everything = Api(owner).post(path, sources=[source.url for source in report.sources.all()])
    assert (everything.status_code, "nothing would be left" in everything.text) == (422, True)
    assert Api(owner).post(path, sources=["https://unknown.example/"]).status_code == 422
    assert Api(owner).post(path, sources=[blog(report)]).status_code == 200
    run_queued()
    assert set(texts(report)) == {QUAY}
    assert papers.latest_draft(report).draft.extractive


def test_a_revision_that_is_out_of_time_gives_the_draft_back(report, model, decide):
    before, model.delay = texts(report), 0.2
    Report.objects.update(seconds=10**6)
    decide("revise", "Say more.")
    assert texts(report) == before
    assert "FOOTNOTE_MAX_RUN_MINUTES" in papers.latest_draft(report).draft.revision_failure
    decide("approve")
    assert Report.objects.get().status == "done"
