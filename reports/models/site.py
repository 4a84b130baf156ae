"""What administrators decide for the whole site."""

from django.conf import settings
from django.db import models


class StoredSetting(models.Model):
    """A value from the settings page, under the name it would have in the environment."""

    name = models.CharField(max_length=100, primary_key=True)
    value = models.TextField()

    def __str__(self) -> str:
        return self.name


class Policy(models.Model):
    """The site's rules. There is one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    required_gates = models.JSONField(default=list, blank=True)
    allow_self_approval = models.BooleanField(
        default=True, help_text="Whether people may sign off reports that they requested."
    )
    monthly_tokens = models.PositiveBigIntegerField(
        null=True, blank=True, help_text="Tokens for each user in a calendar month."
    )
    monthly_cost = models.FloatField(
        null=True, blank=True, help_text="US dollars for each user in a calendar month."
    )
    disabled_plugins = models.JSONField(default=list, blank=True)

    class Meta:
        verbose_name_plural = "policy"

    def __str__(self) -> str:
        return "Site policy"

    @classmethod
    def current(cls) -> "Policy":
        return cls.objects.first() or cls()


class Letterhead(models.Model):
    """What heads the site's PDF and Word files. There is one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(max_length=80, blank=True)
    logo = models.BinaryField(default=b"", blank=True, help_text="A PNG.")

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Letterhead":
        return cls.objects.first() or cls()


class Assignees(models.Model):
    """Any one of these users, or any member of these groups, may decide."""

    users = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="%(class)ss")
    groups = models.ManyToManyField("auth.Group", blank=True, related_name="%(class)ss")

    class Meta:
        abstract = True


class RequiredRole(Assignees):
    """A role that must sign off every report."""

    name = models.CharField(max_length=50, unique=True)

    def __str__(self) -> str:
        return self.name
