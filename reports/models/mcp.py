"""The tools of MCP servers, and who may use each. The servers themselves are settings."""

from django.db import models

from reports.models.site import Assignees


class McpTool(Assignees):
    """A tool as its server last listed it. Agents are shown this copy, which was reviewed."""

    class Audience(models.TextChoices):
        NOBODY = "nobody"
        EVERYONE = "everyone"
        CHOSEN = "chosen", "Chosen people"

    server = models.CharField(max_length=24)
    name = models.CharField(max_length=128)
    description = models.TextField(blank=True)
    # Text, because PostgreSQL would sort a JSON object's keys and so reorder the arguments.
    schema = models.TextField(help_text="The JSON schema of its arguments.")
    read_only = models.BooleanField(default=False)
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.NOBODY)
    searches = models.BooleanField(default=False)

    class Meta:
        ordering = ["server", "name"]
        constraints = [models.UniqueConstraint(fields=["server", "name"], name="one_mcp_tool")]

    def __str__(self) -> str:
        return f"{self.server}.{self.name}"
