"""What is published of a report, and the work on its next edition."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from reports.models.reports import Report
from reports.models.revisions import Immutable, Revision


class Reissue(models.Model):
    """An attempt at a published report's next edition, which the report's own run carries out."""

    class Kind(models.TextChoices):
        CORRECTION = "correction"
        REFRESH = "refresh"

    class Outcome(models.TextChoices):
        OPEN = "open"
        PUBLISHED = "published"
        UNCHANGED = "unchanged"
        FAILED = "failed"
        CANCELLED = "cancelled"
        REJECTED = "rejected"

    report = models.ForeignKey(Report, models.CASCADE, related_name="reissues")
    kind = models.CharField(max_length=10, choices=Kind)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Empty for a scheduled refresh.",
    )
    reason = models.TextField(blank=True)
    text = models.TextField(blank=True, help_text="A correction's manuscript.")
    budget = models.JSONField(default=dict, blank=True, help_text="In place of the request's.")
    before = models.JSONField(default=dict, help_text="How far the report's records had come.")
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.OPEN)
    message = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["report"], condition=models.Q(outcome="open"), name="one_open_reissue"
            )
        ]

    def __str__(self) -> str:
        return self.kind

    @property
    def key(self) -> str:
        """Stands where a decision's key would, in what the run stores."""
        return f"{self.kind}-{self.pk}-{self.created_at.timestamp():.0f}"


class Document(Immutable):
    """One edition of the whitepaper. `sha256` covers `text` up to its sign-off block."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="editions")
    number = models.PositiveIntegerField(default=1)
    revision = models.OneToOneField(Revision, models.CASCADE, related_name="document")
    reissue = models.OneToOneField(Reissue, models.CASCADE, null=True, blank=True, related_name="+")
    file_name = models.CharField(max_length=200)
    text = models.TextField()
    sha256 = models.CharField(max_length=64)
    sign_offs = models.JSONField(default=list, blank=True)
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint("report", "number", name="one_edition_per_number")]

    def __str__(self) -> str:
        return self.file_name


class Withdrawal(Immutable):
    """It holds for as long as its edition is the latest."""

    document = models.OneToOneField(Document, models.CASCADE, related_name="withdrawal")
    by = models.CharField(max_length=500)
    reason = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.reason[:80]


class Schedule(models.Model):
    """Refreshes fall due at whole periods after `since`. `budget` holds for each one."""

    class Every(models.TextChoices):
        WEEKLY = "weekly"
        MONTHLY = "monthly"
        QUARTERLY = "quarterly"

    report = models.OneToOneField(Report, models.CASCADE, related_name="schedule")
    every = models.CharField(max_length=10, choices=Every)
    budget = models.JSONField(default=dict, blank=True)
    since = models.DateTimeField()
    due_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.every
