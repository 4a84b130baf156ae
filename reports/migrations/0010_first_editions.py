from django.db import migrations
from django.db.models import OuterRef, Subquery


def point_at_first_editions(apps, schema_editor):
    documents = apps.get_model("reports", "Document").objects.filter(report=OuterRef("pk"))
    apps.get_model("reports", "Report").objects.update(document=Subquery(documents.values("pk")))


class Migration(migrations.Migration):
    dependencies = [("reports", "0009_editions")]

    operations = [migrations.RunPython(point_at_first_editions, migrations.RunPython.noop)]
