"""What a follow-up starts with: its parent's conversation, evidence and research notes."""

import re
from collections.abc import Sequence
from typing import Any

from agents.asking.request import EarlierQuestion
from agents.mcp.specs import PREFIX as MCP
from agents.paper.manuscript import write_manuscript
from reports.models import Collection, File, Note, Origin, Passage, Report, User
from reports.workflow import access
from reports.workflow.change_requests import bans_of
from reports.workflow.orders import DOCUMENTS
from reports.workflow.papers import edition_of

REMEMBERED_TURNS = 6


def is_borrowed(parent: Report, asker: User | None) -> bool:
    """Whether the conversation began as someone else's."""
    report: Report | None = parent
    while report and access.is_owner(asker, report):
        report = report.parent
    return report is not None


class Inheritance:
    """It leaves out what rests on a replaced file, or on a file or server no longer used.

    Someone other than the owner gets what they could read on the report's page: its question,
    its text and the passages that it cites, those from files that they cannot open included.
    """

    def __init__(
        self,
        parent: Report,
        asker: User | None,
        collections: Sequence[Collection],
        sources: Sequence[str],
    ) -> None:
        self._parent = parent
        self._servers = tuple(f"{name.partition('.')[0]}:" for name in sources)
        self._is_own, self._draft = (
            access.is_owner(asker, parent),
            edition_of(parent).revision.draft,
        )
        files = File.objects.filter(collection__in=collections)
        rows = files.values_list("collection", "name", "created_at")
        # A replacement is a new row, so it is younger than what was read from the old one.
        self._stored_at = {f"doc:{collection}/{name}": at for collection, name, at in rows}
        read = parent.sources.filter(is_current=True).exclude(url__in=self.banned())
        closed = access.private_sources(asker).filter(report=parent)
        lent = set(closed.values_list("pk", flat=True)) if is_borrowed(parent, asker) else set()
        kept = {source.pk for source in read if source.pk in lent or self._is_current(source)}
        current = Passage.objects.filter(source__report=parent, source__is_current=True)
        passages = current.select_related("source")
        cited = self._draft.model_copy(update={"dropped": []}).cited
        self._passages = {
            p.number: p
            for p in passages
            if p.source_id in kept
            and (p.number in cited or (self._is_own and p.source_id not in lent))
        }
        self._sources = {p.source_id: p.source for p in self._passages.values()}.values()
        self._is_whole = self._is_own and len(self._passages) == len(passages)

    def banned(self) -> list[str]:
        banned = (source.url for source, _, _ in bans_of(self._parent))
        return [*self._parent.request.banned, *banned]

    def history(self) -> list[EarlierQuestion]:
        parent = self._parent
        last = EarlierQuestion(question=parent.question, answer=write_manuscript(self._draft))
        turns = [*(parent.request.history if self._is_own else []), last][-REMEMBERED_TURNS:]
        return [turn.model_copy(update={"answer": self._unmarked(turn.answer)}) for turn in turns]

    def memory(self) -> dict[str, Any]:
        """A strategy's own state may hold any passage, so it goes when one does."""
        return self._parent.memory if self._is_whole else {}

    def copy_to(self, report: Report) -> None:
        Origin.objects.bulk_create(
            Origin.from_record(report.pk, s.as_record()) for s in self._sources
        )
        Passage.objects.bulk_create(
            Passage.from_record(report.pk, p.as_record()) for p in self._passages.values()
        )
        # The follow-up has a checklist of its own, so a note's place in the old one means nothing.
        Note.objects.bulk_create(
            Note(report=report, **note.as_record().model_dump(mode="json") | {"item": 0})
            for note in self._parent.notes.all()
            if self._is_own and self._passages.keys() >= set(note.passages)
        )

    def _is_current(self, source: Origin) -> bool:
        if source.url.startswith("doc:"):
            stored_at = self._stored_at.get(source.url)
            return stored_at is not None and stored_at <= source.fetched_at
        if source.url.startswith(MCP):
            return source.url.startswith(self._servers)
        # Results computed from tables do not say from which files, so they are computed again.
        had_files = DOCUMENTS in self._parent.request.sources
        return source.url.startswith(("http://", "https://", "answer:")) or not had_files

    def _unmarked(self, answer: str) -> str:
        """A number that is left behind may be given to another passage."""
        return re.sub(
            r" ?\[P(\d{1,9})\]", lambda m: m[0] if int(m[1]) in self._passages else "", answer
        )
