"""What a request for changes to a draft carries: the open comments, and sources to ban."""

from typing import Any

from agents.asking.changes import BannedSource, Changes, SentenceComment
from agents.paper.banning import without_banned
from reports.errors import Invalid
from reports.models import Approval, Comment, Origin, Passage, Report, User
from reports.workflow import comments, logbook

LONGEST_REASON = 2_000


def attached_to(user: User, approval: Approval, value: dict[str, Any]) -> dict[str, Any]:
    """The parts of `Changes` that the server works out, from the addresses in `value`."""
    reason = value.get("reason") or ""
    if not isinstance(reason, str) or len(reason) > LONGEST_REASON:
        raise Invalid(f"Give a reason of up to {LONGEST_REASON:,} characters.", "reason")
    sources = _sources(approval, value.get("sources") or [])
    if reason.strip() and not sources:
        raise Invalid("Choose the source that this reason is about.", "reason")
    changes = Changes(comments=_comments(user, approval), sources=sources, reason=reason.strip())
    return changes.model_dump(exclude_defaults=True)


def remember_bans(report: Report, approval: Approval, user: User) -> None:
    changes = Changes.model_validate(approval.value)
    for source in changes.sources:
        words = "\n".join(filter(None, [source.title, _location(source.url), changes.reason]))
        about = {"kind": approval.kind, "role": approval.role, "revision": approval.revision}
        logbook.remember(report, user, "banned", comment=words, approval=approval, **about)


def bans_of(report: Report) -> list[tuple[BannedSource, str, User | None]]:
    """Each source that was banned in this report, with why and by whom."""
    asked = report.approvals.filter(kind=Approval.Kind.DRAFT, action="revise")
    return [
        (source, changes.reason, approval.decided_by)
        for approval in asked.select_related("decided_by").defer("payload")
        for changes in [Changes.model_validate(approval.value)]
        for source in changes.sources
    ]


def voices_in(approval: Approval) -> list[User | None]:
    """Everyone whose words steer the revision that this decision asks for."""
    is_request = (approval.kind, approval.action) == (Approval.Kind.DRAFT, "revise")
    threads = (
        [c.thread for c in Changes.model_validate(approval.value).comments] if is_request else []
    )
    said = Comment.objects.filter(pk__in=threads) | Comment.objects.filter(parent__in=threads)
    return [approval.decided_by, *User.objects.filter(pk__in=said.values("author"))]


def _comments(user: User, approval: Approval) -> list[SentenceComment]:
    if not approval.revision or approval.payload.get("can_revise") is False:
        return []
    return [
        SentenceComment(
            thread=thread.first.pk,
            sentence_id=thread.sentence_id,
            sentence=thread.sentence,
            text="\n".join(
                f"Reply from {c.author}: {c.text}" if c.parent_id else c.text
                for c in thread.comments
            ),
        )
        for thread in comments.threads_on(user, approval.revision)
        if thread.is_carried
    ]


def _sources(approval: Approval, urls: Any) -> list[BannedSource]:
    if not isinstance(urls, list) or not all(isinstance(url, str) for url in urls):
        raise Invalid('Name the sources to ban as {"sources": [URL]}.', "sources")
    if not urls or not approval.revision:
        return []
    # A dropped claim's source may be private, so only what the text cites can be named.
    draft = approval.revision.draft.model_copy(update={"dropped": []})
    cited = Origin.objects.filter(report=approval.report_id, passages__number__in=draft.cited)
    titles = dict(cited.values_list("url", "title"))
    if not titles.keys() >= set(urls):
        raise Invalid("This revision does not cite that source. Name one by its `url`.", "sources")
    theirs = Passage.objects.filter(source__report=approval.report_id, source__url__in=urls)
    rest = without_banned(draft, set(theirs.values_list("number", flat=True)))
    if not rest.sentences and (draft.extractive or approval.payload.get("can_revise") is False):
        raise Invalid(
            "Every claim rests on what you would ban, so nothing would be left. "
            "Reject the report instead.",
            "sources",
        )
    return [BannedSource(url=url, title=titles[url]) for url in dict.fromkeys(urls)]


def _location(url: str) -> str:
    return url if url.startswith(("http://", "https://")) else ""
