"""The workflow's races and refusals, as a caller of the API meets them."""

import pytest

from reports.models import Approval, Policy, Report, RequiredRole, Status
from tests.reports import staging
from tests.reports.staging import Api


def status_of(row):
    return type(row).objects.get(pk=row.pk).status


@pytest.fixture
def order(owner, monkeypatch, unused_tcp_port):
    monkeypatch.setenv("SEARXNG_URL", f"http://127.0.0.1:{unused_tcp_port}")
    return lambda **more: Api(owner).post("/reports", question="Why tides?", **more)


@pytest.mark.django_db(transaction=True)
def test_of_two_people_deciding_at_once_one_wins(owner, reviewer, second_reviewer):
    report = staging.running(owner, legal=reviewer)
    report.roles.get().users.add(second_reviewer)
    [approval] = staging.sign_offs(report)
    first, second = Api(reviewer), Api(second_reviewer)

    answers = staging.at_once(
        lambda: first.decide(approval, "approve"),
        lambda: second.decide(approval, "revise", comment="Shorter."),
    )

    won, lost = sorted(answers, key=lambda answer: answer.status_code)
    assert (won.status_code, lost.status_code) == (200, 409)
    assert f"{won.json()['decided_by']} has already decided" in lost.json()["detail"]
    assert report.history.filter(action__in=["approve", "revise"]).count() == 1
    assert Report.objects.get().stretch == report.stretch + 1


def test_a_change_request_outdates_the_other_roles_approval(owner, reviewer, second_reviewer):
    report = staging.running(owner, legal=reviewer, technical=second_reviewer)
    legal, technical = staging.sign_offs(report)
    Api(reviewer).decide(legal, "revise", value={"sections": {"Sites": "Add Sihwa."}})

    refused = Api(second_reviewer).decide(technical, "approve")
    assert refused.status_code == 409
    assert "Revision 1 is outdated" in refused.json()["detail"]
    assert Api(second_reviewer).get("/approvals", status="pending").json()["count"] == 0


def test_a_cancelled_run_takes_no_decision(owner):
    [approval] = staging.sign_offs(staging.running(owner))
    Api(owner).post(f"/reports/{approval.report_id}/cancel")
    refused = Api(owner).decide(approval, "approve")
    assert refused.status_code == 409
    assert "cancelled" in refused.json()["detail"]


@pytest.mark.parametrize(
    ("kind", "malformed"),
    [
        ("clarify", [{"action": "approve"}, {"action": "respond", "value": "South"}]),
        ("plan", [{"action": "edit", "value": {"sections": 3}}, {"action": "revise"}]),
        ("tools", [{"action": "edit", "value": {"query": 3}}, {"action": "respond", "value": {}}]),
        ("steps", [{"action": "approve", "value": "yes"}, {"action": "edit", "value": {}}]),
        (
            "draft",
            [
                {"comment": "yes"},
                {"action": "yes"},
                {"action": "edit", "value": "\0"},
                {"action": "approve", "value": "New text."},
                {"action": "approve", "comment": "x" * 10_001},
                {"action": "revise", "value": {"sections": {"Costs": "More."}}},
            ],
        ),
    ],
)
def test_a_malformed_decision_leaves_the_gate_open(kind, malformed, owner):
    report, caller = staging.running(owner), Api(owner)
    approval = staging.sign_offs(report)[0] if kind == "draft" else staging.open_gate(report, kind)
    for body in malformed:
        assert caller.post(f"/approvals/{approval.pk}/decision", **body).status_code == 422, body
    assert (status_of(approval), status_of(report)) == (Approval.Status.PENDING, Status.WAITING)
    assert caller.decide(approval, "reject").status_code == 200


def test_a_comment_never_changes_the_decision(owner):
    [approval] = staging.sign_offs(staging.running(owner))
    decided = Api(owner).decide(approval, "approve", comment="No, reject this technology.").json()
    assert (decided["status"], decided["actions"]) == ("approved", [])


def test_compulsory_gates_and_roles_hold(order, owner, reviewer):
    Policy.objects.create(required_gates=["plan"])
    RequiredRole.objects.create(name="legal").users.add(reviewer)
    assert order(gates=[], reviewers={"legal": ["owner"]}).status_code == 422
    assert order(gates=[]).json()["gates"] == ["plan", "draft"]

    report = Report.objects.get()
    staging.add_evidence(report)
    [approval] = staging.sign_offs(report)
    assert Api(owner).decide(approval, "approve").status_code == 403
    reassigned = Api(owner).post(f"/approvals/{approval.pk}/reassign", names=["owner"])
    assert reassigned.status_code == 403


def test_nobody_approves_their_own_report_where_that_is_forbidden(order, owner, reviewer):
    [approval] = staging.sign_offs(staging.running(owner))
    Policy.objects.create(allow_self_approval=False)
    caller, path = Api(owner), f"/approvals/{approval.pk}"

    assert order().status_code == order(reviewers={"legal": ["owner"]}).status_code == 422
    assert "approve" not in caller.get(path).json()["actions"]
    assert caller.decide(approval, "approve").status_code == 403
    assert caller.post(f"{path}/reassign", names=["owner"]).status_code == 422
    assert caller.post(f"{path}/reassign", names=["reviewer"]).json()["assignees"] == ["reviewer"]
    assert Api(reviewer).decide(approval, "approve").status_code == 200


def test_a_deactivated_user_stays_in_the_history(owner, reviewer):
    report, former = staging.publish(staging.running(owner, legal=reviewer)), Api(reviewer)
    reviewer.is_active = False
    reviewer.save()

    assert former.get(f"/reports/{report.pk}").status_code == 401
    history = Api(owner).get(f"/reports/{report.pk}/history").json()["items"]
    signed = {"action": "approve", "actor": "reviewer", "role": "legal", "revision": 1}
    assert any(signed.items() <= entry.items() for entry in history)


def test_a_rejected_call_shows_its_tool_arguments_and_comment(client, owner):
    report = staging.running(owner)
    call = staging.open_gate(report, "tools")
    staging.Api(owner).decide(call, "reject", comment="Too broad.")
    client.force_login(owner)
    for address in (f"/approvals/{call.pk}/", f"/reports/{report.pk}/history/"):
        page = client.get(address).text
        assert all(text in page for text in ("<code>search</code>", "query: tides", "Too broad."))
    entry = staging.Api(owner).get(f"/reports/{report.pk}/history").json()["items"][-1]
    assert (entry["tool"], entry["arguments"]) == ("search", {"query": "tides"})
