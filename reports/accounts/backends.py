"""Turning passwords off for every form that takes one."""

from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

# The backend that a session names, however its user came in.
SESSIONS = "django.contrib.auth.backends.ModelBackend"


class PasswordSwitch:
    """It has no `get_user`, so Django never takes it for the backend of a session."""

    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> None:
        if not settings.PASSWORDS_ARE_ON:
            raise PermissionDenied
