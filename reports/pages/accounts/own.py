"""One's own name, password and API tokens."""

from copy import copy

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from reports.accounts import tokens
from reports.accounts.guards import LoggedInRequest
from reports.models import Spending
from reports.pages.accounts.forms import ChangePasswordForm, ProfileForm, TokenForm, lock_address
from reports.pages.accounts.shown_once import redirect_with_secret, render_with_secret
from reports.workflow.budgets import allowance_of, this_month


@never_cache
@login_required
def account(request: LoggedInRequest) -> HttpResponse:
    user = request.user
    sent = {request.POST.get("action"): request.POST}
    profile = ProfileForm(sent.get("profile"), instance=copy(user))
    if settings.SSO and not user.is_superuser:
        lock_address(profile)
    has_password = settings.PASSWORDS_ARE_ON and user.has_usable_password()
    password = ChangePasswordForm(user, sent.get("password")) if has_password else None
    token = TokenForm(sent.get("token"))
    if profile.is_valid():
        profile.save()
        messages.success(request, "Your details are saved.")
        return redirect("account")
    if password and password.is_valid():
        update_session_auth_hash(request, password.save())
        messages.success(request, "Your password is changed, and other browsers are logged out.")
        return redirect("account")
    if token.is_valid():
        return redirect_with_secret(request, tokens.issue(user, token.cleaned_data["name"]))
    context: dict[str, object] = {
        "profile": profile,
        "password": password,
        "token_form": token,
        "tokens": user.tokens.all(),
        "spent": user.spending.filter(month=this_month()).first() or Spending(),
        "left": allowance_of(user),
    }
    return render_with_secret(request, "accounts/account.html", context, "secret")


@require_POST
@login_required
def revoke_token(request: LoggedInRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=pk)
    token.delete()
    messages.success(request, f"“{token}” is revoked.")
    return redirect("account")
