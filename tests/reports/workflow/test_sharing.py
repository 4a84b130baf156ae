"""Shared collections, and follow-ups by those with whom a report is shared."""

import pytest

from reports.collections.files import add_file
from reports.models import Passage, Report
from reports.workflow import access, filing, grants, lifecycle
from reports.workflow.orders import Order
from tests.reports.staging import Api

QUAY = "The harbour quay was rebuilt in granite and now takes ships of ninety metres."
PAY = "The foreman Okonkwo earns 61,250 euros a year."


@pytest.fixture
def files(owner, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_SOURCES", "documents")
    collection = owner.collections.create(name="Harbour")
    add_file(collection, "quay.txt", QUAY.encode())
    add_file(collection, "pay.txt", PAY.encode())
    return collection


def test_each_level_gives_its_rights_and_no_more(files, owner, reviewer, outsider, client):
    reviewer.groups.create(name="Staff")
    path, page = f"/collections/{files.pk}", f"/collections/{files.pk}/"

    def rights():
        client.force_login(reviewer)
        pages = [client.get(page + more).status_code for more in ("", "share/", "delete/")]
        api = Api(reviewer)
        calls = [
            api.get(f"{path}/files"),
            api("PATCH", path, {"name": "Port"}),
            api("DELETE", path),
        ]
        return pages, [call.status_code for call in calls]

    grants.share(owner, files, ["group:Staff"], [])
    assert rights() == ([200, 404, 404], [200, 403, 403])
    grants.share(owner, files, [], ["reviewer"])
    assert rights() == ([200, 200, 404], [200, 200, 403])
    assert Api(reviewer)("PUT", f"{path}/sharing", {"use": ["outsider"]}).status_code == 200
    assert rights() == ([404, 404, 404], [404, 404, 404])
    changes = Api(owner).get(f"{path}/history").json()["items"]
    assert [(c["actor"], c["use"]) for c in changes][1:] == [
        ("owner", []),
        ("reviewer", ["outsider"]),
    ]


def test_a_run_does_not_search_what_is_no_longer_shared(files, owner, outsider, run_queued):
    grants.share(owner, files, ["outsider"], [])
    order = Order(question="What does the foreman earn?", collections=[files.pk], gates=[])
    first = filing.file_report(outsider, order)
    run_queued()
    second = filing.file_report(outsider, order)
    grants.share(owner, files, [], [])
    run_queued()
    assert [report.sources.exists() for report in (first, second)] == [True, False]


def test_a_sharee_follows_up_from_what_is_cited(files, research, owner, outsider, run_queued):
    report = research("How was the quay rebuilt?", collections=[files.pk], gates=[])
    source = report.sources.get()
    source.passages.create(number=9, text=PAY)
    report.notes.create(text="Okonkwo rebuilt it.", passages=[1])
    lifecycle.share(owner, report, ["outsider"])

    def ask(parent, question):
        made = Api(outsider).post(f"/reports/{parent.pk}/follow-ups", question=question)
        assert made.status_code == 201, made.text
        run_queued()
        return Report.objects.get(pk=made.json()["id"])

    child = ask(report, "What does the foreman of the quay earn?")
    grandchild = ask(child, "Which ships does the quay take?")
    for own in (child, grandchild):
        assert (own.status, own.owner, own.request.sources) == ("done", outsider, ["documents"])
        assert [p.text for p in Passage.objects.filter(source__report=own)] == [QUAY]
        assert not own.notes.exists()
        assert own not in access.visible_reports(owner)
    assert (report.history.last().action, report.history.last().comment) == ("followed_up", "")

    grants.share(owner, files, ["outsider"], [])
    assert "61,250" in ask(report, "What does the foreman earn?").document.text
