"""Who must decide, what they decided, and the history that nothing rewrites."""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from reports.models.reports import Report
from reports.models.revisions import Immutable, Revision
from reports.models.site import Assignees


class Role(Assignees):
    """A role that must sign off one report. Each of its approvals goes to these people."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="roles")
    name = models.CharField(max_length=50)
    required = models.BooleanField(default=False, help_text="The site requires it.")

    class Meta:
        constraints = [models.UniqueConstraint("report", "name", name="one_role_per_name")]

    def __str__(self) -> str:
        return self.name


class Approval(Assignees):
    """One gate of one run. The graph finds its decision by `key`, so none can answer another."""

    class Kind(models.TextChoices):
        CLARIFY = "clarify"
        PLAN = "plan"
        TOOLS = "tools"
        DRAFT = "draft"
        STEPS = "steps"
        DISCLOSURE = "disclosure"

    class Status(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        EDITED = "edited"
        REVISED = "revised", "Changes requested"
        ANSWERED = "answered"
        REJECTED = "rejected"
        SUPERSEDED = "superseded"
        CANCELLED = "cancelled"

    # A rejection at any other gate ends the report.
    SURVIVE_REJECTION = (Kind.TOOLS, Kind.DISCLOSURE)

    report = models.ForeignKey(Report, models.CASCADE, related_name="approvals")
    revision = models.ForeignKey(
        Revision, models.CASCADE, null=True, blank=True, related_name="approvals"
    )
    kind = models.CharField(max_length=10, choices=Kind)
    role = models.CharField(max_length=50, blank=True)
    key = models.CharField(max_length=32)
    interrupt_id = models.CharField(max_length=64)
    payload = models.JSONField(default=dict, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)

    action = models.CharField(max_length=10, blank=True)
    comment = models.TextField(blank=True)
    value = models.JSONField(null=True, blank=True)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="decisions"
    )
    decided_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [models.UniqueConstraint("report", "key", name="one_approval_per_gate")]

    @property
    def arguments(self) -> Any:
        """Those of a tool call, as they were decided."""
        return self.value if self.action == "edit" else self.payload.get("arguments")

    def __str__(self) -> str:
        return f"{self.get_kind_display()} ({self.role})" if self.role else self.get_kind_display()


class HistoryEntry(Immutable):
    """`actor_name` is copied so that the record outlives a change to the account."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="history")
    revision = models.ForeignKey(Revision, models.CASCADE, null=True, blank=True, related_name="+")
    approval = models.ForeignKey(Approval, models.CASCADE, null=True, blank=True, related_name="+")
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    actor_name = models.CharField(max_length=500, blank=True)
    action = models.CharField(max_length=20)
    kind = models.CharField(max_length=10, blank=True)
    role = models.CharField(max_length=50, blank=True)
    comment = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "history"

    def __str__(self) -> str:
        return f"{self.actor_name or 'Footnote'}: {self.action}"


class Sighting(models.Model):
    """A reviewer has opened this revision. Their next diff starts from it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="sightings")

    class Meta:
        constraints = [models.UniqueConstraint("user", "revision", name="one_sighting")]

    def __str__(self) -> str:
        return f"{self.user} saw {self.revision}"
