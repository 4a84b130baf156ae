"""Who may open the administrators' pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from reports.models import User

View = Callable[..., HttpResponse]

# Nobody changes these of their own account, so a site always keeps an administrator.
OWN_STANDING = ("is_active", "is_staff", "is_superuser")
ONLY_ANOTHER = "Only another administrator can change this."


class LoggedInRequest(HttpRequest):
    user: User


def administrators_only(view: View) -> View:
    @wraps(view)
    def guarded(request: LoggedInRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not request.user.is_superuser:
            raise PermissionDenied("Only administrators can do this.")
        return view(request, *args, **kwargs)

    return never_cache(login_required(guarded))
