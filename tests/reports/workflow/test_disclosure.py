"""A reviewer's change draws nothing out of the owner's files without the owner's agreement."""

import pytest

from agents.api import current_run
from agents.asking.request import EarlierQuestion
from plugins.strategies.digest import Digest
from reports.collections.files import add_file
from reports.workflow import access, approvals, filing, papers
from tests.support.reading import places_showing

QUAY = "The harbour quay was rebuilt in granite and now takes ships of ninety metres."
PAY = "The foreman Okonkwo earns 61,250 euros a year."
WAGE = "61,250"


@pytest.fixture
def report(research, model, owner, reviewer, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_SOURCES", "documents")
    collection = owner.collections.create(name="Harbour")
    add_file(collection, "quay.txt", QUAY.encode())
    add_file(collection, "pay.txt", PAY.encode())
    order = {"collections": [collection.pk], "reviewers": {"legal": ["reviewer"]}}
    return research("How was the harbour quay rebuilt?", strategy="digest", **order)


@pytest.fixture
def decide(report, run_queued):
    def decide(user, action, comment="", value=None):
        approvals.decide(user, access.inbox(user).get(), action, comment, value)
        run_queued()

    return decide


@pytest.fixture
def reviser_adds(monkeypatch):
    def script(addition):
        async def revise(self, text, comment, sections):
            passages = (await current_run().research.search(["foreman"], agent="reviser")).passages
            [found] = (passage for passage in passages if WAGE in passage.text)
            return f"{text}\n\n{addition.format(marker=found.marker)}"

        monkeypatch.setattr(Digest, "revise", revise)

    return script


def test_new_private_passages_wait_for_the_owner(
    report, decide, reviser_adds, owner, reviewer, administrator, client
):
    reviser_adds(PAY + " {marker}")
    decide(reviewer, "revise", "Add what the foreman earns.")
    asked = access.inbox(owner).get()
    assert asked.kind == "disclosure"
    assert not access.inbox(reviewer).exists()
    assert not access.may_reassign(administrator, asked)
    assert places_showing(WAGE, reviewer, report) == []
    client.force_login(owner)
    assert PAY in client.get(f"/approvals/{asked.pk}/").text

    decide(owner, "approve")
    assert PAY in access.inbox(reviewer).get().payload["text"]


def test_a_refusal_brings_the_draft_back_and_an_uncited_figure_is_caught(
    report, decide, reviser_adds, owner, reviewer, client
):
    first = papers.latest_draft(report).draft
    reviser_adds(f"## A wage of {WAGE}\n\n{QUAY}")
    decide(reviewer, "revise", "Put the foreman's pay in a heading.")
    decide(owner, "reject")
    assert papers.latest_draft(report).draft.blocks == first.blocks
    assert places_showing(WAGE, reviewer, report) == []
    client.force_login(reviewer)
    assert "keeps private" in client.get(report.get_absolute_url(), follow=True).text

    # A guess is neither confirmed nor cited, even once the run holds the passage.
    number = report.sources.get(url__endswith="pay.txt").passages.get().number
    text = access.inbox(reviewer).get().payload["text"]
    decide(reviewer, "edit", value=f"{text}\n\nThe foreman earns 50,000 euros a year. [P{number}]")
    assert "50,000" in access.inbox(reviewer).get().payload["text"]
    assert places_showing(WAGE, reviewer, report) == []


def test_an_ordinary_change_needs_no_extra_step(report, decide, reviser_adds, reviewer):
    reviser_adds(f"## In short\n\n{QUAY}")
    decide(reviewer, "revise", "End with the gist.")
    assert access.inbox(reviewer).get().revision.number == 2


def test_a_follow_ups_reviewer_cannot_ask_for_its_parent(
    report, decide, reviser_adds, run_queued, owner, reviewer
):
    decide(reviewer, "approve")
    report = owner.reports.get()
    report.request.history.append(EarlierQuestion(question="Which quay?", answer="The harbour's."))
    filing.follow_up(owner, report, "Which ships does the quay take?")
    run_queued()
    reviser_adds(f"## {report.question}\n\n{QUAY}")
    decide(reviewer, "revise", "Use the earlier question as a heading.")
    [shown] = access.inbox(owner).get().payload["passages"]
    assert shown["text"].startswith(report.question)
