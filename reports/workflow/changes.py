"""Holding a draft against the edition before it."""

from dataclasses import dataclass

from agents.evidence.records import Origin, Passage
from agents.paper.changes import Change, changes
from agents.paper.draft import Sentence
from agents.paper.paper import Paper
from reports.models import Document, Report, Revision, User
from reports.workflow import papers
from reports.workflow.editions import shown_draft

Cited = list[tuple[Passage, Origin]]


@dataclass(frozen=True)
class Evidenced:
    """A change, with the passages that it cited before and cites now."""

    change: Change
    before: Cited
    after: Cited


def edition_before(revision: Revision) -> Document | None:
    editions = revision.report.editions.defer("text")
    return editions.filter(revision__number__lt=revision.number).first()


def changes_in(revision: Revision) -> list[Evidenced]:
    """Every reader of a draft may read what it cites, so these are the same for all."""
    if not (edition := edition_before(revision)):
        return []
    old, new = papers.paper_of(edition.revision), papers.paper_of(revision)
    same_evidence = not old.origins.keys().isdisjoint(new.origins)
    return [
        Evidenced(change, _cited(change.before, old), _cited(change.after, new))
        for change in changes(old.draft, new.draft, same_evidence=same_evidence)
    ]


def newest_for(reader: User, report: Report) -> Revision | None:
    shown = Report.objects.filter(pk=report.pk).annotate(draft=shown_draft(reader))
    return report.revisions.filter(pk=shown.values_list("draft", flat=True).get()).first()


def _cited(sentence: Sentence | None, paper: Paper) -> Cited:
    passages = [paper.passages[number] for number in (sentence.passages if sentence else ())]
    return [(passage, paper.origins[passage.origin]) for passage in passages]
