import pytest

from reports.models import Report
from reports.workflow import filing, templates
from reports.workflow.orders import Order
from tests.reports.staging import Api

QUESTION = "How is semiconductor development going?"
MEMO = {
    "name": "Board memo",
    "headings": ["State of play", "What to do"],
    "instructions": "Write for the Quorum.",
    "depth": "quick",
    "words": 300,
    "reviewers": {"legal": ["reviewer"]},
}


@pytest.fixture
def memo(owner, reviewer, model, web):
    return Api(owner).post("/templates", **MEMO).json()


def test_a_template_shapes_the_brief_and_the_report(memo, research, model):
    report = research(template="board-MEMO")
    draft = report.revisions.get(kind="draft").draft
    assert [b.text for b in draft.blocks if b.kind == "heading"] == MEMO["headings"]
    assert (report.request.depth, report.request.roles) == ("quick", ["legal"])
    told = report.steps.filter(kind="model", input__icontains="Quorum").values_list("agent")
    assert {("briefer",)} < set(told)
    assert all("Quorum" in prompt.text for prompt in model.asked("Your section:"))
    assert report.history.first().comment == "Template: Board memo"


@pytest.mark.parametrize(
    ("given", "field", "expected"),
    [
        ({"depth": "deep"}, "depth", "deep"),
        ({"words": 500}, "words", 500),
        ({"reviewers": {}}, "roles", []),
        ({"question": f"{QUESTION} Write 600 words."}, "words", 600),
        ({"question": f"{QUESTION} Give three bullet points."}, "headings", []),
        (
            {"question": f"{QUESTION} Use these headings: Past, Now, Next."},
            "headings",
            ["Past", "Now", "Next"],
        ),
    ],
)
def test_the_request_wins(memo, owner, given, field, expected):
    made = Api(owner).post("/reports", **{"question": QUESTION, "template": "Board memo"} | given)
    assert getattr(Report.objects.get(pk=made.json()["id"]).request, field) == expected


def test_templates_are_personal_or_the_site_s(memo, owner, outsider, administrator):
    refused = Api(outsider).post("/reports", question=QUESTION, template="Board memo")
    assert (refused.status_code, "Company brief" in refused.text) == (422, True)
    assert Api(owner).post("/templates", name="board  memo!").status_code == 422
    assert Api(owner).post("/templates", name="Ours", scope="site").status_code == 403
    site = Api(administrator).post("/templates", name="Board memo", scope="site").json()
    assert Api(outsider)("DELETE", f"/templates/{site['id']}").status_code == 403
    assert templates.named(owner, "board memo").pk == memo["id"]
    assert templates.named(outsider, "board memo").pk == site["id"]


def test_every_shipped_template_can_be_asked_with(owner, model, web, monkeypatch):
    for template in templates.templates_for(owner):
        report = filing.file_report(owner, Order(question=QUESTION, template=template.key))
        assert report.request.headings == template.headings
        report.delete()
    order = Order(question=QUESTION, language="de", template="decision-memo")
    german = filing.file_report(owner, order).request
    assert (german.headings, "in German: The decision" in german.instructions) == ([], True)


def test_picking_one_on_the_page_keeps_the_question_and_files_nothing(memo, owner, client):
    client.force_login(owner)
    form = client.post("/", {"question": "My <words>", "use": "board-memo", "words": 450}).context[
        "form"
    ]
    assert not Report.objects.exists()
    shown = [form[name].value() for name in ("question", "template", "depth", "words")]
    assert shown == ["My <words>", "board-memo", "quick", 450]
    assert form.roles[0]["people"].value() == ["reviewer"]
