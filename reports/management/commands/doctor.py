from typing import Any

from django.core.management.base import BaseCommand

from agents.errors import FootnoteError
from reports.configuration.logs import redact
from reports.operations.doctor import examine


class Command(BaseCommand):
    help = "Check the database, Redis, mail, plugins, model and sources, and say how to mend them."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        paint = {
            "ok": self.style.SUCCESS,
            "warning": self.style.WARNING,
            "failed": self.style.ERROR,
        }
        failed = []
        for finding in examine():
            level = paint[finding.level](f"{finding.level:<8}")
            self.stdout.write(level + redact(f"{finding.subject}: {finding.message}"))
            self.stdout.flush()
            if finding.level == "failed":
                failed.append(finding.subject)
        if failed:
            raise FootnoteError(f"To be mended: {', '.join(failed)}.")
