"""Sending a document to be audited."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render

from agents.errors import FootnoteError
from agents.reading.read import check_size
from reports.models import RequiredRole
from reports.pages.forms.audit import AuditForm
from reports.pages.views.ask import with_uploads
from reports.pages.views.shared import REFUSED, UserRequest, refuse
from reports.workflow.audits import file_audit


@login_required
def audit(request: UserRequest) -> HttpResponse:
    data, refusals = with_uploads(request) if request.method == "POST" else (None, [])
    form = AuditForm(data, request.FILES or None, user=request.user)
    for refusal in refusals:
        form.add_error("uploads", refusal)
    status = REFUSED if form.errors else 200
    if form.is_valid():
        try:
            if upload := form.cleaned_data["document"]:
                check_size(upload.size, upload.name, form.registry.config)
            return redirect(file_audit(request.user, form.order(), upload and upload.read()))
        except FootnoteError as error:
            status = refuse(form, error)
    context = {
        "form": form,
        "config": form.registry.config,
        "required_roles": RequiredRole.objects.prefetch_related("users", "groups"),
        "lost_file": request.FILES.get("document"),
    }
    return render(request, "pages/audit.html", context, status=status)
