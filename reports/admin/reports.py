"""Reports, their revisions, their documents and their history."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db.models import BooleanField, ExpressionWrapper, QuerySet
from django.http import HttpRequest

from agents.errors import FootnoteError
from reports.admin.base import RecordAdmin, user_of
from reports.models import Document, HistoryEntry, Report, Revision, User
from reports.workflow import access, privacy


@admin.register(Report)
class ReportAdmin(RecordAdmin):
    list_display = ("__str__", "owner", "strategy", "status", "created_at")
    list_filter = ("status",)
    list_select_related = ("owner",)
    search_fields = ("terms",)
    fields = (
        *("question", "title", "owner", "strategy", "status", "failure", "seconds", "usage"),
        *("shared_users", "shared_groups", "created_at", "finished_at"),
    )
    actions = ("cancel", "retry")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        user = user_of(request)
        is_open = ExpressionWrapper(access.open_to(user), BooleanField())
        return access.visible_reports(user).annotate(is_open=is_open)

    @admin.display(description="Error")
    def failure(self, report: Any) -> str:
        return report.error if report.is_open else privacy.veiled_error(report.error)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Report], search_term: str
    ) -> tuple[QuerySet[Report], bool]:
        from reports.fulltext import matching

        return matching(queryset, search_term), False

    @admin.action(description="Cancel selected reports")
    def cancel(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        from reports.workflow.lifecycle import cancel

        self._change_each(request, reports, cancel)

    @admin.action(description="Retry selected reports")
    def retry(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        from reports.workflow.lifecycle import retry

        self._change_each(request, reports, retry)

    def _change_each(
        self,
        request: HttpRequest,
        reports: QuerySet[Report],
        change: Callable[[User, Report], Report],
    ) -> None:
        for report in reports:
            try:
                messages.success(request, f"{report}: {change(user_of(request), report).status}.")
            except FootnoteError as error:
                messages.error(request, f"{report}: {error}")


@admin.register(Revision)
class RevisionAdmin(RecordAdmin):
    list_display = ("__str__", "report", "author", "created_at")
    list_filter = ("kind",)
    list_select_related = ("report", "author")
    fields = ("report", "kind", "number", "author", "created_at", "content")
    ordering = ("-created_at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Revision]:
        return _in_open_reports(super().get_queryset(request), request)


@admin.register(Document)
class DocumentAdmin(RecordAdmin):
    list_display = ("file_name", "report", "published_at")
    list_select_related = ("report",)
    fields = ("report", "revision", "file_name", "published_at", "sha256", "sign_offs", "text")
    ordering = ("-published_at",)


@admin.register(HistoryEntry)
class HistoryAdmin(RecordAdmin):
    list_display = ("created_at", "report", "actor_name", "action", "role", "revision")
    list_filter = ("action",)
    list_select_related = ("report", "revision")
    fields = (*list_display, "kind", "comment")
    ordering = ("-id",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[HistoryEntry]:
        return _in_open_reports(super().get_queryset(request), request)


def _in_open_reports(rows: QuerySet[Any], request: HttpRequest) -> QuerySet[Any]:
    """The admin shows rows whole, so it has none that a page would show only in part."""
    return rows.filter(report__in=Report.objects.filter(access.open_to(user_of(request))))
