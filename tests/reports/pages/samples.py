"""Staged reports that hold one of everything that a page can show."""

from django.utils import timezone

from agents.asking.plan import Approach, Plan, Section
from agents.evidence.records import Chart
from agents.paper.draft import (
    Bullets,
    Draft,
    Figure,
    Heading,
    Input,
    Paragraph,
    Row,
    Sentence,
    Table,
    Working,
)
from agents.paper.styles import Style
from reports.models import Status
from tests.reports import staging
from tests.reports.staging import add_revision, open_gate

PASSAGE = (
    "The harbour trust surveyed the north quay in March. Its piles have lost 12 mm of steel "
    "since 1990, mostly just below the low-water line. The south quay was not surveyed."
)
CLAIM = "The north quay's piles have lost 12 mm of steel."
CHART = Chart(type="bar", title="Steel lost", x=("North", "East"), series={"mm": (12, 4)})
SCHEMA = {
    "type": "object",
    "required": ["queries"],
    "properties": {
        "queries": {"type": "array", "items": {"type": "string"}},
        "limit": {"type": "integer", "default": 5},
    },
}


def report_of(owner, question="Are the quays safe?", status=Status.WAITING, roles=None, **request):
    return staging.stored(owner, question, status, roles or {}, **request)


def add_evidence(report, title="Quay survey", url="https://example.org/survey", text=PASSAGE):
    staging.add_evidence(report, title, url, text, page=7)


def draft_of(text=CLAIM, title="The state of the quays", **fields):
    cited = {"passages": [1], "verdict": "supported"}
    claim = Sentence(text=text, quotes=["have lost 12 mm of steel"], **cited)
    partial = Sentence(
        text="Both quays were surveyed in March.",
        passages=[1],
        verdict="partial",
        reason="Only the north quay was.",
    )
    invented = Sentence(text="Repairs will be cheap.", verdict="unsupported", by_person=True)
    blocks = [
        Heading(text="Executive summary"),
        Paragraph(sentences=[claim, partial]),
        Heading(text="Repairs"),
        Bullets(items=[Paragraph(sentences=[invented])]),
        Table(header=["Quay", "Loss"], rows=[Row(text="North", cells=["North", "12 mm"], **cited)]),
        Figure(chart=CHART, passage=1),
    ]
    extras = {
        "notes": ["No evidence was found on: costs"],
        "disagreements": [Sentence(text="The dates of the survey differ.", passages=[1])],
        "dropped": [
            Sentence(text="The south quay is sound.", passages=[1], verdict="contradicted")
        ],
    }
    return Draft(title=title, blocks=blocks, **extras | fields)


def reasoned_draft():
    """One claim of each kind, and a table with one doubtful cell."""
    cited = {"passages": [1], "verdict": "supported"}
    fact = Sentence(text=CLAIM, quotes=["have lost 12 mm of steel"], **cited)
    given = Sentence(text="The piles were 20 mm thick.", verdict="supported", from_request=True)
    inputs = [Input(label="Thickness", value="20"), Input(label="Loss", value="12", passage=1)]
    working = Working(inputs=inputs, expression="20 - 12", result="8")
    sum = Sentence(text="That leaves 8 mm.", kind="calculation", workings=[working], **cited)
    judgment = Sentence(
        text="Close the north quay.",
        kind="assessment",
        verdict="supported",
        rests_on=[fact.id, sum.id],
        styles=[Style(kind="bold", start=0, words="Close the north quay.")],
    )
    row = Row(
        text="North 14 mm",
        cells=["North", "14 mm"],
        passages=[1],
        verdict="contradicted",
        doubted=[1],
    )
    table = Table(header=["Quay", "Loss"], rows=[row])
    return Draft(title="Quays", blocks=[Paragraph(sentences=[judgment, fact, given, sum]), table])


def plan_of(title="Quay safety"):
    approaches = [
        Approach(title=name, audience="The board", angle="Risk", outline=[name], rationale="Brief")
        for name in ("By quay", "By cost", "By year")
    ]
    sections = [Section(heading=name, queries=[f"{name} survey"]) for name in ("North", "South")]
    return Plan(title=title, sections=sections, approaches=approaches, chosen=0, reason="Clearest")


def _revision(report, draft):
    if not report.sources.exists():
        add_evidence(report)
    return add_revision(report, "draft", draft or draft_of())


def await_sign_off(report, draft=None, can_revise=True):
    """Store a draft, and return its approval for each role."""
    return staging.sign_offs(report, _revision(report, draft), can_revise)


def await_plan(report, plan=None):
    plan = plan or plan_of()
    number = add_revision(report, "plan", plan).number
    payload = {"revision": number, "plan": plan.model_dump(), "can_revise": True}
    return open_gate(report, "plan", payload)


def await_tool(report, arguments=None):
    arguments = arguments or {"queries": ["quay survey"]}
    payload = {"tool": "search", "arguments": arguments, "schema": SCHEMA, "agent": "researcher"}
    return open_gate(report, "tools", payload)


def await_answer(report, choices=(), question="Which harbour?"):
    return open_gate(report, "clarify", {"question": question, "choices": [*choices], "note": ""})


def await_step(report, state=None):
    return open_gate(report, "steps", {"node": "quote", "team": "", "state": state or {"n": 1}})


def publish(report, draft=None):
    return staging.publish(report, _revision(report, draft))


def log(report, type, message="Something happened.", **data):
    staging.log(report, message, type=type, **data)
    report.refresh_from_db()


def add_step(report, **fields):
    fields = {"kind": "model", "name": "scripted", "input": "Prompt", "output": "Reply"} | fields
    return report.steps.create(started_at=timezone.now(), seconds=1.5, **fields)
