from django.db import migrations

from reports.fulltext import report_terms


def index_again(apps, schema_editor):
    """The library now finds headings and acronyms too."""
    reports = apps.get_model("reports", "Report").objects
    drafts = apps.get_model("reports", "Revision").objects.filter(kind="draft").order_by("number")
    for pk, title, question in list(reports.values_list("pk", "title", "question")):
        content = drafts.filter(report=pk).values_list("content", flat=True).last()
        reports.filter(pk=pk).update(terms=report_terms(title, question, content or {}))


class Migration(migrations.Migration):
    dependencies = [("reports", "0005_embeddings")]

    operations = [migrations.RunPython(index_again, migrations.RunPython.noop)]
