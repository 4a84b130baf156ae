"""The document that an audit is of."""

from django.db import models

from reports.models.reports import Report
from reports.models.revisions import Immutable


class Audit(Immutable):
    report = models.OneToOneField(Report, models.CASCADE, primary_key=True, related_name="audit")
    name = models.CharField(max_length=500)
    sha256 = models.CharField(max_length=64)
    format = models.CharField(max_length=10)
    document = models.JSONField(help_text="As it was read at filing.")
    content = models.BinaryField(help_text="Kept for a DOCX alone, to write comments into.")

    def __str__(self) -> str:
        return self.name
