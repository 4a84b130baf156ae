"""Who is at the other end of a socket, and what they may still see."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.db.models import BooleanField, ExpressionWrapper
from django.http.request import split_domain_port, validate_host

from reports.accounts.credentials import Credential, headers_of
from reports.workflow.access import inbox, open_to, visible_reports


@dataclass(frozen=True)
class Clearance:
    """What a valid credential gives now. `waiting` is None unless it was asked for."""

    user_id: int
    # Each report that may be watched, and whether its working is open too.
    reports: Mapping[UUID, bool]
    waiting: int | None


def credential_of(scope: Mapping[str, Any]) -> Credential | None:
    headers = headers_of(scope)
    credential = Credential.sent_in(headers)
    # A browser cannot add a token to a socket, so another site cannot be behind one.
    is_trusted = is_our_origin(headers.get("origin", ""), headers.get("host", ""))
    return credential if credential and (credential.token or is_trusted) else None


def is_our_origin(origin: str, host: str) -> bool:
    """Browsers send cookies whichever page opens the socket, so the page must be ours."""
    origin, host, public = origin.lower(), host.lower(), urlsplit(settings.PUBLIC_URL.lower())
    if origin == f"{public.scheme}://{public.netloc}":
        return True
    schemes = ["https"] if public.scheme == "https" else ["http", "https"]
    is_known = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return is_known and origin in [f"{scheme}://{host}" for scheme in schemes]


def clearance_of(credential: Credential, watched: Collection[UUID | None]) -> Clearance | None:
    """Check a credential against the reports that it watches. None among them is the inbox."""
    user = credential.user()
    if user is None:
        return None
    ids = [pk for pk in watched if pk]
    visible = {}
    if ids:
        is_open = ExpressionWrapper(open_to(user), BooleanField())
        visible = dict(visible_reports(user).filter(pk__in=ids).values_list("pk", is_open))
    return Clearance(user.pk, visible, inbox(user).count() if None in watched else None)
