from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("reports", "0014_pace_limits")]

    # The table keeps its name, so nothing in it changes.
    operations = [
        migrations.AlterModelTable("Source", "reports_source"),
        migrations.RenameModel("Source", "Origin"),
    ]
