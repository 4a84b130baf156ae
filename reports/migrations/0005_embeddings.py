import uuid

import django.db.models.deletion
from django.db import migrations, models

from reports import fulltext


class Migration(migrations.Migration):
    dependencies = [
        ("reports", "0004_disclosures"),
    ]

    operations = [
        migrations.CreateModel(
            name="VectorBlock",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("model", models.CharField(max_length=500)),
                (
                    "start",
                    models.PositiveIntegerField(help_text="The position of its first chunk."),
                ),
                ("count", models.PositiveIntegerField()),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="file",
            name="one_file_per_name",
        ),
        migrations.RemoveField(
            model_name="file",
            name="claimed_at",
        ),
        migrations.AddField(
            model_name="chunk",
            name="generation",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="collection",
            name="embedding_error",
            field=models.TextField(blank=True, help_text="Why its files are not embedded."),
        ),
        migrations.AddField(
            model_name="file",
            name="embedded_with",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="file",
            name="generation",
            field=models.BigIntegerField(default=0, help_text="Which of its chunks count."),
        ),
        migrations.AddField(
            model_name="file",
            name="reader_version",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddIndex(
            model_name="file",
            index=models.Index(
                fields=[
                    "collection",
                    "status",
                    "reader_version",
                    "generation",
                    "language",
                    "embedded_with",
                    "size",
                ],
                name="file_indexing",
            ),
        ),
        migrations.AddConstraint(
            model_name="file",
            constraint=models.UniqueConstraint(
                models.F("collection"),
                models.F("name"),
                models.F("status"),
                name="one_file_per_name",
            ),
        ),
        migrations.AddField(
            model_name="vectorblock",
            name="file",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="vector_blocks",
                to="reports.file",
            ),
        ),
        migrations.AddConstraint(
            model_name="vectorblock",
            constraint=models.UniqueConstraint(
                models.F("file"), models.F("model"), models.F("start"), name="one_vector_block"
            ),
        ),
        migrations.RunPython(fulltext.install, migrations.RunPython.noop),
    ]
