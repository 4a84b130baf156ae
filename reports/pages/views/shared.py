"""Finding what a user may see, and turning the workflow's refusals into pages."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from agents.errors import FootnoteError
from reports.errors import NotAllowed, status_of
from reports.models import Report, User
from reports.workflow import access

REFUSED = 422


class UserRequest(HttpRequest):
    """A request that has passed `login_required`."""

    user: User
    htmx: HtmxDetails


def visible_report(request: UserRequest, pk: UUID) -> Report:
    reports = access.visible_reports(request.user).select_related("owner")
    return get_object_or_404(reports.defer("terms", "memory"), pk=pk)


def own_report(request: UserRequest, pk: UUID) -> Report:
    report = visible_report(request, pk)
    try:
        access.require_owner(request.user, report)
    except NotAllowed as error:
        raise PermissionDenied(str(error)) from None
    return report


def about(request: UserRequest, report: Report) -> dict[str, Any]:
    """The context that every page about one report starts from."""
    return {"report": report, "may_manage": access.may_manage(request.user, report)}


def refuse(form: BaseForm, error: FootnoteError) -> int:
    """Show the reason beside the field that it names, and return the response's status."""
    field = getattr(error, "field", "")
    form.add_error(field if field in form.fields else None, str(error))
    return status_of(error)


def page_of(request: HttpRequest, rows: QuerySet[Any], size: int = 25) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get("page"))
