"""Reviewers and sharees read what a report cites, and nothing else of what it drew on."""

import pytest
from django.utils import timezone

from agents.paper.draft import Draft, Paragraph, Sentence
from reports.models import Origin, Passage, Report, Status
from reports.workflow import access, approvals, lifecycle
from tests.reports import staging
from tests.support.reading import places_showing

SECRET = "Zanzibar"
HISTORY = [{"question": f"What of {SECRET}?", "answer": f"{SECRET} is far."}]


def leave_traces(report, owner):
    """Put the secret into every kind of record that a run writes on its way."""
    plan = {"title": SECRET, "sections": [{"heading": SECRET, "queries": [SECRET]}]}
    for type in ("thought", "route", "search", "read", "tool", "handoff", "of_a_plugin"):
        staging.log(report, SECRET, type=type, about=SECRET)
    staging.log(report, SECRET, type="section", part=1, heading=SECRET, text=SECRET)
    staging.log(report, SECRET, type="plan", plan=plan)
    texts = dict.fromkeys(("name", "input", "output", "error"), SECRET)
    report.steps.create(kind="model", started_at=timezone.now(), seconds=1, **texts)
    report.notes.create(text=SECRET)
    Report.objects.filter(pk=report.pk).update(brief={"items": [{"text": SECRET}]})
    report.revisions.create(kind="manuscript", number=1, key="m", content={"text": SECRET})
    report.revisions.create(kind="plan", number=1, key="p", content=plan)
    payloads = {
        "plan": {"revision": 1, "plan": plan},
        "clarify": {"question": SECRET},
        "tools": staging.PAYLOADS["tools"] | {"arguments": {"query": SECRET}},
        "steps": {"node": "research", "team": "", "state": {"notes": SECRET}},
    }
    for kind, payload in payloads.items():
        action = "respond" if kind == "clarify" else "approve"
        approvals.decide(owner, staging.open_gate(report, kind, payload), action, SECRET)


def add_source(report, url):
    fields = {"number": 2, "url": url, "title": SECRET, "fetched_at": timezone.now()}
    source = Origin.objects.create(id=Origin.key(report.pk, 2), report=report, **fields)
    Passage.objects.create(source=source, number=2, text=f"{SECRET} earns most.")


@pytest.fixture
def staff_reviewer(reviewer):
    reviewer.is_staff = True
    reviewer.save()
    return reviewer


@pytest.mark.parametrize("private", ["files", "deleted files", "parent"])
def test_the_working_stays_with_the_owner(private, owner, staff_reviewer):
    asked = {"history": HISTORY} if private == "parent" else {}
    report = staging.stored(owner, "Tides?", "running", {"legal": staff_reviewer}, **asked)
    staging.add_evidence(report)
    dropped = []
    if private == "parent":
        add_source(report, "https://example.org/read-for-the-parent")
    else:
        collection = owner.collections.create(name="Staff")
        report.collections.add(collection)
        add_source(report, f"doc:{collection.pk}/pay.txt")
        dropped = [Sentence(text=f"{SECRET} earns least.", passages=[2], verdict="contradicted")]
    if private == "deleted files":
        collection.delete()
    leave_traces(report, owner)
    staging.end(report, Status.FAILED, SECRET)
    assert places_showing(SECRET, staff_reviewer, report) == []

    lifecycle.retry(owner, Report.objects.get())
    claim = Sentence(text="The barrage yields 240 MW.", passages=[1], verdict="supported")
    draft = Draft(title="Tides", blocks=[Paragraph(sentences=[claim])], dropped=dropped)
    staging.publish(report, staging.add_revision(report, "draft", draft))
    assert places_showing(SECRET, staff_reviewer, report) == []
    if private == "files":
        assert "passages.json" in places_showing(staging.EVIDENCE, staff_reviewer, report)
        assert "passages.json" in places_showing(SECRET, owner, report)


def test_progress_on_public_sources_is_open_but_the_trajectory_is_not(owner, reviewer):
    report = staging.running(owner, legal=reviewer)
    leave_traces(report, owner)
    places = places_showing(SECRET, reviewer, report)
    assert f"/reports/{report.pk}/events" in places
    assert not [place for place in places if "trajectory" in place]
    assert SECRET in staging.Api(owner).get(f"/reports/{report.pk}/trajectory").text


def test_whoever_is_handed_a_gate_sees_that_gate_alone(owner, reviewer):
    report = staging.stored(owner, "Tides?", "running", {}, history=HISTORY)
    plan, call = (staging.open_gate(report, kind) for kind in ("plan", "tools"))
    approvals.reassign(owner, plan, ["reviewer"])
    assert list(access.visible_approvals(reviewer)) == [plan]
    assert list(access.visible_revisions(reviewer)) == [plan.revision]
    assert call in access.visible_approvals(owner)
