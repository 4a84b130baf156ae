from typing import Any

from django import template

from reports.models import Report, User
from reports.pages.display.checklist import checklist_of, terms_of
from reports.workflow import access

register = template.Library()


@register.inclusion_tag("pages/parts/checklist.html")
def checklist(report: Report, reader: User, card: bool = False) -> dict[str, Any]:
    """Nothing shows to a reader who may not see the report's working."""
    if not (report.brief and access.may_see_working(reader, report)):
        return {}
    return {
        "report": report,
        "card": card,
        "entries": checklist_of(report),
        "terms": terms_of(report) if card else [],
        "notes": report.notes.count() if access.may_see_notes(reader, report) else 0,
    }
