"""Comments on a draft's sentences: a page of their own, and a dialog over the draft."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from agents.errors import FootnoteError
from agents.paper.draft import by_unique_id
from reports.errors import Invalid, status_of
from reports.models import Report
from reports.pages.views.shared import UserRequest, about, visible_report
from reports.workflow import access, comments


@login_required
def discussion(request: UserRequest, pk: UUID) -> HttpResponse:
    """With `?sentence=`, the threads on that sentence alone."""
    report, user = visible_report(request, pk), request.user
    refused: dict[str, Any] = {}
    status = 200
    if request.method == "POST":
        try:
            _act(request, report)
        except FootnoteError as error:
            refused, status = request.POST.dict() | {"reason": str(error)}, status_of(error)
        else:
            if not request.htmx:
                return redirect(request.get_full_path())
    revision = comments.draft_for(user, report)
    sentences = by_unique_id(revision.draft.sentences if revision else [])
    threads = comments.threads_on(user, revision) if revision else []
    chosen = request.GET.get("sentence")
    shown = [thread for thread in threads if chosen in (None, thread.sentence_id)]
    context = about(request, report) | {
        "revision": revision,
        "sentences": sentences.items(),
        "chosen": chosen,
        "sentence": sentences.get(chosen or ""),
        "open_threads": [thread for thread in threads if thread.is_open],
        "shown": [(thread, access.may_resolve(user, thread.first)) for thread in shown],
        "refused": refused,
    }
    if request.htmx:
        return render(request, "pages/comments/dialog.html", context)
    return render(request, "pages/comments/page.html", context, status=status)


def _act(request: UserRequest, report: Report) -> None:
    user, sent = request.user, request.POST
    text, action, thread = sent.get("text", ""), sent.get("action"), sent.get("thread", "")
    if not thread:
        comments.comment(user, report, sent.get("sentence", ""), text)
        return
    if not thread.isdecimal() or len(thread) > 18:
        raise Invalid("There is no such comment.")
    first = get_object_or_404(access.visible_comments(user), report=report, pk=thread)
    # Words typed before Resolve was pressed are a last reply.
    if text.strip() or action == "reply":
        comments.reply(user, first, text)
    if action in ("resolve", "reopen"):
        comments.resolve(user, first, resolved=action == "resolve")
