import django.db.models.deletion
from django.db import migrations, models


def link_history(apps, schema_editor):
    """A decision and its entry were written together, so within a report they pair off in order."""
    approvals, entries = (
        apps.get_model("reports", n).objects for n in ("Approval", "HistoryEntry")
    )
    for approval in approvals.exclude(action="").order_by("decided_at", "pk").defer("payload"):
        same = {name: getattr(approval, name) for name in ("report_id", "kind", "role", "action")}
        first = entries.filter(approval=None, **same).order_by("pk").first()
        if first:
            entries.filter(pk=first.pk).update(approval=approval)


def end_old_logins(apps, schema_editor):
    apps.get_model("reports", "User").objects.filter(is_active=False).update(deactivations=1)
    apps.get_model("reports", "Token").objects.filter(user__is_active=False).delete()


class Migration(migrations.Migration):
    # PostgreSQL cannot index a table whose rows the same transaction has changed.
    atomic = False

    dependencies = [
        ("reports", "0003_chunk_heading"),
    ]

    operations = [
        migrations.AddField(
            model_name="historyentry",
            name="approval",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="reports.approval",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="deactivations",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AlterField(
            model_name="approval",
            name="kind",
            field=models.CharField(
                choices=[
                    ("clarify", "Clarify"),
                    ("plan", "Plan"),
                    ("tools", "Tools"),
                    ("draft", "Draft"),
                    ("steps", "Steps"),
                    ("disclosure", "Disclosure"),
                ],
                max_length=10,
            ),
        ),
        migrations.RunPython(link_history, migrations.RunPython.noop),
        migrations.RunPython(end_old_logins, migrations.RunPython.noop),
    ]
