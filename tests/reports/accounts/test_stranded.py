import pytest
from django.contrib.auth.models import Group
from django.urls import reverse

from reports.models import Policy, RequiredRole
from reports.workflow import access
from tests.reports import staging


@pytest.fixture
def counsel(reviewer):
    return reviewer.groups.create(name="Counsel")


def test_a_deleted_groups_approval_is_announced_listed_and_reassigned(
    client, administrator, owner, reviewer, second_reviewer, counsel
):
    [approval] = staging.sign_offs(staging.running(owner, "Zanzibar?", legal=reviewer))
    approval.users.clear()
    approval.groups.add(counsel)
    assert not access.stranded_approvals()
    client.force_login(administrator)
    deletion = reverse("admin:auth_group_delete", args=[counsel.pk])
    assert "if nobody else can decide them: 1" in client.get(deletion).text
    client.post(deletion, {"post": "yes"})

    assert "for nobody" in client.get(reverse("inbox")).text
    page = client.get(reverse("stranded")).text
    assert "Review the draft for legal" in page
    assert "Zanzibar" not in page
    assert "Nobody could" in client.post(reverse("stranded"), {"approval": approval.pk}).text
    client.post(reverse("stranded"), {"approval": approval.pk, "names": "second_reviewer"})
    assert access.inbox(second_reviewer).get() == approval
    assert not access.stranded_approvals()
    client.force_login(owner)
    assert client.get(reverse("stranded")).status_code == 403


def test_the_last_group_of_a_compulsory_role_stays(client, administrator, counsel):
    RequiredRole.objects.create(name="legal").groups.add(counsel)
    client.force_login(administrator)
    page = client.post(reverse("admin:auth_group_delete", args=[counsel.pk]), {"post": "yes"})
    assert "The compulsory role legal" in page.text
    assert Group.objects.exists()


def test_a_draft_that_only_its_owner_may_no_longer_approve_is_stranded(owner):
    [approval] = staging.sign_offs(staging.running(owner))
    Policy.objects.create(allow_self_approval=False)
    assert list(access.stranded_approvals()) == [approval]


def test_the_api_lists_and_reassigns_them_without_their_content(owner, reviewer, administrator):
    [approval] = staging.sign_offs(staging.running(owner, legal=reviewer))
    reviewer.is_active = False
    reviewer.save()
    api = staging.Api(administrator)
    listed = api.get("/stranded-approvals")
    assert [item["id"] for item in listed.json()["items"]] == [approval.pk]
    assert "barrage" not in listed.text
    handed = api.post(f"/stranded-approvals/{approval.pk}/reassign", names=["owner"])
    assert handed.json()["assignees"] == ["owner"]
    assert api.get("/stranded-approvals").json()["count"] == 0
