"""The way to the provider and back."""

import logging
from datetime import timedelta
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.openid_connect.views import callback as allauth_callback
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from requests import RequestException, Session

from agents.errors import FootnoteError
from agents.web.sessions import requests_session
from reports.accounts import invitations
from reports.accounts.backends import SESSIONS
from reports.accounts.sso import provider
from reports.accounts.sso.admission import admit
from reports.accounts.sso.identity import Identity, NotAdmitted
from reports.accounts.sso.options import PROVIDER_ID

logger = logging.getLogger(__name__)

# The directory is asked only at a login, so this is how long a change there can go unnoticed.
LOGIN_LASTS = timedelta(hours=12)
SCOPES = ["openid", "profile", "email"]


@never_cache
def start(request: HttpRequest) -> HttpResponse:
    """Reached by a link: the content security policy lets no form lead to another site."""
    if not settings.SSO:
        raise Http404
    target = request.GET.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(target, request.get_host(), request.is_secure())
    try:
        # Some providers send groups only for this scope, and others refuse a scope they lack.
        has_scope = "groups" in (provider.discover().get("scopes_supported") or ())
        response: HttpResponse = (
            get_adapter()
            .get_provider(request, PROVIDER_ID)
            .redirect(
                request,
                process="login",
                next_url=target if is_ours else None,
                data={"invitation": request.session.pop("invitation", None)},
                scope=[*SCOPES, "groups"] if has_scope else SCOPES,
            )
        )
    except (FootnoteError, RequestException) as error:
        return _failed(request, error)
    return response


@never_cache
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    if not settings.SSO:
        raise Http404
    try:
        response: HttpResponse = allauth_callback(request, provider_id)
    # allauth takes the provider's replies to be well formed.
    except (FootnoteError, RequestException, KeyError, ValueError) as error:
        return _failed(request, error)
    return response


class Adapter(DefaultSocialAccountAdapter):
    """Takes over from allauth as soon as the provider has answered."""

    def get_requests_session(self) -> Session:
        return requests_session()

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        assert settings.SSO
        sent, state = sociallogin.account.extra_data, sociallogin.state
        identity = Identity.of(sent.get("id_token", {}), sent.get("userinfo", {}), settings.SSO)
        invitation = invitations.pending().filter(pk=state["data"]["invitation"]).first()
        login(request, admit(identity, settings.SSO, invitation), backend=SESSIONS)
        request.session.set_expiry(LOGIN_LASTS)
        raise ImmediateHttpResponse(redirect(state.get("next") or "ask"))

    def on_authentication_error(
        self, request: HttpRequest, *args: Any, exception: Exception | None = None, **more: Any
    ) -> None:
        if exception is None:
            exception = _turned_back(request, has_state="state" in more["extra_context"])
        raise ImmediateHttpResponse(_failed(request, exception))


def _turned_back(request: HttpRequest, has_state: bool) -> NotAdmitted:
    if "error" not in request.GET:
        return NotAdmitted("That login took too long, or began in another browser. Try again.")
    # Without the state, anyone could have made this address, so its words are not shown.
    said = request.GET.get("error_description") or request.GET["error"]
    why = f" ({said[:300].rstrip('.')})" if has_state else ""
    return NotAdmitted(f"The provider did not let you in{why}.")


def _failed(request: HttpRequest, error: Exception) -> HttpResponse:
    if not isinstance(error, NotAdmitted):
        logger.error("Single sign-on failed: %r %s", error, error.__cause__ or "")
    shown = error if isinstance(error, FootnoteError) else provider.explained(error)
    messages.error(request, f"Single sign-on failed. {shown}")
    return redirect("login")
