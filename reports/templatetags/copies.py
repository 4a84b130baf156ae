"""The menus that offer a draft and a clean copy."""

from typing import Any

from django import template

from agents.kit.contracts import Exporter
from reports.configuration.current import current_registry
from reports.models import Report, Revision, User
from reports.workflow import copies

register = template.Library()


@register.inclusion_tag("pages/parts/copies.html")
def draft_menu(report: Report, revision: Revision, user: User) -> dict[str, Any]:
    if copies.unpublished_draft(user, report) != revision:
        return {}
    return _menu(report, "Download draft", "draft=true")


@register.inclusion_tag("pages/parts/copies.html")
def clean_menu(report: Report) -> dict[str, Any]:
    if not report.document or report.request.is_audit:
        return {}
    refusal = copies.why_no_clean_copy(report, report.document.revision)
    return _menu(report, "Clean copy", "copy=clean") | {"refusal": refusal}


def _menu(report: Report, label: str, parameter: str) -> dict[str, Any]:
    exporters = current_registry().ready(Exporter).items()
    formats = [(name, exporter.label()) for name, exporter in exporters if not exporter.is_record]
    return {"report": report, "label": label, "parameter": parameter, "formats": formats}
