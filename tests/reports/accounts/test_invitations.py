from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from reports.accounts import invitations
from reports.accounts.links import join_link
from reports.errors import Conflict
from reports.models import Collection, Invitation, User

pytestmark = pytest.mark.django_db


def join(link, username="newcomer", password="a long pass phrase", client=None):
    form = {"username": username, "password1": password, "password2": password}
    return (client or Client()).post(link, form)


def invite(client, administrator, **form):
    client.force_login(administrator)
    return client.post(reverse("people"), form, follow=True)


def test_first_link_makes_an_administrator_who_adopts_earlier_work(client):
    collection = Collection.objects.create(name="From the command line")
    response = join(join_link(invitations.invite(by=None)), client=client)
    user = User.objects.get()
    assert response.url == reverse("ask")
    assert (user.is_superuser, user.is_staff) == (True, True)
    assert user.collections.get() == collection
    assert client.get(reverse("people")).status_code == 200


def test_first_links_die_once_there_is_an_account():
    one, other = (join_link(invitations.invite(by=None)) for _ in range(2))
    join(one)
    assert [join(link, "intruder").status_code for link in (one, other)] == [404, 404]
    assert User.objects.count() == 1


def test_first_link_dies_when_an_account_is_made_another_way():
    link = join_link(invitations.invite(by=None))
    User.objects.create_superuser("made_by_django")
    assert join(link).status_code == 404


def test_refused_form_keeps_the_link_and_the_name():
    link = join_link(invitations.invite(by=None))
    page = join(link, password="password").text
    assert "too common" in page
    assert 'value="newcomer"' in page
    assert join(link).status_code == 302


def test_invited_user_gets_the_groups_and_no_more(client, administrator):
    legal = Group.objects.create(name="legal")
    response = invite(client, administrator, groups=[legal.pk], new_groups=" technical, legal,")
    link = response.context["link"]
    assert link in response.text
    assert link.split("/")[-2] not in str(Invitation.objects.values().get())
    join(link)
    user = User.objects.get(username="newcomer")
    assert {group.name for group in user.groups.all()} == {"legal", "technical"}
    assert (user.is_superuser, user.is_staff) == (False, False)
    assert join(link, "second").status_code == 404


def test_an_administrator_can_be_invited(client, administrator):
    join(invite(client, administrator, is_administrator="on").context["link"])
    assert User.objects.get(username="newcomer").is_superuser


@pytest.mark.parametrize("ending", ["expired", "withdrawn", "sender demoted"])
def test_a_link_can_lapse(client, administrator, ending):
    link = invite(client, administrator).context["link"]
    if ending == "expired":
        Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    elif ending == "withdrawn":
        client.post(reverse("withdraw_invitation", args=[Invitation.objects.get().pk]))
    else:
        User.objects.update(is_superuser=False)
    response = join(link)
    assert response.status_code == 404
    assert "ask an administrator" in response.text


def test_two_people_opening_one_link_make_one_account(administrator):
    secret = invitations.invite(administrator)
    seen_by_one, seen_by_other = invitations.find(secret), invitations.find(secret)
    invitations.enrol(User(username="one"), seen_by_one)
    with pytest.raises(Conflict, match="just been used"):
        invitations.enrol(User(username="other"), seen_by_other)


def test_invitation_is_emailed_only_if_mail_is_set_up(client, administrator, settings, mailoutbox):
    invite(client, administrator, email="new@example.org")
    assert not mailoutbox
    settings.MAIL_IS_SET_UP = True
    link = invite(client, administrator, email="new@example.org").context["link"]
    assert mailoutbox[0].to == ["new@example.org"]
    assert link in mailoutbox[0].body


def test_link_is_shown_when_the_mail_fails(client, administrator, settings, unused_tcp_port):
    settings.MAIL_IS_SET_UP = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", unused_tcp_port
    response = invite(client, administrator, email="new@example.org")
    assert "could not be sent" in response.text
    assert join(response.context["link"]).status_code == 302
