"""Who sent a request that Django's middleware has not seen: a socket, or an upload under way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Self

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, parse_cookie

from reports.accounts.tokens import user_for
from reports.models import User


def headers_of(scope: Mapping[str, Any]) -> dict[str, str]:
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}


@dataclass(frozen=True)
class Credential:
    """A token or a login session. It is kept, so that it can be checked again."""

    token: str = field(default="", repr=False)
    session_key: str = field(default="", repr=False)

    @classmethod
    def sent_in(cls, headers: Mapping[str, str]) -> Self | None:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return cls(token=token.strip()) if token.strip() else None
        key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME, "")
        return cls(session_key=key) if key.isalnum() else None

    def user(self) -> User | None:
        if self.token:
            return user_for(self.token)
        request = HttpRequest()
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(self.session_key)
        # Django flushes a session whose password is outdated. One that is changing its own
        # password looks so for a moment, and must not be logged out by its socket.
        request.session.flush = lambda: None  # type: ignore[method-assign]
        user = get_user(request)
        return user if isinstance(user, User) else None
