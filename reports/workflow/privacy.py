"""What is left of a report for a reader who may not see all that it drew on.

`access` says who that is. Each function here names what such a reader gets, so that whatever a
run comes to store besides stays with its owner.
"""

from django.db.models import QuerySet

from agents.paper.draft import Draft
from agents.paper.exposure import passages_in, without_hidden, without_telling_reasons
from reports.models import Approval, Event, HistoryEntry, Origin, Passage, Report, Revision, User
from reports.workflow import access

WITHHELD = "withheld"
SETBACK = "The model failed or a limit stopped it. The report's owner can see which."
FAILURE = "The run failed. Its owner can see why."
# Code writes these from names and numbers. No model's and no source's words are in them.
PLAIN_EVENTS = {
    *("queued", "started", "node", "revision", "waiting"),
    *("decision", "reassigned", "done", "cancelled"),
}
ENDINGS = {"failed": FAILURE, "rejected": "Rejected."}


def veiled(event: Event) -> Event:
    """The event keeps its place in the sequence, which clients resume by."""
    if event.type in PLAIN_EVENTS:
        return event
    type = event.type if event.type in ENDINGS else WITHHELD
    message = ENDINGS.get(type, "Only the report's owner sees this step.")
    return Event(seq=event.seq, type=type, message=message, created_at=event.created_at)


def veiled_error(error: str) -> str:
    return error and FAILURE


def cited_passages(report: Report) -> set[int]:
    """Those that any draft cites. Every reader of the report may read them."""
    drafts = report.revisions.filter(kind=Revision.Kind.DRAFT).values_list("content", flat=True)
    return passages_in([content | {"dropped": []} for content in drafts])


def cited_sources(report: Report) -> QuerySet[Origin]:
    return report.sources.filter(passages__number__in=cited_passages(report)).distinct()


def hidden_passages(user: User | None, report: Report) -> set[int]:
    if access.is_owner(user, report):
        return set()
    private = Passage.objects.filter(source__in=access.private_sources(user).filter(report=report))
    numbers = set(private.values_list("number", flat=True))
    return numbers and numbers - cited_passages(report)


def draft_for(user: User | None, revision: Revision) -> Draft:
    """The draft less what its check says of passages that this reader may not see."""
    draft, report = revision.draft, revision.report
    has_reasons = any(s.reason for s in [*draft.sentences, *draft.disagreements])
    says_more = has_reasons or draft.dropped or draft.check_failure or draft.revision_failure
    if not says_more or access.may_see_working(user, report):
        return draft
    hidden = hidden_passages(user, report)
    draft = without_hidden(draft, hidden)
    draft.check_failure = draft.check_failure and SETBACK
    draft.revision_failure = draft.revision_failure and SETBACK
    read = Passage.objects.filter(source__report=report, number__in=hidden | draft.cited)
    texts = dict(read.values_list("number", "text"))
    secrets = [text for number, text in texts.items() if number in hidden]
    secrets += (f"{turn.question} {turn.answer}" for turn in report.request.history)
    known = [report.question, *(text for number, text in texts.items() if number not in hidden)]
    return without_telling_reasons(draft, secrets, known)


def history_for(user: User, report: Report) -> list[HistoryEntry]:
    """Everyone sees who decided. What a gate showed, and what was said of it, go with the gate."""
    entries = list(report.history.select_related("revision", "approval").defer("revision__content"))
    if not access.may_see_working(user, report):
        gates = set(
            access.visible_approvals(user).filter(report=report).values_list("pk", flat=True)
        )
        for entry in entries:
            is_about_working = entry.kind not in ("", Approval.Kind.DRAFT)
            if is_about_working and entry.approval_id not in gates:
                entry.approval = entry.revision = None
                entry.comment = entry.comment if entry.action == "reassigned" else ""
    return entries
