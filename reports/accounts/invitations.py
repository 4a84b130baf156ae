"""How accounts come to be."""

import secrets
from collections.abc import Iterable
from datetime import timedelta

from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reports.accounts.tokens import digest_of
from reports.errors import Conflict
from reports.models import Invitation, Policy, User
from reports.workflow.lifecycle import adopt_unowned

LIFETIME = timedelta(days=7)


@transaction.atomic
def invite(
    by: User | None, email: str = "", groups: Iterable[Group] = (), is_administrator: bool = False
) -> str:
    """Return the secret of a new link. With no sender, it can make only the first account."""
    Invitation.objects.filter(expires_at__lt=timezone.now()).delete()
    secret = secrets.token_urlsafe(24)
    invitation = Invitation.objects.create(
        digest=digest_of(secret),
        email=email,
        is_administrator=is_administrator,
        invited_by=by,
        expires_at=timezone.now() + LIFETIME,
    )
    invitation.groups.set(groups)
    return secret


def pending() -> QuerySet[Invitation]:
    """An invitation lapses when its sender is no longer an administrator."""
    unexpired = Invitation.objects.filter(expires_at__gt=timezone.now())
    if not User.objects.exists():
        return unexpired
    return unexpired.filter(invited_by__is_active=True, invited_by__is_superuser=True)


def find(secret: str) -> Invitation | None:
    return pending().filter(digest=digest_of(secret)).first()


@transaction.atomic
def enrol(user: User, invitation: Invitation | None = None) -> User:
    """Save a new account and use up its invitation. The first account is an administrator."""
    # The site's one row serves as a lock, so that only one account can be the first.
    Policy.objects.select_for_update().get_or_create(pk=1)
    if invitation and not pending().filter(pk=invitation.pk).exists():
        raise Conflict("This link has just been used. Ask an administrator for a new one.")
    if User.objects.filter(username__iexact=user.username).exists():
        raise Conflict(f"The username {user.username} is taken. Choose another.")
    is_first = not User.objects.exists()
    user.is_superuser = user.is_staff = is_first or bool(invitation and invitation.is_administrator)
    user.save()
    if invitation:
        user.groups.set(invitation.groups.all())
        invitation.delete()
    if is_first:
        Invitation.objects.all().delete()
        adopt_unowned(user)
    return user
