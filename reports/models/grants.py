"""Who may use or manage someone else's collection."""

from django.db import models
from django.utils import timezone

from reports.models.collections import Collection
from reports.models.site import Assignees


class Grant(Assignees):
    class Level(models.TextChoices):
        USE = "use"
        MANAGE = "manage"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="grants")
    level = models.CharField(max_length=10, choices=Level)

    class Meta:
        constraints = [models.UniqueConstraint("collection", "level", name="one_grant_per_level")]

    def __str__(self) -> str:
        return f"{self.level} {self.collection}"


class GrantChange(models.Model):
    """A line of a collection's history: whom it was shared with from then on, by name."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="history")
    actor_name = models.CharField(max_length=500)
    use = models.JSONField(default=list, blank=True)
    manage = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.actor_name} shared {self.collection}"
