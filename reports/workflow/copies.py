"""Downloads that are not the signed document: a draft, and a clean copy for a client."""

from typing import Literal

from django.db import transaction

from agents.kit.contracts import Exporter
from agents.paper.copies import as_clean_copy, as_draft, warnings_in
from agents.paper.paper import Paper
from reports.errors import Conflict, Invalid
from reports.models import Report, Revision, User
from reports.workflow import comments, logbook, papers
from reports.workflow.papers import Downloadable

Copy = Literal["checked", "clean"]


def download(
    user: User,
    report: Report,
    format: str,
    *,
    edition: int | None = None,
    copy: str = "checked",
    draft: bool = False,
) -> Downloadable:
    """What the download's page and route give for their parameters."""
    if copy not in ("checked", "clean"):
        raise Invalid("A copy is `checked` or `clean`.", "copy")
    if draft and (copy == "clean" or edition is not None):
        raise Invalid(
            "A draft has no edition and no clean copy. Ask for one or the other.", "draft"
        )
    if draft:
        return _draft(user, report, format)
    if copy == "clean":
        return _clean_copy(user, report, format, edition)
    return papers.download(report, format, user, edition=edition)


def unpublished_draft(user: User, report: Report) -> Revision | None:
    revision = comments.draft_for(user, report)
    is_published = revision and report.editions.filter(revision=revision).exists()
    return None if is_published else revision


def why_no_clean_copy(report: Report, revision: Revision) -> str:
    """An empty string if this published revision may go out without the check's marks."""
    if report.request.is_audit:
        return "An audit has no clean copy: the check's marks are all that it adds."
    if report.withdrawal:
        return "This report is withdrawn, so it has no clean copy."
    if count := warnings_in(revision.draft):
        return (
            f"A clean copy would hide {count} unresolved warning{'s' * (count > 1)}. "
            "Correct the report, and reword, remove or verify what the check doubts."
        )
    return ""


def _draft(user: User, report: Report, format: str) -> Downloadable:
    exporter = papers.exporter_for(format)
    if not (revision := unpublished_draft(user, report)):
        raise Conflict("This report has no unpublished draft.")
    paper = as_draft(papers.paper_of(revision, user))
    name = f"{papers.file_name_for(report, revision.draft).removesuffix('.txt')}-draft"
    made = _export(exporter, paper, f"{name}-{revision.number}")
    _remember(user, report, revision, "took_draft")
    return made


def _clean_copy(user: User, report: Report, format: str, edition: int | None) -> Downloadable:
    exporter, document = papers.exporter_for(format), papers.edition_of(report, edition)
    if reason := why_no_clean_copy(report, document.revision):
        raise Conflict(reason)
    if exporter.is_record:
        raise Invalid(f"The {format} format is the check's record, so it is never clean.", "format")
    paper = as_clean_copy(papers.paper_of(document.revision, user))
    made = _export(exporter, paper, f"{document.file_name.removesuffix('.txt')}-clean")
    _remember(user, report, document.revision, "took_clean_copy")
    return made


def _export(exporter: Exporter, paper: Paper, name: str) -> Downloadable:
    content = exporter.export(papers.on_letterhead(paper))
    return Downloadable(f"{name}.{exporter.name}", exporter.media_type, content)


@transaction.atomic
def _remember(user: User, report: Report, revision: Revision, deed: str) -> None:
    """Once for each person and revision, however many formats they try."""
    report = logbook.locked(report.pk)
    if not report.history.filter(actor=user, action=deed, revision=revision).exists():
        logbook.remember(report, user, deed, kind=revision.kind, revision=revision)
