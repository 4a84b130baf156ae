import json

import pytest
from django.urls import reverse

from agents.asking.plan import Plan
from reports.models import Approval, Document, HistoryEntry, Report, Revision, Status
from reports.workflow import approvals
from tests.reports import staging

RECORDS = (Report, Revision, Document, HistoryEntry, Approval)
PLAN = {"title": "Waves", "sections": [{"heading": "Costs", "queries": []}]}


def url(model, view="changelist", *args):
    return reverse(f"admin:reports_{model._meta.model_name}_{view}", args=args)


def page_of(row):
    return url(type(row), "change", row.pk)


@pytest.fixture
def admin(client, administrator):
    administrator.is_staff = True
    administrator.save()
    client.force_login(administrator)
    return client


@pytest.mark.parametrize(
    ("kind", "form", "value"),
    [
        ("clarify", {"action": "respond", "answer": "west"}, "West"),
        ("plan", {"action": "approve"}, None),
        ("plan", {"action": "edit", "content": json.dumps(PLAN)}, Plan(**PLAN).model_dump()),
        ("tools", {"action": "edit", "content": '{"query": "waves"}'}, {"query": "waves"}),
        ("tools", {"action": "respond", "answer": "No hits."}, "No hits."),
        ("steps", {"action": "approve", "always": "on"}, {"always": True}),
        ("draft", {"action": "approve"}, None),
        ("draft", {"action": "edit", "content": "New words."}, "New words."),
        ("draft", {"action": "revise", "section_0": "More."}, {"sections": {"Sites": "More."}}),
    ],
)
def test_every_gate_can_be_decided(kind, form, value, admin, administrator):
    report = staging.running(administrator)
    approval = staging.sign_offs(report)[0] if kind == "draft" else staging.open_gate(report, kind)
    shown = admin.get(page_of(approval)).context["decision"]
    untouched = {field.name: (field.value() or "").replace("\n", "\r\n") for field in shown}

    assert admin.post(page_of(approval), untouched | form).status_code == 302
    approval.refresh_from_db()
    assert (approval.action, approval.decided_by) == (form["action"], administrator)
    assert approval.value == value
    assert Report.objects.get().status == Status.QUEUED


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ({"action": "edit", "content": "{my words"}, "not valid JSON"),
        ({"action": "edit", "content": '{"query": ["my words"]}'}, "do not fit the tool"),
        ({"action": "approve", "content": "my words"}, "approving would lose that"),
        ({"reassign": "1", "names": "my words"}, "no active user or group"),
    ],
)
def test_a_refused_form_says_why_and_keeps_the_text(form, reason, admin, administrator):
    approval = staging.open_gate(staging.running(administrator), "tools")
    page = admin.post(page_of(approval), form).text
    assert reason in page
    assert "my words" in page
    assert Approval.objects.get().status == Approval.Status.PENDING


def test_whoever_comes_second_is_told_and_keeps_the_text(admin, administrator):
    [approval] = staging.sign_offs(staging.running(administrator))
    approvals.decide(administrator, approval, "approve")
    page = admin.post(page_of(approval), {"action": "revise", "comment": "my words"}).text
    assert "has already decided" in page
    assert "my words" in page


def test_a_superuser_reassigns_what_they_may_not_read_or_decide(admin, owner, reviewer):
    [approval] = staging.sign_offs(staging.running(owner))
    pages = [admin.get(url(Approval)), admin.get(page_of(approval))]
    assert all(str(approval.report_id) in page.text for page in pages)
    pages.append(admin.post(page_of(approval), {"action": "approve"}))
    assert not any(word in page.text for page in pages for word in ("Tidal", "tidal", "barrage"))
    assert admin.get(url(Approval), {"payload__icontains": "barrage"}).status_code == 400

    admin.post(page_of(approval), {"reassign": "1", "names": "reviewer, "})
    assert Approval.objects.get(status="pending").users.get() == reviewer


def test_records_of_other_people_stay_hidden(admin, owner):
    staging.publish(staging.running(owner))
    for model in RECORDS:
        assert admin.get(url(model)).context["cl"].result_count == 0
        assert admin.get(page_of(model.objects.first())).status_code in (302, 404)


def test_records_can_be_read_but_never_added_changed_or_deleted(admin, administrator):
    staging.publish(staging.running(administrator))
    before = [list(model.objects.values()) for model in RECORDS]
    for model in RECORDS:
        row = model.objects.first()
        assert "Tidal power" in admin.get(url(model)).text
        assert admin.get(page_of(row)).status_code == 200
        assert admin.post(url(model, "add")).status_code == 403
        assert admin.post(url(model, "delete", row.pk), {"post": "yes"}).status_code == 403
        admin.post(page_of(row), {"title": "x", "text": "x", "action": "reject", "comment": "x"})
    assert [list(model.objects.values()) for model in RECORDS] == before


def test_a_report_is_cancelled_through_the_workflow(admin, administrator, owner):
    reports = [staging.running(administrator), staging.running(owner, legal=administrator)]
    chosen = {"action": "cancel", "_selected_action": [report.pk for report in reports]}
    assert "Only the owner" in admin.post(url(Report), chosen, follow=True).text
    assert Report.objects.get(status=Status.CANCELLED) == reports[0]


def test_users_have_budgets_and_cannot_be_deleted(admin, owner):
    form = {"username": "owner", "is_active": "on", "monthly_tokens": 5000}
    assert "Tokens this month" in admin.get(url(type(owner))).text
    assert admin.post(page_of(owner), form | {"monthly_cost": -1}).status_code == 200
    assert admin.post(page_of(owner), form).status_code == 302
    owner.refresh_from_db()
    assert owner.monthly_tokens == 5000
    assert admin.post(url(type(owner), "delete", owner.pk)).status_code == 403


def test_every_list_opens_and_none_holds_secrets(admin):
    listed = [m for app in admin.get("/admin/").context["app_list"] for m in app["models"]]
    assert all(admin.get(model["admin_url"]).status_code == 200 for model in listed)
    names = {model["object_name"] for model in listed}
    assert {"User", "Group", "Notification"} <= names
    assert not names & {"StoredSetting", "Token", "Invitation"}
