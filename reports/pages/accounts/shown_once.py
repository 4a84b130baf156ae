"""Showing a new token or link once, after a redirect, so that a reload makes no second one."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

COOKIE, SECONDS = "footnote_shown_once", 60


def redirect_with_secret(request: HttpRequest, secret: str) -> HttpResponse:
    """Back to the same page. The browser carries the secret, so that the server never stores it."""
    response = redirect(request.path)
    response.set_signed_cookie(
        COOKIE,
        secret,
        salt=_salt(request),
        max_age=SECONDS,
        path=request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


def render_with_secret(
    request: HttpRequest, template: str, context: dict[str, object], name: str
) -> HttpResponse:
    secret = request.get_signed_cookie(COOKIE, "", salt=_salt(request), max_age=SECONDS)
    response = render(request, template, context | {name: secret})
    if secret:
        response.delete_cookie(COOKIE, path=request.path)
    return response


def _salt(request: HttpRequest) -> str:
    return f"{request.user.pk} {request.path}"
