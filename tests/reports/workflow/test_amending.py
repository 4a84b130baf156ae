"""What reviewers do about the check's verdicts and failures, through real runs."""

import hashlib

import pytest

from agents.asking.decisions import LONGEST_DRAFT
from agents.checks.verifier import Verifier
from agents.errors import LimitExceeded
from plugins.strategies.digest import Digest
from reports.collections.files import add_file
from reports.models import Policy
from reports.workflow import access, lifecycle, papers
from tests.reports.pages.conftest import Visit
from tests.reports.staging import Api

QUAY = "The harbour quay was rebuilt in granite and now takes ships of ninety metres."
TYPED = "The WHO ordered ASP.NET kits (P3), see https://example.test/x today."


@pytest.fixture
def start(research, model, owner, reviewer, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_SOURCES", "documents")
    collection = owner.collections.create(name="Harbour")
    add_file(collection, "quay.txt", QUAY.encode())

    def start(**order):
        order = order or {"reviewers": {"legal": ["reviewer"]}}
        question = "How was the harbour quay rebuilt?"
        return research(question, strategy="digest", collections=[collection.pk], **order)

    return start


class Reviewer:
    def __init__(self, user, client, run_queued):
        self.user, self.client, self.run_queued, self.api = user, client, run_queued, Api(user)
        client.force_login(user)

    @property
    def approval(self):
        return access.inbox(self.user).get()

    @property
    def page(self):
        return Visit(self.client, self.client.get(f"/approvals/{self.approval.pk}/"))

    @property
    def claims(self):
        return self.api.get(f"/reports/{self.approval.report_id}").json()["claims"]

    def press(self, action, **fields):
        page = self.page.submit(action=action, **fields)
        assert page.status == 302, page.text
        self.run_queued()

    def add(self, words):
        self.press("edit", text=f"{self.approval.payload['text']}\n{words}")


@pytest.fixture
def legal(reviewer, client, run_queued):
    return Reviewer(reviewer, client, run_queued)


@pytest.fixture
def outage(monkeypatch):
    """While the list holds anything, the judge is away."""
    away, check = [True], Verifier.check

    async def failing(self, *args, **kwargs):
        draft = await check(self, *args, **kwargs)
        if away:
            draft.claims[0].verdict, draft.check_failure = "unchecked", "The judge is away."
        return draft

    monkeypatch.setattr(Verifier, "check", failing)
    return away


def test_a_verified_claim_reaches_the_history_and_the_signed_text(start, legal):
    report = start()
    legal.add(TYPED)
    claim = legal.claims[-1]
    assert (claim["text"], claim["kind"], claim["verified_by"]) == (TYPED, "fact", None)
    legal.press("amend", **{f"verify-{claim['id']}": "I placed the order."})
    legal.add("The cranes are blue.")
    assert [c["verified_by"] for c in legal.claims[-2:]] == ["reviewer", None]
    legal.press("approve")

    document = papers.edition_of(report)
    signed = document.text.split("_" * 72)[0]
    assert f"{TYPED} [worded by a reviewer] [verified by reviewer]" in signed
    assert "I placed the order." in signed
    assert hashlib.sha256(signed.encode()).hexdigest() == document.sha256
    assert report.history.get(action="verified").comment == f"“{TYPED}”\nI placed the order."
    assert not any(c.verified_by for c in report.revisions.get(kind="draft", number=2).draft.claims)


def test_a_verification_needs_a_reason_and_lapses_with_the_words(start, legal):
    start()
    legal.add(TYPED)
    path, sound, doubted = f"/approvals/{legal.approval.pk}/amend", *legal.claims[-2:]
    for verify in ({doubted["id"]: " "}, {sound["id"]: "Yes."}, {"none": "Yes."}, {}):
        assert legal.api.post(path, verify=verify).status_code == 422
    assert legal.api.post(path, verify={doubted["id"]: "Seen."}).status_code == 200
    legal.run_queued()
    assert legal.claims[-1]["verified_by"] == "reviewer"
    legal.press("edit", text=legal.approval.payload["text"].replace("kits", "tools"))
    assert legal.claims[-1]["verified_by"] is None


def test_a_rewrite_is_shown_and_can_be_undone(start, legal, monkeypatch):
    original, check = QUAY.replace("ninety", "700"), Verifier.check

    async def rewriting(self, markdown, *, previous=None, **kwargs):
        draft = await check(self, markdown, previous=previous, **kwargs)
        draft.claims[0].original = "" if previous else original
        return draft

    monkeypatch.setattr(Verifier, "check", rewriting)
    report = start()
    [repair] = legal.api.get(f"/approvals/{legal.approval.pk}").json()["repairs"]
    assert (repair["original"], repair["text"]) == (original, QUAY)
    assert legal.page.all("//*[@class='repair']//del") == [original]
    legal.press("amend", undo=repair["id"])
    claim = papers.latest_draft(report).draft.claims[0]
    assert (claim.text, claim.doubtful, claim.by_person) == (original, True, False)


def test_edited_headings_and_code_are_marked(start, legal):
    report = start()
    legal.add("## Costs\n\n```sh\ncurl https://example.test/x\n```")
    legal.add("More.")
    typed = papers.latest_draft(report).draft.typed
    assert sorted(typed) == ["Costs", "More.", "curl https://example.test/x"]


def test_a_failed_check_is_said_first_and_retried_alone(start, legal, outage):
    report = start()
    assert legal.page.all("//form/header//h2") == ["The claim check did not finish"]
    assert legal.api.get(f"/reports/{report.pk}").json()["check_failed"]
    outage.clear()
    legal.press("recheck")
    assert legal.page.all("//form/header//h2") == []
    assert legal.claims[0]["verdict"] == "supported"


def test_with_no_reviewer_a_failed_check_stops_publication(start, outage, owner, run_queued):
    report = start(gates=[])
    assert (report.status, "The judge is away." in report.error) == ("failed", True)
    searches = report.events.filter(type="search").count()
    outage.clear()
    lifecycle.retry(owner, report)
    run_queued()
    assert "did not finish" not in papers.edition_of(report).text
    assert report.events.filter(type="search").count() == searches


def test_a_stopped_revision_is_said_first_and_can_be_asked_for_again(start, legal, monkeypatch):
    asked = []

    async def revise(self, text, comment, sections):
        asked.append(comment)
        if len(asked) == 1:
            raise LimitExceeded("The run stopped at its budget.")
        return f"{text}\n## Again\n\n{QUAY} [P1]"

    monkeypatch.setattr(Digest, "revise", revise)
    start()
    legal.press("revise", comment="Say it twice.")
    assert legal.page.all("//form/header//h2") == ["The changes were not made"]
    legal.press("again")
    assert asked == ["Say it twice."] * 2
    assert legal.page.all("//form/header//h2") == []


@pytest.mark.parametrize("lacks", ["strategy", "model"])
def test_a_finished_draft_needs_no_strategy_or_model(start, legal, monkeypatch, model, lacks):
    report = start()
    if lacks == "strategy":
        policy = Policy.current()
        policy.disabled_plugins = ["strategy:digest"]
        policy.save()
    else:
        monkeypatch.setattr(Digest, "needs_model", True)
        for name in model.settings:
            monkeypatch.delenv(name)
    legal.press("revise", comment="Shorter.")
    assert "The changes were not made" in legal.page.text
    legal.add(TYPED)
    legal.press("approve")
    assert TYPED in papers.edition_of(report).text


def test_too_long_an_edit_is_refused_and_handed_back(start, legal):
    start()
    text = "word " * (LONGEST_DRAFT // 4) + "end"
    page = legal.page.submit(action="edit", text=text)
    assert (page.status, page.all("//textarea[@name='text']")) == (422, [text])
    assert f"at most {LONGEST_DRAFT:,} characters" in page.text


def test_what_was_typed_survives_reassigning(start, legal, owner):
    start()
    page = legal.page.submit(action="reassign", names="owner", text="My edit.", comment="My note.")
    assert {"My edit.", "My note."} <= set(page.all("//textarea"))
    assert access.inbox(owner).exists()
