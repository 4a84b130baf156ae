"""Comments on a draft's sentences."""

from datetime import datetime
from uuid import UUID

from django.http import HttpResponse
from ninja import Field, Query, Router
from pydantic import BaseModel

from agents.paper.draft import by_unique_id
from reports import models
from reports.api.http import ApiRequest, Body, Paging, listing
from reports.api.reports import find_report
from reports.api.schemas import Json, moment
from reports.workflow import access, comments

router = Router(tags=["Comments"])


class Sentence(BaseModel):
    id: str = Field(description="A claim has the same `id` in the report's `claims`.")
    text: str


class NewReply(Body):
    text: str


class NewComment(NewReply):
    sentence: str = Field(description="The `id` of a sentence or claim of the latest draft.")


class Resolving(Body):
    resolved: bool


class Comment(BaseModel):
    author: str
    text: str
    sentence: str = Field(description="As it read when this was written.")
    at: datetime


class Thread(BaseModel):
    id: int
    sentence: Sentence | None = Field(description="Where it stands now. Null if that has gone.")
    resolved_by: str | None
    carried: bool = Field(description="Whether the next request for changes carries it.")
    comments: list[Comment]


@router.get("/reports/{uuid:report_id}/sentences", response=listing(Sentence))
def list_sentences(request: ApiRequest, report_id: UUID, query: Query[Paging]) -> HttpResponse:
    """Every sentence and table row of the latest draft, claim or not."""
    revision = comments.draft_for(request.auth, find_report(request, report_id))
    named = list(by_unique_id(revision.draft.sentences if revision else []).items())
    return query.answer(named, lambda page: [{"id": name, "text": s.text} for name, s in page])


@router.get("/reports/{uuid:report_id}/comments", response=listing(Thread))
def list_comments(request: ApiRequest, report_id: UUID, query: Query[Paging]) -> HttpResponse:
    """The threads, in the order of their sentences."""
    revision = comments.draft_for(request.auth, find_report(request, report_id))
    threads = comments.threads_on(request.auth, revision) if revision else []
    return query.answer(threads, lambda page: list(map(_thread, page)))


@router.post("/reports/{uuid:report_id}/comments", response={201: Thread})
def create_comment(request: ApiRequest, report_id: UUID, body: NewComment) -> Json:
    report = find_report(request, report_id)
    comment = comments.comment(request.auth, report, body.sentence, body.text)
    return _thread(comments.thread_of(request.auth, comment))


@router.post("/comments/{int:comment_id}/replies", response={201: Thread})
def reply(request: ApiRequest, comment_id: int, body: NewReply) -> Json:
    """A reply opens a resolved thread again."""
    comment = comments.reply(request.auth, _find(request, comment_id), body.text)
    return _thread(comments.thread_of(request.auth, comment))


@router.patch("/comments/{int:comment_id}", response=Thread)
def resolve(request: ApiRequest, comment_id: int, body: Resolving) -> Json:
    """For its author, the report's reviewers and its owner."""
    comment = _find(request, comment_id)
    comments.resolve(request.auth, comment, resolved=body.resolved)
    return _thread(comments.thread_of(request.auth, comment))


def _find(request: ApiRequest, comment_id: int) -> models.Comment:
    return access.visible_comments(request.auth).get(pk=comment_id)


def _thread(thread: comments.Thread) -> Json:
    first, place = thread.first, {"id": thread.sentence_id, "text": thread.sentence}
    return {
        "id": first.pk,
        "sentence": place if thread.sentence_id else None,
        "resolved_by": first.resolved_by and first.resolved_by.username,
        "carried": thread.is_carried,
        "comments": [
            {
                "author": c.author.username,
                "text": c.text,
                "sentence": c.sentence,
                "at": moment(c.created_at),
            }
            for c in thread.comments
        ],
    }
