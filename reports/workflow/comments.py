"""Commenting on a draft's sentences, replying and resolving."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from django.db import transaction

from agents.paper.draft import Sentence, by_unique_id
from agents.text.storable import storable
from reports.errors import Conflict, Invalid, NotAllowed
from reports.models import Comment, Report, Revision, User
from reports.workflow import access, logbook

LONGEST_COMMENT, MOST_COMMENTS = 2_000, 1_000
# A new sentence that shares this much of its words with one that has gone is its rewording.
ALIKE = 0.45


@dataclass(frozen=True)
class Thread:
    """`sentence_id` and `sentence` are where it stands now. Both are empty if that has gone."""

    comments: list[Comment]
    sentence_id: str
    sentence: str

    @property
    def first(self) -> Comment:
        return self.comments[0]

    @property
    def is_open(self) -> bool:
        return self.first.resolved_by_id is None

    @property
    def is_carried(self) -> bool:
        """Once its sentence is reworded, a wish such as "shorter" must not be followed again."""
        return self.is_open and self.sentence == self.comments[-1].sentence


def draft_for(user: User, report: Report) -> Revision | None:
    """The latest draft that the user may read, which is the one that they comment on."""
    return access.visible_revisions(user).filter(report=report, kind=Revision.Kind.DRAFT).last()


def threads_on(user: User, revision: Revision) -> list[Thread]:
    """All the report's threads up to this revision, in the order of its sentences."""
    rows = access.visible_comments(user).filter(
        report=revision.report_id, revision__number__lte=revision.number
    )
    grouped: dict[int, list[Comment]] = {}
    for comment in rows.select_related("author", "resolved_by"):
        grouped.setdefault(comment.parent_id or comment.pk, []).append(comment)
    if not grouped:
        return []
    sentences, drafts = by_unique_id(revision.draft.sentences), dict[int, set[str]]()
    threads = []
    for comments in grouped.values():
        last = comments[-1]
        name = next((n for n in (last.sentence_id, last.sentence_id[:12]) if n in sentences), "")
        if not name:
            if last.revision_id not in drafts:
                drafts[last.revision_id] = {s.text for s in last.revision.draft.sentences}
            name = _rewording(last.sentence, sentences, drafts[last.revision_id])
        threads.append(Thread(comments, name, sentences[name].text if name else ""))
    places = {name: place for place, name in enumerate(sentences)}
    return sorted(threads, key=lambda thread: places.get(thread.sentence_id, len(places)))


def thread_of(user: User, comment: Comment) -> Thread:
    threads = threads_on(user, draft_for(user, comment.report) or comment.revision)
    return next(thread for thread in threads if comment in thread.comments)


@transaction.atomic
def comment(user: User, report: Report, sentence_id: str, text: str) -> Comment:
    report = logbook.locked(report.pk)
    if not (revision := draft_for(user, report)):
        raise Conflict("This report has no draft to comment on yet.")
    if not (sentence := by_unique_id(revision.draft.sentences).get(sentence_id)):
        raise Invalid(
            f"Revision {revision.number}, the latest, has no such sentence. Choose one of its own.",
            "sentence",
        )
    return _add(user, revision, sentence_id, sentence.text, text, None)


@transaction.atomic
def reply(user: User, to: Comment, text: str) -> Comment:
    """A reply opens a resolved thread again."""
    report = logbook.locked(to.report_id)
    thread, revision = thread_of(user, to), draft_for(user, report) or to.revision
    last = thread.comments[-1]
    name, sentence = thread.sentence_id or last.sentence_id, thread.sentence or last.sentence
    Comment.objects.filter(pk=thread.first.pk).update(resolved_by=None)
    return _add(user, revision, name, sentence, text, thread.first)


@transaction.atomic
def resolve(user: User, comment: Comment, *, resolved: bool = True) -> None:
    report, thread = logbook.locked(comment.report_id), thread_of(user, comment)
    if not access.may_resolve(user, thread.first):
        raise NotAllowed("Only its author, a reviewer or the report's owner can resolve a comment.")
    if thread.is_open == resolved:
        Comment.objects.filter(pk=thread.first.pk).update(resolved_by=user if resolved else None)
        deed, about = "resolved" if resolved else "reopened", thread.first
        _remember(report, user, deed, about.revision, about.sentence, about.text)


def _add(
    user: User, revision: Revision, name: str, sentence: str, text: str, parent: Comment | None
) -> Comment:
    report, text = revision.report, storable(text).replace("\r\n", "\n").strip()
    if not 0 < len(text) <= LONGEST_COMMENT:
        raise Invalid(f"Write a comment of up to {LONGEST_COMMENT:,} characters.", "text")
    if report.comments.count() >= MOST_COMMENTS:
        raise Conflict(f"A report takes up to {MOST_COMMENTS:,} comments, and this one has them.")
    _remember(report, user, "replied" if parent else "commented", revision, sentence, text)
    about = {"revision": revision, "sentence_id": name, "sentence": sentence}
    return report.comments.create(author=user, text=text, parent=parent, **about)


def _remember(
    report: Report, user: User, deed: str, revision: Revision, sentence: str, text: str
) -> None:
    words = f"“{sentence}”\n{text}"
    logbook.remember(report, user, deed, kind=revision.kind, revision=revision, comment=words)


def _rewording(text: str, sentences: dict[str, Sentence], before: set[str]) -> str:
    words = text.split() if " " in text else text
    likeness = {
        name: SequenceMatcher(None, words, s.text.split() if " " in text else s.text).ratio()
        for name, s in sentences.items()
        if s.text not in before
    }
    best = max(likeness, key=likeness.__getitem__, default="")
    return best if best and likeness[best] >= ALIKE else ""
