"""The settings of single sign-on, read before Django starts."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from agents.errors import ConfigError
from reports.configuration.environment import value

PROVIDER_ID = "oidc"
DISCOVERY = "/.well-known/openid-configuration"
REQUIRED = ("FOOTNOTE_OIDC_ISSUER", "FOOTNOTE_OIDC_CLIENT_ID", "FOOTNOTE_OIDC_CLIENT_SECRET")
LONGEST_ISSUER, LONGEST_GROUP = 200, 150


@dataclass(frozen=True)
class SingleSignOn:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    groups_claim: str = "groups"
    # Pairs of a group in the directory and its name here. With none, every group is taken.
    groups: tuple[tuple[str, str], ...] = ()
    invited_only: bool = False


def single_sign_on() -> SingleSignOn | None:
    issuer, client_id, secret = map(value, REQUIRED)
    if not (issuer or client_id or secret):
        return None
    if missing := [name for name in REQUIRED if not value(name)]:
        raise ConfigError(f"Single sign-on needs {' and '.join(missing)} too.")
    return SingleSignOn(
        _issuer(issuer),
        client_id,
        secret,
        groups_claim=value("FOOTNOTE_OIDC_GROUPS_CLAIM") or "groups",
        groups=_pairs(value("FOOTNOTE_OIDC_GROUPS")),
        invited_only=_choice("FOOTNOTE_OIDC_JOIN", "anyone", "invited") == "invited",
    )


def passwords_are_on(sso: SingleSignOn | None) -> bool:
    are_on = _choice("FOOTNOTE_PASSWORDS", "on", "off") == "on"
    if not (are_on or sso):
        raise ConfigError(f"With FOOTNOTE_PASSWORDS off, nobody can log in. Set {REQUIRED[0]}.")
    return are_on


def allauth_providers(sso: SingleSignOn | None) -> dict[str, Any]:
    if sso is None:
        return {}
    app = {
        "provider_id": PROVIDER_ID,
        "client_id": sso.client_id,
        "secret": sso.client_secret,
        "settings": {"server_url": sso.issuer + DISCOVERY, "oauth_pkce_enabled": True},
    }
    return {"openid_connect": {"APPS": [app]}}


def _issuer(address: str) -> str:
    """The provider's word is trusted because of the connection that it comes over."""
    issuer = address.rstrip("/").removesuffix(DISCOVERY)
    try:
        parts = urlsplit(issuer)
        is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
        is_valid = (parts.scheme == "https" or is_local) and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or len(issuer) > LONGEST_ISSUER:
        raise ConfigError(
            f"{REQUIRED[0]} must be an https address of up to {LONGEST_ISSUER} characters, "
            "like https://login.example.org/realms/staff"
        )
    return issuer


def _pairs(text: str) -> tuple[tuple[str, str], ...]:
    entries = (entry.partition("=") for entry in text.split(",") if entry.strip())
    pairs = tuple((theirs.strip(), (ours or theirs).strip()) for theirs, _, ours in entries)
    if not all(theirs and 0 < len(ours) <= LONGEST_GROUP for theirs, ours in pairs):
        raise ConfigError("FOOTNOTE_OIDC_GROUPS is not valid. Write it like legal, eng-leads=tech")
    return pairs


def _choice(name: str, default: str, other: str) -> str:
    if (chosen := value(name).lower() or default) not in (default, other):
        raise ConfigError(f"{name} is not valid. Write {default} or {other}.")
    return chosen
