"""What lets a run outlive its process, and what it has spent."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from reports.models.reports import Report


class Checkpoint(models.Model):
    """A LangGraph checkpoint, or with a `task_id` one task's write on top of it."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="checkpoints", db_index=False)
    namespace = models.TextField(blank=True)
    checkpoint_id = models.CharField(max_length=64)
    task_id = models.CharField(max_length=64, blank=True)
    position = models.IntegerField(default=0)
    encoding = models.CharField(max_length=20)
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["report", "namespace", "checkpoint_id", "task_id", "position"],
                name="one_checkpoint_row",
            )
        ]

    def __str__(self) -> str:
        return self.checkpoint_id


class Step(models.Model):
    """An entry of the trajectory. One with a `key` is replayed instead of being paid for again."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="steps")
    key = models.CharField(max_length=32, blank=True)
    kind = models.CharField(max_length=10)
    agent = models.CharField(max_length=100, blank=True)
    name = models.TextField()
    input = models.JSONField(null=True, blank=True)
    output = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True)
    started_at = models.DateTimeField()
    seconds = models.FloatField()
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    cost = models.FloatField(null=True, blank=True, help_text="US dollars; empty if unknown.")

    class Meta:
        ordering = ["started_at", "id"]

    def __str__(self) -> str:
        return f"{self.kind}: {self.name}"


class Spending(models.Model):
    """A user's total for a month. Deleting a report gives none of it back."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="spending")
    month = models.DateField()
    tokens = models.PositiveBigIntegerField(default=0)
    cost = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("user", "month", name="one_total_per_month")]

    def __str__(self) -> str:
        return f"{self.user} in {self.month:%B %Y}"


class Worker(models.Model):
    """A process that drives runs, and its last heartbeat."""

    id = models.CharField(max_length=32, primary_key=True)
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id


class Pace(models.Model):
    """When a rate-limited source may next be called, by any process."""

    source = models.CharField(max_length=50, primary_key=True)
    free_at = models.DateTimeField(default=timezone.now)
    # When each request that still counts was sent, in seconds since the epoch.
    sent = models.JSONField(default=list)
    paused_until = models.DateTimeField(null=True)
    pause_reason = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.source
