import asyncio
from dataclasses import replace
from datetime import timedelta

import httpx
import pytest
from django.contrib.auth.models import Group
from django.core.management import call_command
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st
from oidc_provider_mock import run_server_in_thread

from agents.errors import ConfigError, ServiceError
from reports.accounts import invitations, links, tokens
from reports.accounts.sso import options
from reports.accounts.sso.identity import Identity, NotAdmitted
from reports.accounts.sso.options import SingleSignOn
from reports.accounts.sso.provider import ENDPOINTS, discover
from reports.models import User
from tests.agents.web.loopback import serving
from tests.conftest import PASSWORD

ANN = {"email": "ann@example.org", "email_verified": True, "preferred_username": "ann"}
SSO = SingleSignOn("https://login.example.org", "footnote", "a-client-secret")
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::DeprecationWarning")]


@pytest.fixture(scope="module")
def issuer():
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread() as server:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        with httpx.Client(
            base_url=f"http://127.0.0.1:{server.server_port}", trust_env=False
        ) as web:
            yield web


@pytest.fixture
def arrive(issuer, settings, db):
    """Go through the provider as someone. Returns the browser and the last page's text."""
    settings.SSO = replace(SSO, issuer=str(issuer.base_url).rstrip("/"))
    settings.SOCIALACCOUNT_PROVIDERS = options.allauth_providers(settings.SSO)

    def arrive(subject="s1", start="/accounts/oidc/", answer=None, **claims):
        issuer.put(f"/users/{subject}", json=claims).raise_for_status()
        browser, address = Client(headers={"host": "localhost"}), start
        while address.startswith("/"):
            address = browser.get(address).url
        assert "code_challenge=" in address
        browser.callback = issuer.post(address, data=answer or {"sub": subject}).headers["location"]
        browser.page = browser.get(browser.callback, follow=True)
        key = browser.session.get("_auth_user_id")
        browser.user, browser.text = key and User.objects.get(pk=key), browser.page.text
        return browser

    return arrive


def groups_of(user):
    return sorted(group.name for group in user.groups.all())


def test_a_newcomer_gets_an_account_whose_groups_follow_the_directory(arrive, administrator):
    ann = arrive(**ANN, given_name="Ann", family_name="Lee", groups=["/legal", "sales"]).user
    assert (ann.username, str(ann), ann.email) == ("ann", "Ann Lee", "ann@example.org")
    assert (ann.is_superuser, ann.has_usable_password()) == (False, False)
    assert groups_of(ann) == ["legal", "sales"]
    ann.groups.add(Group.objects.create(name="by hand"))

    assert arrive(email="lee@example.org", email_verified=True, groups="Sales").user == ann
    assert groups_of(ann) == ["by hand", "sales"]
    assert groups_of(arrive().user) == ["by hand"]


def test_mapped_groups_are_the_directorys_alone(arrive, settings, owner):
    groups = (("7f3a", "legal"), ("tech", "tech"))
    settings.SSO = replace(settings.SSO, groups_claim="realm.roles", groups=groups)
    owner.groups.add(Group.objects.create(name="tech"))
    arrive(email=owner.email, email_verified=True, realm={"roles": ["7f3a", "canteen"]})
    assert groups_of(owner) == ["legal"]


def test_an_account_is_linked_only_by_a_verified_address(arrive, owner):
    token = tokens.issue(owner)
    for claims in ({}, {"email_verified": False}, {"email_verified": "false"}):
        refused = arrive(email=owner.email, **claims)
        assert not refused.user
        assert "has not verified" in refused.text
    assert arrive("s2", preferred_username="owner").user.username == "owner2"
    assert arrive(email=owner.email.upper(), email_verified=True).user == owner
    assert tokens.user_for(token) == owner


def test_a_reused_address_opens_nothing_until_it_is_unlinked(arrive, owner, administrator, client):
    claims = {"email": owner.email, "email_verified": True}
    arrive("s1", **claims, groups=["legal"])
    assert "linked to someone else" in arrive("s2", **claims).text
    client.force_login(administrator)
    client.post(f"/accounts/people/{owner.pk}/", {"action": "unlink"})
    assert arrive("s2", **claims).user == owner
    assert groups_of(owner) == []


def test_a_shared_address_links_nobody_and_none_can_be_claimed(arrive, owner, outsider, client):
    client.force_login(outsider)
    client.post("/accounts/", {"action": "profile", "email": "ann@example.org"})
    assert arrive(**ANN).user != outsider
    User.objects.filter(pk=outsider.pk).update(email=owner.email)
    assert "Several accounts" in arrive("s2", email=owner.email, email_verified=True).text


def test_deactivation_holds(arrive, owner):
    browser = arrive(**ANN)
    browser.user.is_active = False
    browser.user.save()
    assert browser.get("/accounts/").status_code == 302
    for subject in ("s1", "s2"):
        assert not arrive(subject, **ANN).user
    assert "deactivated" in arrive(**ANN).text


def test_the_first_account_needs_its_link(arrive):
    secret = invitations.invite(by=None)
    assert "footnote start" in arrive(**ANN).text
    assert arrive(start=f"/accounts/join/{secret}/?sso", **ANN).user.is_superuser
    assert not invitations.find(secret)


def test_a_site_can_admit_only_the_invited(arrive, settings, administrator):
    settings.SSO = replace(settings.SSO, invited_only=True)
    invitations.invite(administrator, ANN["email"], [Group.objects.create(name="legal")])
    assert "invite you" in arrive(email=ANN["email"]).text
    assert groups_of(arrive(**ANN).user) == ["legal"]


def test_it_returns_to_our_pages_only_and_a_callback_works_once(arrive, owner):
    browser = arrive(start="/accounts/oidc/?next=/accounts/", **ANN)
    assert browser.page.redirect_chain == [("/accounts/", 302)]
    assert "Change password" not in browser.text
    assert browser.session.get_expiry_age() <= 12 * 3600
    assert "another browser" in Client().get(browser.callback, follow=True).text
    elsewhere = arrive(start="/accounts/oidc/?next=https://elsewhere.example/", **ANN)
    assert elsewhere.page.redirect_chain == [("/", 302)]
    assert "did not let you in" in arrive(answer={"action": "deny"}).text


def test_no_reset_mail_leads_round_the_provider(arrive, owner, settings, client, mailoutbox):
    settings.MAIL_IS_SET_UP = True
    client.post("/accounts/reset/", {"email": arrive(**ANN).user.email})
    assert not mailoutbox


def test_with_passwords_off_no_form_takes_one(arrive, settings, administrator, client):
    settings.PASSWORDS_ARE_ON = False
    for page in ("/accounts/login/", "/admin/login/"):
        client.post(page, {"username": "administrator", "password": PASSWORD})
        assert "_auth_user_id" not in client.session
    assert 'type="password"' not in client.get("/admin/", follow=True).text
    assert client.get(links.reset_link(administrator), follow=True).status_code == 404
    form = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}
    client.post(links.join_link(invitations.invite(administrator)), form)
    assert User.objects.count() == 1
    assert arrive(**ANN).get("/admin/", follow=True).status_code == 403
    chief = arrive("s2", email=administrator.email, email_verified=True)
    assert "Social" not in chief.get("/admin/").text


def test_a_login_link_works_once_and_briefly(settings, owner, client, capsys, monkeypatch):
    settings.PASSWORDS_ARE_ON = False
    monkeypatch.setattr("reports.management.commands.loginlink.prepare", lambda: None)
    call_command("loginlink", "owner")
    link = capsys.readouterr().out.strip()
    with monkeypatch.context() as later:
        later.setattr(links, "LOGIN_LINK_LASTS", timedelta(seconds=-1))
        assert client.post(link).status_code == 404
    assert client.get(link).status_code == 200
    client.post(link)
    assert client.session["_auth_user_id"] == str(owner.pk)
    assert Client().post(link).status_code == 404


def test_a_provider_that_is_down_is_named(settings, client, owner, unused_tcp_port):
    settings.SSO = replace(SSO, issuer=f"http://127.0.0.1:{unused_tcp_port}")
    settings.SOCIALACCOUNT_PROVIDERS = options.allauth_providers(settings.SSO)
    assert "could not be reached" in client.get("/accounts/oidc/", follow=True).text


async def test_the_provider_is_reached_through_the_proxy(settings, proxy, authority, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    async with serving(authority.server("login.test")) as site:
        site.reply(options.DISCOVERY, dict.fromkeys(ENDPOINTS, "https://login.test"))
        settings.SSO = replace(SSO, issuer=f"https://login.test:{site.port}")
        with pytest.raises(ServiceError, match="SSL_CERT_FILE"):
            await asyncio.to_thread(discover)
        authority.install()
        assert (await asyncio.to_thread(discover))["issuer"] == "https://login.test"
        proxy.login = "ann:secret"
        with pytest.raises(ServiceError, match="user and password"):
            await asyncio.to_thread(discover)


def test_only_the_claims_that_name_an_address_vouch_for_it():
    token = {"sub": "s", "email": "a@example.org", "email_verified": True}
    assert not Identity.of(token, {"email": "b@example.org"}, SSO).is_verified
    with pytest.raises(NotAdmitted):
        Identity.of(token, {"sub": "other"}, SSO)


VALUES = st.recursive(st.none() | st.booleans() | st.text(), st.lists, max_leaves=4)


@given(st.dictionaries(st.sampled_from(["email", "name", "groups", "given_name"]), VALUES))
def test_odd_claims_give_storable_text(claims):
    identity = Identity.of({"sub": "s"}, claims, SSO)
    assert not identity.is_verified
    assert "\0" not in "".join([identity.email, identity.first_name, *identity.groups])


@pytest.mark.parametrize(
    "wrong",
    [
        {"FOOTNOTE_OIDC_CLIENT_SECRET": ""},
        {"FOOTNOTE_OIDC_ISSUER": "http://login.example.org"},
        {"FOOTNOTE_OIDC_GROUPS": "=legal"},
        {"FOOTNOTE_OIDC_JOIN": "all"},
        {"FOOTNOTE_PASSWORDS": "off"} | dict.fromkeys(options.REQUIRED, ""),
    ],
)
def test_a_wrong_setting_is_named(wrong, monkeypatch):
    for name, value in (dict.fromkeys(options.REQUIRED, SSO.issuer) | wrong).items():
        monkeypatch.setenv(name, value)
    with pytest.raises(ConfigError, match=next(iter(wrong))):
        options.passwords_are_on(options.single_sign_on())
