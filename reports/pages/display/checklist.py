"""A brief's checklist as pages show it."""

from dataclasses import dataclass

from agents.asking.brief import Brief
from reports.models import Report

STATUSES = {
    "open": ("Open", ""),
    "answered": ("Answered", "success"),
    "partly": ("Partly answered", "warning"),
    "unanswered": ("Unanswered", "danger"),
}
# A run without a model, or one that ended early, never judged its items.
NEVER_JUDGED = ("Not assessed", "")


@dataclass(frozen=True)
class ChecklistRow:
    text: str
    status: str
    tone: str


def checklist_of(report: Report) -> list[ChecklistRow]:
    statuses = STATUSES if report.is_unfinished else STATUSES | {"open": NEVER_JUDGED}
    items = Brief.model_validate(report.brief or {}).items
    return [ChecklistRow(item.text, *statuses[item.status]) for item in items]


def terms_of(report: Report) -> list[str]:
    """How the request was understood, for a person to set right before the work is done."""
    request, brief = report.request, Brief.model_validate(report.brief or {})
    terms = [
        f"{request.bullets} bullet point{'s' * (request.bullets > 1)}" if request.bullets else "",
        f"{request.words:,} words" if request.words else "" if request.bullets else "Short answer",
        request.language_name,
        f"{request.depth.capitalize()} research",
        brief.audience and f"For {brief.audience}",
        request.file_name,
        *brief.form,
    ]
    return [term for term in terms if term]
