"""The research notes of a report, with the passages that they rest on."""

from collections.abc import Iterable

from django.db.models import QuerySet

from reports.errors import NotAllowed
from reports.models import Note, Passage, Report, User
from reports.workflow import access


def notes_for(user: User, report: Report) -> QuerySet[Note]:
    if not access.may_see_notes(user, report):
        raise NotAllowed("Only the owner of this report can read its research notes.")
    return report.notes.all()


def with_passages(report: Report, notes: Iterable[Note]) -> list[tuple[Note, list[Passage]]]:
    notes = list(notes)
    numbers = {number for note in notes for number in note.passages}
    cited = Passage.objects.filter(source__report=report, number__in=numbers)
    found = {passage.number: passage for passage in cited.select_related("source")}
    return [(note, [found[n] for n in note.passages if n in found]) for note in notes]
