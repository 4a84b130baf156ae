"""Plans and drafts, and their claims."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from reports.models.evidence import Passage
from reports.models.reports import Report

if TYPE_CHECKING:
    from agents.asking.plan import Plan
    from agents.paper.draft import Draft


class Immutable(models.Model):
    """A row that is written once. It goes only when its report is deleted."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} cannot be changed.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError(f"A {self._meta.verbose_name} cannot be deleted.")


class Revision(Immutable):
    """A snapshot, numbered within its kind. A manuscript is a strategy's text before the check."""

    class Kind(models.TextChoices):
        PLAN = "plan"
        MANUSCRIPT = "manuscript"
        DRAFT = "draft"

    report = models.ForeignKey(Report, models.CASCADE, related_name="revisions")
    kind = models.CharField(max_length=10, choices=Kind)
    number = models.PositiveIntegerField()
    key = models.CharField(max_length=32, help_text="Keeps a repeated step from saving twice.")
    content = models.JSONField()
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint("report", "kind", "number", name="one_revision_per_number"),
            models.UniqueConstraint("report", "key", name="one_revision_per_key"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"

    @cached_property
    def draft(self) -> "Draft":
        from agents.paper.draft import Draft

        return Draft.model_validate(self.content)

    @cached_property
    def plan(self) -> "Plan":
        from agents.asking.plan import Plan

        return Plan.model_validate(self.content)


class Claim(models.Model):
    """`position` is its index in the draft's `claims`."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="claims")
    position = models.PositiveIntegerField()
    text = models.TextField()
    kind = models.CharField(max_length=12, default="fact")
    verdict = models.CharField(max_length=12)
    verified_by = models.CharField(max_length=500, blank=True, default="")
    passages = models.ManyToManyField(Passage, related_name="claims")

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.text
