"""Decisions that wait for nobody. Administrators hand them on without reading the reports."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from agents.errors import FootnoteError
from reports.accounts.guards import LoggedInRequest, administrators_only
from reports.errors import Conflict, status_of
from reports.models import RequiredRole
from reports.pages.forms.fields import everyone
from reports.pages.views.shared import page_of
from reports.workflow import access, approvals
from reports.workflow.people import People


@administrators_only
def stranded(request: LoggedInRequest) -> HttpResponse:
    waiting = access.stranded_approvals().select_related("report__owner").defer("payload")
    refusal, status = "", 200
    sent, names = request.POST.get("approval", ""), request.POST.getlist("names")
    if request.method == "POST":
        try:
            approval = (
                waiting.filter(pk=sent).first() if sent.isdecimal() and len(sent) < 19 else None
            )
            if approval is None:
                raise Conflict("That decision is no longer stranded.")
            approvals.reassign(request.user, approval, names)
            messages.success(request, f"Reassigned to {', '.join(names)}.")
            return redirect(request.get_full_path())
        except Conflict as error:
            messages.warning(request, str(error))
            return redirect(request.get_full_path())
        except FootnoteError as error:
            refusal, status = str(error), status_of(error)
    context = {
        "page": page_of(request, waiting.prefetch_related("users", "groups")),
        "everyone": everyone(),
        "refused": {"approval": sent, "reason": refusal, "names": names},
        "empty_roles": [
            r for r in RequiredRole.objects.all() if not People.of(r).members().exists()
        ],
    }
    return render(request, "accounts/stranded.html", context, status=status)
