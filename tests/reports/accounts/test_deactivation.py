"""The People page and the Django admin keep the same rules."""

import pytest
from django.test import Client
from django.urls import reverse

from reports.accounts.links import reset_link
from reports.models import User
from tests.reports.staging import Api


def on_the_page(client, user, active):
    action = "reactivate" if active else "deactivate"
    client.post(reverse("person", args=[user.pk]), {"action": action})


def in_the_admin(client, user, active, **boxes):
    boxes |= {"is_active": "on"} if active else {}
    address = reverse("admin:reports_user_change", args=[user.pk])
    return client.post(address, {"username": user.username, "email": user.email, **boxes})


@pytest.mark.parametrize("set_active", [on_the_page, in_the_admin])
def test_reactivation_revives_no_login_token_or_link(set_active, client, administrator, owner):
    browser, api = Client(), Api(owner)
    browser.force_login(owner)
    link = reset_link(owner)
    client.force_login(administrator)
    set_active(client, owner, False)
    set_active(client, owner, True)
    assert browser.get("/reports/").status_code == 302
    assert api.get("/reports").status_code == 401
    assert browser.get(link).status_code == 404
    browser.force_login(User.objects.get(pk=owner.pk, is_active=True))
    assert browser.get("/reports/").status_code == 200


@pytest.mark.parametrize("unticked", ["is_active", "is_staff", "is_superuser"])
def test_an_administrator_cannot_unseat_themselves(unticked, client, administrator):
    client.force_login(administrator)
    boxes = {name: "on" for name in ("is_staff", "is_superuser") if name != unticked}
    response = in_the_admin(client, administrator, unticked != "is_active", **boxes)
    assert "Only another administrator" in response.text
    assert getattr(User.objects.get(), unticked)
