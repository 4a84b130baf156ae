"""How delivery is going. It shows nothing of what a report says."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from reports.admin.base import RecordAdmin, user_of
from reports.models import Notification
from reports.signals import work_arrived


@admin.register(Notification)
class NotificationAdmin(RecordAdmin):
    list_display = ("created_at", "event", "channel", "recipient", "status", "attempts", "error")
    list_filter = ("status", "channel")
    list_select_related = ("recipient",)
    fields = (*list_display, "due_at")
    actions = ("send_again",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Notification]:
        return Notification.objects.all()

    def has_view_permission(self, request: HttpRequest, obj: Notification | None = None) -> bool:
        return user_of(request).is_superuser

    @admin.action(description="Try selected notifications again now")
    def send_again(self, request: HttpRequest, chosen: QuerySet[Notification]) -> None:
        status = Notification.Status
        count = chosen.filter(status__in=(status.PENDING, status.FAILED)).update(
            status=status.PENDING, attempts=0, due_at=timezone.now()
        )
        work_arrived.set()
        messages.success(
            request, f"Queued again: {count}. Sent and outdated ones stay as they are."
        )
