"""Finding the provider, and saying what went wrong there."""

from typing import Any

import requests
from django.conf import settings

from agents.errors import FootnoteError, ServiceError
from agents.web.network import obstacle
from agents.web.sessions import requests_session
from reports.accounts.sso.options import DISCOVERY

ENDPOINTS = ("issuer", "authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")


def discover() -> dict[str, Any]:
    """The provider's description of itself."""
    assert settings.SSO
    try:
        with requests_session() as client:
            reply = client.get(settings.SSO.issuer + DISCOVERY)
    except requests.RequestException as error:
        raise explained(error) from None
    try:
        found = reply.json()
        if all(isinstance(found[name], str) for name in ENDPOINTS):
            return dict(found)
    except (ValueError, LookupError, TypeError):
        pass
    raise ServiceError(
        f"The provider sent no OpenID configuration from {DISCOVERY} (HTTP {reply.status_code}). "
        "Check FOOTNOTE_OIDC_ISSUER."
    )


def explained(error: Exception) -> FootnoteError:
    assert settings.SSO
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        url = error.request.url if error.request else None
        advice = obstacle(error, str(url or settings.SSO.issuer)) or "Check FOOTNOTE_OIDC_ISSUER."
        return ServiceError(f"The provider could not be reached. {advice}")
    return ServiceError(
        "The provider did not confirm the login. Check FOOTNOTE_OIDC_CLIENT_ID, "
        "FOOTNOTE_OIDC_CLIENT_SECRET and this machine's clock; the server's log has more."
    )
