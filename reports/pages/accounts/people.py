"""Inviting people and looking after their accounts."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from reports.accounts import invitations, links
from reports.accounts.guards import LoggedInRequest, administrators_only
from reports.accounts.sso import admission
from reports.models import Invitation, User
from reports.pages.accounts.forms import InviteForm, PersonForm
from reports.pages.accounts.shown_once import redirect_with_secret, render_with_secret
from reports.workflow.access import inbox
from reports.workflow.budgets import this_month


@administrators_only
def people(request: LoggedInRequest) -> HttpResponse:
    form = InviteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect_with_secret(request, _invite(request, form))
    context = {
        "form": form,
        "people": User.objects.order_by("-is_active", "username").prefetch_related("groups"),
        "invitations": invitations.pending().select_related("invited_by"),
        "days": invitations.LIFETIME.days,
        "mail_is_set_up": settings.MAIL_IS_SET_UP,
    }
    return render_with_secret(request, "accounts/people.html", context, "link")


def _invite(request: LoggedInRequest, form: InviteForm) -> str:
    email, as_administrator = form.cleaned_data["email"], form.cleaned_data["is_administrator"]
    secret = invitations.invite(request.user, email, form.save_groups(), as_administrator)
    link = links.join_link(secret)
    if email and settings.MAIL_IS_SET_UP:
        if links.mail_invitation(email, request.user, link):
            messages.success(request, f"The invitation was emailed to {email}.")
        else:
            problem = "The email could not be sent, so pass the link on yourself."
            messages.warning(request, f"{problem} `footnote doctor` says what to mend.")
    return link


@require_POST
@administrators_only
def withdraw_invitation(request: LoggedInRequest, pk: int) -> HttpResponse:
    Invitation.objects.filter(pk=pk).delete()
    messages.success(request, "The invitation is withdrawn.")
    return redirect("people")


@administrators_only
def person(request: LoggedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    action = request.POST.get("action")
    data = request.POST if action == "save" else None
    form = PersonForm(data, instance=person, editor=request.user)
    if form.is_valid():
        messages.success(request, f"The account of {form.save()} is saved.")
        return redirect("people")
    if action in ("deactivate", "reactivate"):
        _set_active(request, person, action == "reactivate")
        return redirect("people")
    if action == "unlink":
        admission.unlink(person)
        messages.success(request, f"{person} is unlinked from single sign-on.")
        return redirect("people")
    context = {
        "is_linked": admission.is_linked(person),
        "passwords_are_on": settings.PASSWORDS_ARE_ON,
        "person": person,
        "form": form,
        "link": links.reset_link(person) if action == "reset" else "",
        "spent": person.spending.filter(month=this_month()).first(),
    }
    return render(request, "accounts/person.html", context)


def _set_active(request: LoggedInRequest, person: User, active: bool) -> None:
    if person == request.user:
        messages.error(request, "Only another administrator can deactivate your account.")
        return
    waiting = inbox(person).count()
    person.is_active = active
    person.save(update_fields=["is_active"])
    if active:
        messages.success(request, f"{person} can log in again.")
        return
    messages.success(request, f"{person} is deactivated. Their reports and sign-offs are kept.")
    if waiting:
        advice = "Reassign those that nobody else can take, under Stranded."
        messages.warning(request, f"Decisions that waited for {person}: {waiting}. {advice}")
