"""What an owner does to a published report, and which of its drafts a reader is given."""

from typing import Any

from django.db import transaction
from django.db.models import Case, Exists, F, Max, OuterRef, Q, Subquery, When

from agents.asking.decisions import InvalidDecision, validate
from agents.kit.contracts import Strategy
from agents.paper.manuscript import write_manuscript
from agents.text.storable import storable
from reports import signals
from reports.configuration.current import current_config, current_registry
from reports.errors import Conflict, Invalid
from reports.models import (
    UNFINISHED,
    Approval,
    Document,
    Passage,
    Policy,
    Reissue,
    Report,
    RequiredRole,
    Revision,
    Schedule,
    User,
    Withdrawal,
)
from reports.workflow import access, logbook, states
from reports.workflow.budgets import require_funds, require_room
from reports.workflow.people import People

LONGEST_REASON = 2_000


@transaction.atomic
def correct(user: User, report: Report, text: str, reason: str) -> Report:
    """Queue the check of an edited manuscript. It is signed off as the first edition was."""
    access.require_owner(user, report)
    report = logbook.locked(report.pk)
    edition, reason = published(report), _reason(reason)
    _require_own_words(report)
    try:
        text = validate("draft", {}, "edit", "", storable(text))
    except InvalidDecision as error:
        raise Invalid(str(error), "text") from None
    if edition.sha256 in text:
        raise Invalid(
            "This is a download, with its sources and its sign-off. Edit the edition's "
            "manuscript instead: the Markdown that cites passages as [P12].",
            "text",
        )
    if text.strip() == manuscript_of(edition).strip() and not report.withdrawal:
        raise Invalid(f"The text is the same as in edition {edition.number}.", "text")
    _begin(report, Reissue(kind=Reissue.Kind.CORRECTION, author=user, text=text, reason=reason))
    return report


@transaction.atomic
def refresh(user: User, report: Report) -> Report:
    access.require_owner(user, report)
    report = logbook.locked(report.pk)
    begin_refresh(report, Reissue(kind=Reissue.Kind.REFRESH, author=user))
    return report


def begin_refresh(report: Report, reissue: Reissue) -> None:
    """Hold the report's lock."""
    require_refreshable(report, reissue.budget)
    _begin(report, reissue)


def require_refreshable(report: Report, budget: dict[str, Any]) -> None:
    published(report)
    _require_own_words(report)
    if report.withdrawal:
        raise Conflict("This report is withdrawn. Correct it to publish it again.")
    registry = current_registry()
    strategy = registry.all(Strategy).get(report.strategy)
    if registry.config.has_model and (strategy is None or strategy.needs_model):
        request = report.request.model_copy(update=budget)
        require_funds(report.owner, request, registry.config)


@transaction.atomic
def withdraw(user: User, report: Report, reason: str) -> Report:
    """Tell every reader not to rely on it. Its next edition and its schedule are stopped."""
    access.require_owner(user, report)
    report = logbook.locked(report.pk)
    edition, reason = published(report), _reason(reason)
    if report.withdrawal:
        raise Conflict("This report is already withdrawn.")
    if report.is_unfinished:
        states.end(report, states.CANCEL, "Cancelled, since the report is withdrawn.")
    Schedule.objects.filter(report=report).delete()
    by = logbook.signature(user)
    withdrawal = Withdrawal.objects.create(document=edition, by=by, reason=reason)
    logbook.remember(report, user, "withdrew", comment=reason)
    logbook.log(report, "edition", f"Withdrawn by {user}.", outcome="withdrawn")
    signals.report_withdrawn.send_robust(Report, report=report, withdrawal=withdrawal)
    return report


def published(report: Report) -> Document:
    if report.document is None:
        raise Conflict(f"This report is {report.status}, and has no published edition.")
    return report.document


def manuscript_of(edition: Document) -> str:
    return write_manuscript(edition.revision.draft)


def shown_draft(reader: User | None) -> Case:
    """A report's edition, unless it has none or the reader works on the next. For `annotate`."""
    drafts = Revision.objects.filter(report=OuterRef("pk"), kind=Revision.Kind.DRAFT)
    asked = access.assigned_approvals(reader) if reader else Approval.objects.none()
    is_involved = Q(owner=reader) | Q(Exists(asked.filter(report=OuterRef("pk"))))
    # An earlier attempt may have left a draft that came to nothing.
    opened = Reissue.objects.filter(report=OuterRef(OuterRef("pk")), outcome=Reissue.Outcome.OPEN)
    next_drafts = drafts.filter(created_at__gte=Subquery(opened.values("created_at")))
    return Case(
        When(
            Q(document=None) | (Q(status__in=UNFINISHED) & is_involved & Q(Exists(next_drafts))),
            then=Subquery(drafts.order_by("-number").values("pk")[:1]),
        ),
        default=F("document__revision"),
    )


def _require_own_words(report: Report) -> None:
    if report.request.is_audit:
        raise Conflict("An audit has one edition, in its author's words. Audit the document again.")


def _begin(report: Report, reissue: Reissue) -> None:
    if under_way := report.open_reissue:
        raise Conflict(f"A {under_way} of this report is under way. Finish or cancel it first.")
    require_room(report.owner, current_config())
    _adopt_policy(report)
    reissue.report, reissue.before = report, _marks(report)
    reissue.save()
    # Without their keys, earlier calls are not replayed and earlier events can be told again.
    report.steps.exclude(key="").update(key="")
    report.events.exclude(key="").update(key="")
    report.recoveries = 0
    states.requeue(report, states.REISSUE)
    logbook.remember(report, reissue.author, reissue.kind, comment=reissue.reason)
    who = f"by {reissue.author}" if reissue.author else "on schedule"
    logbook.log(report, "queued", f"A {reissue} is queued {who}.")


def _adopt_policy(report: Report) -> None:
    """Sign-offs that the site has come to require hold for a new edition too."""
    asked = report.parameters
    for required in RequiredRole.objects.all():
        role, is_new = report.roles.get_or_create(name=required.name)
        if is_new or not role.required:
            role.required = True
            role.save()
            People.of(required).assign(role)
        asked["roles"] = list(dict.fromkeys([*asked.get("roles", []), role.name]))
    gates = [*asked.get("gates", []), *Policy.current().required_gates]
    asked["gates"] = list(dict.fromkeys(gates + ["draft"] * bool(asked.get("roles"))))


def _marks(report: Report) -> dict[str, Any]:
    def last(rows: Any, field: str = "pk") -> int:
        return rows.aggregate(last=Max(field))["last"] or 0

    return {
        "source": last(report.sources, "number"),
        "passage": last(Passage.objects.filter(source__report=report), "number"),
        "step": last(report.steps),
        "note": last(report.notes),
        "revision": last(report.revisions),
        "event": report.last_seq,
        "finished_at": (report.finished_at or published(report).published_at).isoformat(),
        **{name: getattr(report, name) for name in ("brief", "usage", "seconds")},
    }


def _reason(reason: str) -> str:
    reason = storable(reason).strip()
    if not 0 < len(reason) <= LONGEST_REASON:
        raise Invalid(f"Give a reason of 1 to {LONGEST_REASON:,} characters.", "reason")
    return str(reason)
