"""Users' own files, kept in the database because machines share no disk."""

import uuid

from django.conf import settings
from django.db import models


class Collection(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="collections"
    )
    name = models.CharField(max_length=200)
    is_sample = models.BooleanField(default=False, help_text="Everyone may search it.")
    paths_key = models.CharField(
        max_length=64, blank=True, help_text="Names the paths that a command made it from."
    )
    embedding_error = models.TextField(blank=True, help_text="Why its files are not embedded.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["is_sample", "name"]

    def __str__(self) -> str:
        return self.name


class File(models.Model):
    """A replacement is a row of its own until it is ready, so a bad one loses nothing."""

    class Status(models.TextChoices):
        PENDING = "pending"
        READY = "ready"
        FAILED = "failed"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="files")
    name = models.CharField(max_length=500)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING, db_index=True)
    error = models.TextField(blank=True)
    title = models.TextField(blank=True)
    language = models.CharField(max_length=10, blank=True)
    reader_version = models.PositiveSmallIntegerField(default=0)
    generation = models.BigIntegerField(default=0, help_text="Which of its chunks count.")
    embedded_with = models.CharField(max_length=500, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    content = models.BinaryField()

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint("collection", "name", "status", name="one_file_per_name")
        ]
        # SQLite would walk through each file's content to reach the columns that follow it.
        indexes = [
            models.Index(
                fields=[
                    *("collection", "status", "reader_version", "generation"),
                    *("language", "embedded_with", "size"),
                ],
                name="file_indexing",
            )
        ]

    def __str__(self) -> str:
        return self.name


class Chunk(models.Model):
    """A searchable passage of a file."""

    file = models.ForeignKey(File, models.CASCADE, related_name="chunks")
    generation = models.BigIntegerField(default=0)
    position = models.PositiveIntegerField()
    page = models.PositiveIntegerField(null=True, blank=True)
    heading = models.TextField(blank=True)
    text = models.TextField()
    terms = models.TextField()

    def __str__(self) -> str:
        return self.text[:60]


class VectorBlock(models.Model):
    """The embeddings of some neighbouring chunks. It never changes, so searches may keep it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    file = models.ForeignKey(File, models.CASCADE, related_name="vector_blocks")
    model = models.CharField(max_length=500)
    start = models.PositiveIntegerField(help_text="The position of its first chunk.")
    count = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("file", "model", "start", name="one_vector_block")]

    def __str__(self) -> str:
        return f"{self.count} vectors by {self.model}"
