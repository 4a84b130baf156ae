import hashlib
import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reports.api.schemas import Report as ReportShape
from reports.api.schemas import report_json
from reports.models import Report, Status
from tests.reports import staging
from tests.reports.staging import Api


def test_a_request_is_queued_with_its_defaults(owner, configured):
    response = Api(owner).post("/reports", question="Why do tides differ?", file_name="../a.pdf")
    assert response.status_code == 201
    expected = {
        "status": "queued",
        "strategy": "hierarchical",
        "words": 800,
        "gates": ["draft"],
        "file_name": "a.txt",
        "claims": [],
        "text": None,
    }
    assert expected.items() <= response.json().items()


def test_a_real_run_goes_from_request_to_download(owner, model, web, run_queued):
    caller = Api(owner)
    path = f"/reports/{caller.post('/reports', question='How are chips made?').json()['id']}"
    run_queued()
    assert caller.get(f"{path}/download").status_code == 409
    [approval] = caller.get("/approvals", status="pending").json()["items"]
    caller.post(f"/approvals/{approval['id']}/decision", action="approve")
    run_queued()

    report = caller.get(path).json()
    assert report["status"] == "done"
    assert caller.get(f"{path}/download").content.decode() == report["text"]
    cited = {passage["url"] for claim in report["claims"] for passage in claim["passages"]}
    assert cited
    assert cited <= {source["url"] for source in report["sources"]}
    steps = list(map(json.loads, caller.get(f"{path}/trajectory").content.splitlines()))
    assert sum(step["input_tokens"] for step in steps) == report["usage"]["input_tokens"] > 0


def test_the_report_object_holds_the_latest_claims_with_their_evidence(owner):
    report = staging.running(owner)
    staging.write_draft(report, "An earlier wording.")
    body = Api(owner).get(f"/reports/{staging.publish(report).pk}").json()

    passage = {"number": 1, "url": staging.URL, "page": None, "text": staging.EVIDENCE}
    assert [(claim["text"], claim["verdict"], claim["passages"]) for claim in body["claims"]] == [
        ("The barrage yields 240 MW.", "supported", [passage]),
        ("More will follow.", "unsupported", []),
    ]
    assert body["tally"] == {"fact": {"supported": 1, "verified": 0, "total": 2}}
    assert body["sources"] == [{"url": staging.URL, "title": "The Rance"}]
    assert (body["revision"], body["notes"]) == (2, ["Costs were not found."])
    assert [sign_off["comment"] for sign_off in body["sign_offs"]] == ["Checked."]
    text = body["text"].encode()
    assert body["sha256"] in {hashlib.sha256(text[:n]).hexdigest() for n in range(len(text))}


def test_list_detail_and_command_share_one_shape(owner):
    report, caller = staging.publish(staging.running(owner)), Api(owner)
    plain = json.loads(json.dumps(report_json(report, report.owner)))
    assert set(plain) == set(ReportShape.model_fields)
    assert caller.get("/reports").json() == {"items": [plain], "count": 1}
    assert caller.get(f"/reports/{report.pk}").json() == plain


@pytest.mark.parametrize("path", ["/reports", "/approvals", "/collections"])
def test_a_longer_list_takes_no_more_queries(path, owner):
    caller = Api(owner)
    caller.get(path)

    def queries_after_adding(count):
        for _ in range(count):
            staging.publish(staging.running(owner))
            owner.collections.create(name="Papers")
        with CaptureQueriesContext(connection) as queries:
            assert caller.get(path).json()["count"] >= count
        return len(queries)

    assert queries_after_adding(1) == queries_after_adding(4)


def test_the_list_filters_and_pages_newest_first(owner):
    staging.running(owner, "Solar farms", "swarm")
    staging.running(owner, "Wind farms")
    staging.publish(staging.running(owner, "Moon"))

    def found(**query):
        page = Api(owner).get("/reports", **query).json()
        return [item["question"] for item in page["items"]], page["count"]

    assert found(limit=1, offset=1) == (["Wind farms"], 3)
    assert found(status="done") == found(q="barrage") == (["Moon"], 1)
    assert found(q="farm", strategy="swarm") == (["Solar farms"], 1)


def test_events_resume_after_a_seq(owner):
    report = staging.running(owner)
    staging.log(report, "One.", "Two.", "Three.")
    page = Api(owner).get(f"/reports/{report.pk}/events", after=1).json()
    assert [(e["seq"], e["message"]) for e in page["items"]] == [(2, "Two."), (3, "Three.")]


def test_rename_and_delete(owner):
    path, caller = f"/reports/{staging.publish(staging.running(owner)).pk}", Api(owner)
    assert caller("PATCH", path, {"title": " New  name "}).json()["title"] == "New name"
    assert caller("PATCH", path, {"title": ""}).json()["field"] == "title"
    assert caller("DELETE", path).status_code == 204
    assert not Report.objects.exists()


def test_a_state_that_does_not_allow_it_is_a_conflict(owner):
    report, caller = staging.running(owner), Api(owner)
    path = f"/reports/{report.pk}"
    assert caller.post(f"{path}/retry").status_code == 409
    assert caller.post(f"{path}/follow-ups", question="And?").status_code == 409
    assert caller.post(f"{path}/cancel").json()["status"] == Status.CANCELLED
    assert caller.post(f"{path}/cancel").status_code == 409


def test_a_download_names_its_format(owner):
    path = f"/reports/{staging.publish(staging.running(owner)).pk}/download"
    response = Api(owner).get(path, format="md")
    assert response["Content-Disposition"] == 'attachment; filename="tidal-power.md"'
    refused = Api(owner).get(path, format="exe")
    assert (refused.status_code, refused.json()["field"]) == (422, "format")


def test_a_step_stays_on_one_line_of_the_trajectory(owner):
    report, text = staging.running(owner), "one\ntwo\u2028three\x85"
    report.steps.create(kind="tool", name="x", output=text, started_at=timezone.now(), seconds=1)
    [line] = Api(owner).get(f"/reports/{report.pk}/trajectory").content.decode().splitlines()
    assert json.loads(line)["output"] == text


def test_strategies_say_what_they_need_and_take(owner):
    listed = {item["name"]: item for item in Api(owner).get("/strategies").json()["items"]}
    assert (listed["digest"]["ready"], listed["digest"]["default"]) == (True, True)
    assert "needs a model" in listed["swarm"]["needs"]
    assert "best_of" in listed["swarm"]["options"]["properties"]
