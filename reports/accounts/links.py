"""One-time links, and sending them by mail."""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core import signing
from django.core.mail import send_mail
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from reports.accounts.invitations import LIFETIME
from reports.models import User

logger = logging.getLogger(__name__)

LOGIN_LINK_LASTS = timedelta(minutes=15)


class ResetTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        # A link from before a deactivation stays dead. Others keep the value that they had.
        return f"{super()._make_hash_value(user, timestamp)}{user.deactivations or ''}"


reset_tokens = ResetTokens()


def join_link(secret: str) -> str:
    return settings.PUBLIC_URL + reverse("join", args=[secret])


def reset_link(user: User) -> str:
    """It works for a day, until the password changes or the user logs in."""
    parts = [urlsafe_base64_encode(str(user.pk).encode()), reset_tokens.make_token(user)]
    return settings.PUBLIC_URL + reverse("password_reset_confirm", args=parts)


def login_link(user: User) -> str:
    secret = signing.dumps([user.pk, _standing(user)], salt="login link")
    return settings.PUBLIC_URL + reverse("login_link", args=[secret])


def user_of_login_link(secret: str) -> User | None:
    try:
        pk, standing = signing.loads(secret, salt="login link", max_age=LOGIN_LINK_LASTS)
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=pk, is_active=True).first()
    return user if user and _standing(user) == standing else None


def _standing(user: User) -> str:
    """A login or a deactivation changes this, and so ends a login link."""
    return f"{user.last_login.timestamp() if user.last_login else 0} {user.deactivations}"


def mail_invitation(address: str, sender: User, link: str) -> bool:
    text = (
        f"{sender} has invited you to Footnote, where research reports are written and signed "
        f"off.\n\nCreate your account within {LIFETIME.days} days. The link works once:\n\n{link}\n"
    )
    return _send(address, "You are invited to Footnote", text)


def mail_reset(user: User) -> bool:
    text = (
        f"Someone asked to reset the password of the Footnote account {user.username}.\n\n"
        f"Choose a new one within a day:\n\n{reset_link(user)}\n\n"
        "If that was not you, ignore this message. Your password stays as it is.\n"
    )
    return _send(user.email, "Reset your Footnote password", text)


def _send(address: str, subject: str, text: str) -> bool:
    try:
        send_mail(subject, text, None, [address])
    except (OSError, ValueError) as error:
        logger.error("Mail could not be sent: %s. Check EMAIL_URL with `footnote doctor`.", error)
        return False
    return True
