"""What the provider says of a person."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from agents.errors import FootnoteError
from agents.text.storable import storable
from reports.accounts.sso.options import LONGEST_GROUP, SingleSignOn

logger = logging.getLogger(__name__)

Claims = Mapping[str, Any]
# Microsoft Entra ID sends the second in place of the first.
VERIFIED = ("email_verified", "xms_edov")
LONGEST_NAME, LONGEST_ADDRESS = 150, 254


class NotAdmitted(FootnoteError):
    """The provider knows the person, but they may not come in."""


@dataclass(frozen=True)
class Identity:
    subject: str
    email: str
    is_verified: bool
    username: str
    first_name: str
    last_name: str
    groups: frozenset[str]

    @classmethod
    def of(cls, token: Claims, userinfo: Claims, sso: SingleSignOn) -> Self:
        """Providers differ in which of the two holds a claim."""
        if not token.get("sub") or userinfo.get("sub", token["sub"]) != token["sub"]:
            raise NotAdmitted(
                "The provider did not say clearly who you are. Tell an administrator."
            )
        claims = {**token, **userinfo}
        email = _text(claims.get("email"), LONGEST_ADDRESS)
        given, family = _text(claims.get("given_name")), _text(claims.get("family_name"))
        return cls(
            subject=str(token["sub"]),
            email=email,
            is_verified=bool(email) and any(_vouches(each, email) for each in (token, userinfo)),
            username=(_text(claims.get("preferred_username")) or email).partition("@")[0],
            first_name=given if given or family else _text(claims.get("name")),
            last_name=family,
            groups=_groups(claims, sso),
        )


def _text(value: object, most: int = LONGEST_NAME) -> str:
    return " ".join(storable(value).split())[:most] if isinstance(value, str) else ""


def _vouches(claims: Claims, email: str) -> bool:
    is_verified = any(str(claims.get(name)).lower() in ("true", "1") for name in VERIFIED)
    return is_verified and claims.get("email") == email


def _groups(claims: Claims, sso: SingleSignOn) -> frozenset[str]:
    """Their names here. Providers leave the claim out for someone who is in no group."""
    found = _claim(claims, sso.groups_claim)
    if found is None and "_claim_names" in claims:
        logger.warning("The provider left out someone's groups as too many. Have it send fewer.")
    listed = found if isinstance(found, list) else [found]
    # Keycloak writes a group as a path.
    names = {_text(name, LONGEST_GROUP + 1).removeprefix("/") for name in listed}
    if sso.groups:
        return frozenset(ours for theirs, ours in sso.groups if theirs.removeprefix("/") in names)
    return frozenset(name for name in names if 0 < len(name) <= LONGEST_GROUP)


def _claim(claims: object, path: str) -> object:
    """A claim's name may hold dots itself, as addresses do, or use them to go inside another."""
    if not isinstance(claims, Mapping):
        return None
    outer, _, inner = path.partition(".")
    return claims[path] if path in claims else _claim(claims.get(outer), inner)
