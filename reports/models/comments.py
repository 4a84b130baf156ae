"""What readers say about single sentences of a draft."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from reports.models.reports import Report
from reports.models.revisions import Revision


class Comment(models.Model):
    """The first comment of a thread has no `parent`, and is the one that gets resolved.

    Each keeps its sentence as it read then, since a later revision may reword it.
    """

    report = models.ForeignKey(Report, models.CASCADE, related_name="comments")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    parent = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="replies"
    )
    sentence_id = models.CharField(max_length=24)
    sentence = models.TextField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    resolved_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text[:60]
