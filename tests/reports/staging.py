"""Reports put into a state through the workflow's own functions, without the cost of a run."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from agents.asking.request import Request
from agents.journal.steps import fingerprint
from agents.paper.draft import Draft, Heading, Paragraph, Sentence
from agents.paper.manuscript import write_manuscript
from reports.accounts.tokens import issue
from reports.models import Origin, Passage, Report, Status
from reports.workflow import approvals, lifecycle, logbook, papers, states

URL = "https://tides.example/rance"
EVIDENCE = "The Rance barrage has a capacity of 240 MW."
PAYLOADS = {
    "clarify": {"question": "Which coast?", "choices": ["North", "West"], "note": ""},
    "plan": {
        "revision": 1,
        "plan": {"title": "Tides", "sections": [{"heading": "Sites", "queries": ["tidal sites"]}]},
        "can_revise": True,
    },
    "tools": {
        "tool": "search",
        "arguments": {"query": "tides"},
        "schema": {"type": "object", "properties": {"query": {"type": "string"}}},
        "agent": "search",
    },
    "steps": {"node": "research", "team": "", "state": {}},
}


class Api:
    """Calls /api/v1 with a user's token, or with none."""

    def __init__(self, user=None):
        self.client = Client(headers={"authorization": f"Bearer {issue(user)}"} if user else {})

    def __call__(self, method, path, body="", content_type="application/json"):
        send = getattr(self.client, method.lower())
        if method == "GET":
            return send(f"/api/v1{path}", body or None)
        return send(f"/api/v1{path}", body, content_type=content_type)

    def get(self, path, **query):
        return self("GET", path, query)

    def post(self, path, **body):
        return self("POST", path, body)

    def decide(self, approval, action, **more):
        return self.post(f"/approvals/{approval.pk}/decision", action=action, **more)


def stored(owner, question, status, roles, **request):
    fields = {"strategy": "digest", "gates": ["draft"], "roles": list(roles)} | request
    asked = Request(question=question, **fields)
    report = Report.objects.create(
        owner=owner,
        question=question,
        strategy=asked.strategy,
        status=status,
        parameters=asked.model_dump(mode="json", exclude={"question", "strategy"}),
    )
    for name, user in roles.items():
        report.roles.create(name=name).users.add(user)
    logbook.remember(report, owner, "requested")
    return report


def running(owner, question="How large is tidal power?", strategy="digest", **roles):
    report = stored(owner, question, Status.RUNNING, roles, strategy=strategy)
    lifecycle.index(report, None)
    add_evidence(report)
    return report


def add_evidence(report, title="The Rance", url=URL, text=EVIDENCE, page=None):
    source = Origin.objects.create(
        id=Origin.key(report.pk, 1),
        report=report,
        number=1,
        url=url,
        title=title,
        fetched_at=timezone.now(),
    )
    Passage.objects.create(source=source, number=1, text=text, page=page)


@transaction.atomic
def log(report, *messages, type="note", **data):
    locked = logbook.locked(report.pk)
    for message in messages:
        logbook.log(locked, type, message, **data)


@transaction.atomic
def add_revision(report, kind, content):
    content = content.model_dump(mode="json")
    return papers.save_revision(logbook.locked(report.pk), kind, uuid.uuid4().hex, content, "")


def write_draft(report, text="The barrage yields 240 MW."):
    claims = [
        Sentence(text=text, passages=[1], verdict="supported"),
        Sentence(text="More will follow.", verdict="unsupported"),
    ]
    blocks = [Heading(text="Sites"), Paragraph(sentences=claims)]
    draft = Draft(title="Tidal power", blocks=blocks, notes=["Costs were not found."])
    return add_revision(report, "draft", draft)


@transaction.atomic
def open_gate(report, kind, payload=None, subject="", key=None):
    report, key = logbook.locked(report.pk), key or uuid.uuid4().hex
    if kind == "plan" and not payload:
        papers.save_revision(report, "plan", key, PAYLOADS["plan"]["plan"], "")
    gate = {"gate": kind, "key": key, "subject": subject, "payload": payload or PAYLOADS[kind]}
    approvals.open_gate(report, key, gate)
    Report.objects.filter(pk=report.pk).update(status=Status.WAITING)
    return report.approvals.get(key=key)


def sign_offs(report, revision=None, can_revise=True):
    """Open the draft gate for every role, on a new revision unless one is given."""
    revision = revision or write_draft(report)
    payload = {
        "revision": revision.number,
        "title": revision.draft.title,
        "text": write_manuscript(revision.draft),
        "sections": [block.text for block in revision.draft.blocks if block.kind == "heading"],
        "can_revise": can_revise,
    }
    return [
        open_gate(report, "draft", payload, role, key=fingerprint(revision.number, role))
        for role in report.request.roles or [""]
    ]


@transaction.atomic
def publish(report, revision=None):
    for approval in sign_offs(report, revision):
        approvals.decide(approval.users.get(), approval, "approve", "Checked.")
    papers.publish(logbook.locked(report.pk), approval.revision.number)
    return Report.objects.get(pk=report.pk)


@transaction.atomic
def end(report, status, message="It ended."):
    [move] = (
        m for m in (states.FAIL, states.CANCEL, states.REJECT, states.PUBLISH) if m.target == status
    )
    Report.objects.filter(pk=report.pk).update(status=Status.RUNNING)
    states.end(logbook.locked(report.pk), move, message)


def at_once(*jobs):
    """Run each job on a thread and a database connection of its own, and return the results."""
    barrier = Barrier(len(jobs))

    def run(job):
        try:
            barrier.wait()
            return job()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))
