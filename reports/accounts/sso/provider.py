"""Talking to the provider, through the company's proxy and authorities."""

from typing import Any

import requests
from django.conf import settings
from requests.adapters import HTTPAdapter

from agents.errors import FootnoteError, ServiceError
from agents.web.network import obstacle, tls_context
from agents.web.proxies import proxy_for
from reports.accounts.sso.options import DISCOVERY

TIMEOUT_SECONDS = 10
ENDPOINTS = ("issuer", "authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")


class _CompanyNetwork(HTTPAdapter):
    def send(self, request: Any, *args: Any, **options: Any) -> requests.Response:
        proxy = proxy_for(request.url)
        options |= {"proxies": {"all": proxy.url} if proxy else {}, "timeout": TIMEOUT_SECONDS}
        return super().send(request, *args, **options)

    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*args, **kwargs)
        return host, {**pool, "ssl_context": tls_context()}

    def cert_verify(self, *args: Any, **kwargs: Any) -> None:
        """The context verifies, and has its authorities already."""


def session() -> requests.Session:
    made = requests.Session()
    made.trust_env = False
    for scheme in ("https://", "http://"):
        made.mount(scheme, _CompanyNetwork())
    return made


def discover() -> dict[str, Any]:
    """The provider's description of itself."""
    assert settings.SSO
    try:
        with session() as client:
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
        advice = obstacle(error, url or settings.SSO.issuer) or "Check FOOTNOTE_OIDC_ISSUER."
        return ServiceError(f"The provider could not be reached. {advice}")
    return ServiceError(
        "The provider did not confirm the login. Check FOOTNOTE_OIDC_CLIENT_ID, "
        "FOOTNOTE_OIDC_CLIENT_SECRET and this machine's clock; the server's log has more."
    )
