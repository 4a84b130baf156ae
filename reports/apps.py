from django.apps import AppConfig


class ReportsConfig(AppConfig):
    name = "reports"
    verbose_name = "Footnote"

    def ready(self) -> None:
        # Importing these connects their receivers.
        from reports.live import announcements  # noqa: F401
        from reports.notifications import outbox  # noqa: F401
        from reports.workflow import judging  # noqa: F401
