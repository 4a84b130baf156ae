import pytest
from django.core.management import call_command
from django.urls import reverse

from agents.errors import FootnoteError
from reports.accounts.tokens import issue, user_for
from reports.models import Token, User

pytestmark = pytest.mark.django_db


def test_token_is_shown_once_stored_hashed_and_revocable(client, owner):
    client.force_login(owner)
    response = client.post(
        reverse("account"), {"action": "token", "name": "<b>Laptop</b>"}, follow=True
    )
    assert response.redirect_chain, "A reload would make another."
    secret = response.context["secret"]
    assert secret in response.text
    assert "no-store" in response["Cache-Control"]
    assert secret not in str(Token.objects.values().get())
    assert user_for(secret) == owner
    assert Token.objects.get().used_at

    later = client.get(reverse("account")).text
    assert secret not in later
    assert "&lt;b&gt;Laptop" in later
    client.post(reverse("revoke_token", args=[Token.objects.get().pk]))
    assert user_for(secret) is None


def test_only_its_owner_revokes_a_token(client, owner, outsider):
    secret = issue(owner)
    client.force_login(outsider)
    assert client.post(reverse("revoke_token", args=[Token.objects.get().pk])).status_code == 404
    assert user_for(secret) == owner


@pytest.mark.parametrize("secret", ["", "fn_", "\x00", "\ud800", "ключ"])
def test_what_is_no_token_is_nobodys(owner, secret):
    issue(owner)
    assert user_for(secret) is None


def test_token_of_a_deactivated_user_fails(owner):
    secret = issue(owner)
    User.objects.update(is_active=False)
    assert user_for(secret) is None


def test_command_makes_only_the_first_account_an_administrator(capsys):
    users = []
    for name in ("first", "second", "first"):
        call_command("token", name, "--create")
        users.append(user_for(capsys.readouterr().out.removesuffix("\n")))
    assert [(user.username, user.is_superuser) for user in users] == [
        ("first", True),
        ("second", False),
        ("first", True),
    ]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [(["nobody"], "--create"), (["no spaces", "--create"], "cannot be a username")],
)
def test_command_says_what_is_wrong(arguments, advice):
    with pytest.raises(FootnoteError, match=advice):
        call_command("token", *arguments)
    assert not User.objects.exists()
