"""People and their credentials."""

from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models, transaction
from django.utils import timezone


class User(AbstractUser):
    monthly_tokens = models.PositiveBigIntegerField(
        null=True, blank=True, help_text="Tokens a calendar month. Empty: the policy's budget."
    )
    monthly_cost = models.FloatField(
        null=True, blank=True, help_text="US dollars a calendar month. Empty: the policy's budget."
    )
    deactivations = models.PositiveIntegerField(default=0, editable=False)

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Deactivation ends logins, tokens and invitations for good, wherever it is done."""
        with transaction.atomic():
            active = User.objects.filter(pk=self.pk, is_active=True)
            if not self.is_active and active.update(deactivations=models.F("deactivations") + 1):
                self.refresh_from_db(fields=["deactivations"])
                self.tokens.all().delete()
                self.invitations.all().delete()
            super().save(*args, **kwargs)

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        # A login holds this hash, and ends when it no longer matches.
        signed: str = super()._get_session_auth_hash(secret)  # type: ignore[misc]
        return f"{signed}-{self.deactivations}" if self.deactivations else signed


class Token(models.Model):
    """An API token. Only its hash is kept, and its last characters to tell it by."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    ending = models.CharField(max_length=4, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    used_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name or f"Token ending in {self.ending}"


class Invitation(models.Model):
    """A link that makes one account. One that nobody sent makes the site's first."""

    digest = models.CharField(max_length=64, unique=True, editable=False)
    email = models.EmailField(blank=True)
    groups = models.ManyToManyField("auth.Group", blank=True)
    is_administrator = models.BooleanField(default=False)
    invited_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="invitations")
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["expires_at"]

    def __str__(self) -> str:
        return f"Invitation for {self.email or 'whoever has the link'}"
