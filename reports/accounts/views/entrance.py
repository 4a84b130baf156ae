"""Joining, logging in, and getting back in."""

from typing import Any

from axes.utils import reset as lift_lockout
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from reports.accounts import invitations, links
from reports.accounts.forms import JoinForm, NewPasswordForm, ResetForm
from reports.models import User
from reports.workflow.errors import Conflict

SECONDS_BETWEEN_RESET_MAILS = 300


class Login(LoginView):
    template_name = "accounts/login.html"
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_accounts=User.objects.exists(), **kwargs)


@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.find(secret)
    if invitation is None:
        return render(request, "accounts/link_expired.html", status=404)
    form = JoinForm(request.POST or None, initial={"email": invitation.email})
    if form.is_valid():
        try:
            user = invitations.enrol(form.save(commit=False), invitation)
        except Conflict as error:
            form.add_error(None, str(error))
        else:
            login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("ask")
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})


def forgot_password(request: HttpRequest) -> HttpResponse:
    form = ResetForm(request.POST or None) if settings.MAIL_IS_SET_UP else None
    if form and form.is_valid():
        for user in User.objects.filter(email__iexact=form.cleaned_data["email"], is_active=True):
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

    def form_valid(self, form: Any) -> HttpResponse:
        lift_lockout(username=form.user.username)
        messages.success(self.request, f"The password is set. Log in as {form.user.username}.")
        return super().form_valid(form)

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if not context["validlink"]:
            return render(self.request, "accounts/link_expired.html", status=404)
        return super().render_to_response(context, **kwargs)
