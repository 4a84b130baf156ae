"""A request, its status and its progress."""

import uuid
from functools import cached_property
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from reports.models.collections import Collection

if TYPE_CHECKING:
    from agents.asking.request import Request
    from reports.models.editions import Reissue, Withdrawal


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting"
    DONE = "done"
    REJECTED = "rejected"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (Status.QUEUED, Status.RUNNING)
UNFINISHED = (*ACTIVE, Status.WAITING)


class Comparison(models.Model):
    """One question put to several strategies. `pairs` holds the judge's verdicts."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="comparisons")
    question = models.TextField()
    pairs = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    judge_at = models.DateTimeField(
        null=True,
        blank=True,
        default=timezone.now,
        db_index=True,
        help_text="When its judging fell due. Empty: judged.",
    )

    def __str__(self) -> str:
        return self.question[:80]


class Report(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # A command can run before the first account exists; that account then adopts its reports.
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="reports"
    )
    question = models.TextField()
    title = models.CharField(max_length=300, blank=True)
    strategy = models.CharField(max_length=50)
    parameters = models.JSONField(help_text="The rest of the request, with defaults filled in.")
    collections = models.ManyToManyField(Collection, blank=True, related_name="reports")
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="follow_ups"
    )
    comparison = models.ForeignKey(
        Comparison, models.SET_NULL, null=True, blank=True, related_name="reports"
    )
    shared_users = models.ManyToManyField(
        settings.AUTH_USER_MODEL, blank=True, related_name="shared_reports"
    )
    shared_groups = models.ManyToManyField("auth.Group", blank=True, related_name="shared_reports")

    # It stays while the status follows the work on the next edition. Were it unique,
    # SQLite would add it by rebuilding the table, without the triggers of the library's search.
    document = models.ForeignKey(
        "Document",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="The latest edition.",
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    error = models.TextField(blank=True)
    seconds = models.FloatField(default=0, help_text="Running time, without waits for people.")
    usage = models.JSONField(default=dict, blank=True)
    brief = models.JSONField(null=True, blank=True, help_text="What was asked, as a checklist.")
    memory = models.JSONField(default=dict, blank=True, help_text="Kept for follow-ups.")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    stretch = models.PositiveIntegerField(default=1, help_text="Counts each time it is queued.")
    lease = models.CharField(max_length=32, blank=True, help_text="Its holder alone may write.")
    worker = models.CharField(max_length=32, blank=True)
    recoveries = models.PositiveIntegerField(default=0, help_text="Restarts since any progress.")
    last_seq = models.PositiveIntegerField(default=0)
    terms = models.TextField(blank=True, help_text="For the library's search.")

    class Meta:
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["owner", "-created_at"])]

    def __str__(self) -> str:
        return self.title or self.question[:120]

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])

    @cached_property
    def request(self) -> "Request":
        from agents.asking.request import Request

        asked = {"question": self.question, "strategy": self.strategy}
        return Request(**asked, **self.parameters, today=self.created_at.date())

    @property
    def is_unfinished(self) -> bool:
        return self.status in UNFINISHED

    @property
    def open_reissue(self) -> "Reissue | None":
        is_possible = self.document_id and self.is_unfinished
        return self.reissues.filter(outcome="open").first() if is_possible else None

    @property
    def withdrawal(self) -> "Withdrawal | None":
        return getattr(self.document, "withdrawal", None)

    @property
    def can_retry(self) -> bool:
        return self.status in (Status.FAILED, Status.CANCELLED)


class Event(models.Model):
    """A line of progress. `key` keeps a step that runs again from reporting twice."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="events", db_index=False)
    seq = models.PositiveIntegerField()
    key = models.CharField(max_length=32, blank=True)
    type = models.CharField(max_length=20)
    agent = models.CharField(max_length=100, blank=True)
    message = models.TextField()
    data = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["seq"]
        constraints = [models.UniqueConstraint("report", "seq", name="one_event_per_seq")]

    def __str__(self) -> str:
        return self.message

    def as_json(self) -> dict[str, object]:
        fields = ("seq", "type", "agent", "message", "data")
        return {name: getattr(self, name) for name in fields} | {"at": self.created_at.isoformat()}
