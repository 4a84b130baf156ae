"""Joining, logging in, and getting back in."""

from typing import Any

from axes.utils import reset as lift_lockout
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth import login
from django.contrib.auth.views import LoginView, PasswordResetConfirmView, redirect_to_login
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.views.decorators.cache import never_cache

from reports.accounts import invitations, links
from reports.accounts.backends import SESSIONS
from reports.accounts.sso.admission import is_linked
from reports.errors import Conflict
from reports.models import User
from reports.pages.accounts.forms import JoinForm, NewPasswordForm, ResetForm, lock_address

SECONDS_BETWEEN_RESET_MAILS = 300


class Login(LoginView):
    template_name = "accounts/login.html"
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_accounts=User.objects.exists(), **_ways_in(), **kwargs)


def _ways_in() -> dict[str, Any]:
    return {"sso": settings.SSO, "passwords_are_on": settings.PASSWORDS_ARE_ON}


def admin_login(request: HttpRequest) -> HttpResponse:
    if settings.PASSWORDS_ARE_ON:
        return admin.site.login(request)
    if request.user.is_authenticated and not admin.site.has_permission(request):
        raise PermissionDenied("Only administrators can do this.")
    return redirect_to_login(request.GET.get("next") or reverse("admin:index"))


@never_cache
def login_by_link(request: HttpRequest, secret: str) -> HttpResponse:
    """It takes a click, so that a program which previews the link does not use it up."""
    if (user := links.user_of_login_link(secret)) is None:
        return render(request, "accounts/link_expired.html", status=404)
    if request.method != "POST":
        return render(request, "accounts/login_link.html", {"person": user})
    login(request, user, backend=SESSIONS)
    return redirect("ask")


@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.find(secret)
    if invitation is None:
        return render(request, "accounts/link_expired.html", status=404)
    if settings.SSO and "sso" in request.GET:
        request.session["invitation"] = invitation.pk
        return redirect("single_sign_on")
    form = JoinForm(request.POST or None, initial={"email": invitation.email})
    if settings.SSO and invitation.invited_by:
        lock_address(form)
    if settings.PASSWORDS_ARE_ON and form.is_valid():
        try:
            user = invitations.enrol(form.save(commit=False), invitation)
        except Conflict as error:
            form.add_error(None, str(error))
        else:
            login(request, user, backend=SESSIONS)
            return redirect("ask")
    context = {"form": form, "invitation": invitation, **_ways_in()}
    return render(request, "accounts/join.html", context)


def forgot_password(request: HttpRequest) -> HttpResponse:
    if not settings.PASSWORDS_ARE_ON:
        return redirect("login")
    form = ResetForm(request.POST or None) if settings.MAIL_IS_SET_UP else None
    if form and form.is_valid():
        for user in User.objects.filter(email__iexact=form.cleaned_data["email"], is_active=True):
            # A password would be a way round the provider, and its second factor.
            if is_linked(user) and not user.has_usable_password():
                continue
            if cache.add(f"reset-mail-{user.pk}", True, SECONDS_BETWEEN_RESET_MAILS):
                links.mail_reset(user)
        messages.success(
            request,
            "If an account has that address, a link is on its way. "
            "Should none arrive, ask an administrator for one.",
        )
        return redirect("login")
    return render(request, "accounts/forgot_password.html", {"form": form})


class ChoosePassword(PasswordResetConfirmView):
    form_class = NewPasswordForm
    token_generator = links.reset_tokens
    template_name = "accounts/choose_password.html"
    success_url = reverse_lazy("login")

    def get_user(self, uidb64: str) -> Any:
        return super().get_user(uidb64) if settings.PASSWORDS_ARE_ON else None

    def form_valid(self, form: Any) -> HttpResponse:
        lift_lockout(username=form.user.username)
        messages.success(self.request, f"The password is set. Log in as {form.user.username}.")
        return super().form_valid(form)

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if not context["validlink"]:
            return render(self.request, "accounts/link_expired.html", status=404)
        return super().render_to_response(context, **kwargs)
