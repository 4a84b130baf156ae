from django.db import migrations, models

from reports import fulltext


class Migration(migrations.Migration):
    dependencies = [
        ("reports", "0002_brief_and_notes"),
    ]

    operations = [
        migrations.AddField(
            model_name="chunk",
            name="heading",
            field=models.TextField(blank=True),
        ),
        migrations.RunPython(fulltext.install, migrations.RunPython.noop),
    ]
