"""Which account an identity opens, and the groups that follow from it."""

import re
from itertools import count

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib.auth.models import Group
from django.db import transaction

from reports.accounts import invitations
from reports.accounts.sso.identity import Identity, NotAdmitted
from reports.accounts.sso.options import SingleSignOn
from reports.models import Invitation, Policy, User

ASK = "Ask an administrator"


@transaction.atomic
def admit(identity: Identity, sso: SingleSignOn, invitation: Invitation | None = None) -> User:
    # The same lock as `enrol` takes, so that two first logins make one account.
    Policy.objects.select_for_update().get_or_create(pk=1)
    link = SocialAccount.objects.filter(provider=sso.issuer, uid=identity.subject).first()
    if link is None:
        owner = _owner_of_address(identity) or _enrol(identity, sso, invitation)
        link = SocialAccount(provider=sso.issuer, uid=identity.subject, user=owner)
    user: User = link.user
    if not user.is_active:
        raise NotAdmitted(f"Your account is deactivated. {ASK} to reactivate it.")
    if identity.first_name or identity.last_name:
        user.first_name, user.last_name = identity.first_name, identity.last_name
    if identity.is_verified:
        user.email = identity.email
    user.save(update_fields=["first_name", "last_name", "email"])
    _follow_directory(user, link, identity, sso)
    link.save()
    return user


def is_linked(user: User) -> bool:
    sso = settings.SSO
    return bool(sso and SocialAccount.objects.filter(provider=sso.issuer, user=user).exists())


def unlink(user: User) -> None:
    """The groups that the directory gave go too, since nothing would take them back later."""
    for link in SocialAccount.objects.filter(user=user):
        user.groups.remove(*link.extra_data.get("groups", ()))
        link.delete()


def _owner_of_address(identity: Identity) -> User | None:
    # Databases fold some other letters to ASCII ones, which would match another's address.
    alike = User.objects.filter(email__iexact=identity.email).exclude(email="")
    owners = [user for user in alike if _folded(user.email) == _folded(identity.email)]
    if not owners:
        return None
    if not identity.is_verified:
        problem = "An account has your address, but the provider has not verified that it is yours."
        raise NotAdmitted(f"{problem} Verify it there, then try again.")
    if len(owners) > 1:
        raise NotAdmitted(f"Several accounts have your address. {ASK} to leave it on yours alone.")
    if is_linked(owners[0]):
        problem = "The account with your address is linked to someone else at the provider."
        raise NotAdmitted(f"{problem} {ASK} to unlink it, or to change its address.")
    return owners[0]


def _folded(email: str) -> bytes:
    return email.encode().lower()


def _enrol(identity: Identity, sso: SingleSignOn, invitation: Invitation | None) -> User:
    if invitation is None and not User.objects.exists():
        raise NotAdmitted("The first account is made with the link that `footnote start` printed.")
    if invitation is None and identity.is_verified:
        sent = invitations.pending().filter(email__iexact=identity.email)
        invitation = next((i for i in sent if _folded(i.email) == _folded(identity.email)), None)
    if invitation is None and sso.invited_only:
        raise NotAdmitted(f"You have no account here yet. {ASK} to invite you.")
    user = User(username=_free_username(identity.username))
    user.set_unusable_password()
    return invitations.enrol(user, invitation)


def _free_username(wanted: str) -> str:
    stem = re.sub(r"[^\w.+-]+", "-", User.normalize_username(wanted)).strip("-")[:140] or "user"
    names = (f"{stem}{number if number > 1 else ''}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())


def _follow_directory(
    user: User, link: SocialAccount, identity: Identity, sso: SingleSignOn
) -> None:
    """Groups that the directory gave, or is set to decide, go when it no longer lists them."""
    listed = {_group(name).pk for name in sorted(identity.groups)}
    decided = {*link.extra_data.get("groups", ()), *(_group(ours).pk for _, ours in sso.groups)}
    held = set(user.groups.values_list("pk", flat=True))
    user.groups.set(held - decided | listed)
    link.extra_data = {"groups": sorted(listed)}


def _group(name: str) -> Group:
    found = Group.objects.filter(name=name) or Group.objects.filter(name__iexact=name)
    return found[0] if found else Group.objects.create(name=name)
