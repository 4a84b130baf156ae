"""What an owner does to a report once it is filed."""

from django.db import transaction

from agents.text.storable import storable
from reports.configuration.current import current_config
from reports.errors import Conflict, Invalid
from reports.fulltext import report_terms
from reports.models import (
    Approval,
    Collection,
    Policy,
    Report,
    RequiredRole,
    Revision,
    User,
)
from reports.workflow import logbook, states
from reports.workflow.access import require_owner
from reports.workflow.budgets import require_room
from reports.workflow.people import People

LONGEST_TITLE = 300


@transaction.atomic
def cancel(user: User, report: Report) -> Report:
    require_owner(user, report)
    report = logbook.locked(report.pk)
    if not report.is_unfinished:
        raise Conflict(f"This report is already {report.status}, so there is nothing to cancel.")
    logbook.remember(report, user, "cancelled")
    states.end(report, states.CANCEL, f"Cancelled by {user}.")
    return report


@transaction.atomic
def retry(user: User, report: Report) -> Report:
    """Carry on from the last checkpoint."""
    require_owner(user, report)
    report = logbook.locked(report.pk)
    if not report.can_retry:
        raise Conflict(
            f"This report is {report.status}. Only a failed or cancelled one is retried."
        )
    roles = RequiredRole.objects.values_list("name", flat=True)
    if set(Policy.current().required_gates) - set(report.request.gates) or set(roles) - set(
        report.request.roles
    ):
        raise Conflict(
            "This site now requires sign-offs that this report lacks. Duplicate it instead."
        )
    require_room(user, current_config())
    report.recoveries = 0
    states.requeue(report, states.RETRY)
    logbook.remember(report, user, "retried")
    logbook.log(report, "queued", f"Queued again by {user}.")
    return report


@transaction.atomic
def rename(user: User, report: Report, title: str) -> Report:
    """Change the name in the library. A signed document keeps its own title."""
    require_owner(user, report)
    title = " ".join(storable(title).split())
    if not 0 < len(title) <= LONGEST_TITLE:
        raise Invalid(f"Give a name of 1 to {LONGEST_TITLE} characters.", "title")
    report = logbook.locked(report.pk)
    report.title = title
    drafts = report.revisions.filter(kind=Revision.Kind.DRAFT)
    index(report, report.document.revision if report.document else drafts.last())
    return report


def index(report: Report, revision: Revision | None) -> None:
    """Store the title, and let the library's search find the question and the latest draft."""
    report.terms = report_terms(report.title, report.question, revision.content if revision else {})
    report.save(update_fields=["title", "terms"])


@transaction.atomic
def share(user: User, report: Report, names: list[str]) -> Report:
    """Let exactly these users and groups read the report."""
    require_owner(user, report)
    people = People.named(storable(names), "names")
    report = logbook.locked(report.pk)
    report.shared_users.set(people.users)
    report.shared_groups.set(people.groups)
    logbook.remember(report, user, "shared", comment=", ".join(people.names) or "nobody")
    logbook.announce(report.pk)
    return report


@transaction.atomic
def delete(user: User, report: Report) -> None:
    """Remove it with its evidence, checkpoints and history. A run under way stops."""
    require_owner(user, report)
    logbook.announce(report.pk)
    logbook.announce_inbox()
    logbook.locked(report.pk).delete()


def adopt_unowned(user: User) -> None:
    """Give the first administrator what commands made before there was any account."""
    for approval in Approval.objects.filter(report__owner=None, role=""):
        approval.users.add(user)
    Report.objects.filter(owner=None).update(owner=user)
    Collection.objects.filter(owner=None, is_sample=False).update(owner=user)
