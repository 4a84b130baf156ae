"""What a report has read. Each report has its own copy, which goes when the report does."""

import uuid
from functools import lru_cache

from django.db import models

from agents.evidence import records
from reports.models.reports import Report


class Origin(models.Model):
    """A page or file that a report has read. Readers and the API call it a source."""

    id = models.UUIDField(primary_key=True, editable=False)
    report = models.ForeignKey(Report, models.CASCADE, related_name="sources")
    number = models.PositiveIntegerField()
    url = models.TextField()
    title = models.TextField()
    details = models.JSONField(default=dict, blank=True)
    fetched_at = models.DateTimeField()
    is_current = models.BooleanField(
        default=True,
        db_default=True,
        help_text="Not if a refresh has read it anew, or its edition is not published.",
    )

    class Meta:
        db_table = "reports_source"
        ordering = ["number"]

    def __str__(self) -> str:
        return self.title

    @staticmethod
    @lru_cache(maxsize=64)
    def key(report_id: uuid.UUID, number: int) -> uuid.UUID:
        """A derived key lets a source and its passages be inserted in one batch, and only once."""
        return uuid.uuid5(report_id, str(number))

    @classmethod
    def from_record(cls, report_id: uuid.UUID, origin: records.Origin) -> "Origin":
        return cls(id=cls.key(report_id, origin.number), report_id=report_id, **origin.model_dump())

    def as_record(self) -> records.Origin:
        return records.Origin.model_validate(self, from_attributes=True)


class Passage(models.Model):
    source = models.ForeignKey(Origin, models.CASCADE, related_name="passages")
    number = models.PositiveIntegerField(help_text="Unique within the report, and cited as [P12].")
    text = models.TextField()
    page = models.PositiveIntegerField(null=True, blank=True)
    heading = models.TextField(blank=True)
    chart = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return self.text[:60]

    @classmethod
    def from_record(cls, report_id: uuid.UUID, passage: records.Passage) -> "Passage":
        source_id = Origin.key(report_id, passage.origin)
        return cls(
            source_id=source_id,
            number=passage.number,
            text=passage.text,
            page=passage.page,
            heading=passage.heading,
            chart=passage.chart and passage.chart.model_dump(),
        )

    def as_record(self) -> records.Passage:
        return records.Passage(
            number=self.number,
            origin=self.source.number,
            text=self.text,
            page=self.page,
            heading=self.heading,
            chart=self.chart,
        )


class Note(models.Model):
    """A finding of the research. It may rest on passages that only the owner is to see."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="notes")
    text = models.TextField()
    item = models.PositiveIntegerField(default=0, help_text="Its place in the checklist, from 1.")
    passages = models.JSONField(default=list, blank=True)
    kind = models.CharField(max_length=10, default="finding")
    agent = models.CharField(max_length=100, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text[:60]

    def as_record(self) -> records.Note:
        return records.Note.model_validate(self, from_attributes=True)
