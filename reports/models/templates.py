"""Requests saved under a name."""

from django.conf import settings
from django.db import models


class Template(models.Model):
    """One with no owner is the site's. Those that Footnote ships are never stored."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="templates"
    )
    name = models.CharField(max_length=80)
    key = models.CharField(max_length=200, help_text="Its name, less case and punctuation.")
    description = models.CharField(max_length=200, blank=True)
    headings = models.JSONField(default=list, blank=True)
    instructions = models.TextField(blank=True)
    depth = models.CharField(max_length=10, blank=True)
    words = models.PositiveIntegerField(null=True, blank=True)
    sources = models.JSONField(default=list, blank=True)
    collections = models.JSONField(default=list, blank=True)
    reviewers = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["key"]
        constraints = [
            models.UniqueConstraint("owner", "key", name="one_template_per_name"),
            models.UniqueConstraint(
                "key", condition=models.Q(owner=None), name="one_site_template_per_name"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def scope(self) -> str:
        return "personal" if self.owner_id else "site" if self.pk else "shipped"
