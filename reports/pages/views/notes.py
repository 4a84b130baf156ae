"""The research notes, under the items of the checklist."""

from collections import defaultdict
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import render

from reports.errors import NotAllowed
from reports.pages.display.article import Excerpt
from reports.pages.display.checklist import checklist_of
from reports.pages.views.shared import UserRequest, about, visible_report
from reports.workflow.notes import notes_for, with_passages


@login_required
def notes(request: UserRequest, pk: UUID) -> HttpResponse:
    report = visible_report(request, pk)
    try:
        found = with_passages(report, notes_for(request.user, report))
    except NotAllowed as error:
        raise PermissionDenied(str(error)) from None
    items, by_item = checklist_of(report), defaultdict(list)
    for note, passages in found:
        excerpts = [
            Excerpt(p.as_record(), p.source.as_record(), None, [(p.text, False)]) for p in passages
        ]
        by_item[note.item if note.item <= len(items) else 0].append((note, excerpts))
    groups = [(item, by_item[number]) for number, item in enumerate(items, 1)]
    context = {"groups": groups, "others": by_item[0], "count": len(found)}
    return render(request, "pages/notes.html", about(request, report) | context)
