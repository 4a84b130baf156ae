"""The engine's ledger, kept in Django's database."""

import asyncio
import dataclasses
from typing import Any

from django.db import transaction
from django.db.models import Case, When

from agents.asking.brief import Brief
from agents.asking.decisions import Decision
from agents.config import Config
from agents.evidence import records as evidence
from agents.journal import steps as journal
from agents.paper.draft import Draft
from agents.reading.submission import Submission
from agents.reading.tables import DataTable
from reports import signals
from reports.collections import search
from reports.database.threads import persistently
from reports.errors import Conflict
from reports.models import Approval, Event, Note, Origin, Passage, Report, Revision, Step
from reports.runner import reissues
from reports.runner.paces import StoredPaces
from reports.runner.writer import LeaseLost, Outbox
from reports.workflow import access, audits, change_requests, papers, privacy
from reports.workflow.budgets import allowance_of
from reports.workflow.logbook import locked

# A prompt is in the trajectory for people to read. Replaying a call needs only its output.
REPLAYED = [field.name for field in dataclasses.fields(journal.Step) if field.name != "input"]


def still_held(outbox: Outbox) -> Report:
    """Lock the report, if this run may still write to it."""
    try:
        report = locked(outbox.report_id)
    except Conflict:
        raise LeaseLost from None
    if report.lease != outbox.lease:
        raise LeaseLost
    return report


class DatabaseLedger:
    """Loads all that the report has so far, so build it in a database thread."""

    def __init__(self, report: Report, outbox: Outbox, config: Config) -> None:
        self._report, self._outbox, self._config = report, outbox, config
        self._collections = list(access.searched_by(report).values_list("pk", flat=True))
        self._event_keys = set(report.events.values_list("key", flat=True))
        self._allowance = allowance_of(report.owner)
        # A later edition has a journal, notes and a budget of its own.
        reissue = report.open_reissue
        self._before = before = reissue.before if reissue else {}
        self.reissue = reissues.briefing(report, reissue) if reissue else None
        self.owner, self.seconds = str(report.owner_id), outbox.seconds - before.get("seconds", 0)
        self.evidence = reissues.evidence_for(report, reissue)
        stored = Report.objects.values_list("brief", flat=True).get(pk=report.pk)
        self.brief = Brief.model_validate(stored) if stored else None
        self.research_notes = [
            n.as_record() for n in report.notes.filter(pk__gt=before.get("note", 0))
        ]
        # A tool's arguments are still needed: a report lists the programs that it ran.
        steps = report.steps.filter(pk__gt=before.get("step", 0))
        steps = steps.annotate(arguments=Case(When(kind="tool", then="input")))
        self.steps = [
            journal.Step(input=row.pop("arguments"), **row)
            for row in steps.values("arguments", *REPLAYED)
        ]
        self.notes = list(
            report.events.filter(type="note").exclude(key="").values_list("data", flat=True)
        )
        self.document_languages = search.languages(self._collections) if self._collections else []
        undecided = (Approval.Status.PENDING, Approval.Status.CANCELLED)
        decided = report.approvals.exclude(status__in=undecided).select_related("decided_by")
        self.decisions = {approval.key: _decision(approval) for approval in decided}

    def add_event(self, event: journal.Event) -> None:
        if event.key not in self._event_keys:
            self._event_keys.add(event.key)
            fields = vars(event) | {"type": event.type[:20], "agent": event.agent[:100]}
            self._outbox.add(Event(report_id=self._report.pk, **fields))

    def add_step(self, step: journal.Step, usage: dict[str, Any]) -> None:
        row = Step(report_id=self._report.pk, **vars(step) | {"agent": step.agent[:100]})
        before = self._before.get("usage", {})
        changes = {"usage": reissues.usage_with(before, usage)} if step.kind == "model" else {}
        self._outbox.add(row, **changes)

    def add_evidence(self, origin: evidence.Origin, passages: list[evidence.Passage]) -> None:
        rows = (Passage.from_record(self._report.pk, passage) for passage in passages)
        source = Origin.from_record(self._report.pk, origin)
        source.is_current = not self.reissue
        self._outbox.add(source, *rows)

    def save_brief(self, brief: Brief) -> None:
        self.brief = brief
        self._report.parameters |= brief.shape
        self._outbox.add(brief=brief.model_dump(), parameters=dict(self._report.parameters))

    def add_note(self, note: evidence.Note) -> None:
        self.research_notes.append(note)
        self._outbox.add(Note(report_id=self._report.pk, **note.model_dump(mode="json")))

    def stream(self, part: int, heading: str, text: str) -> None:
        shown = self._config.redact(text)
        signals.drafting.send_robust(
            Report, report_id=self._report.pk, part=part, heading=heading, text=shown
        )

    async def flush(self) -> None:
        await asyncio.wrap_future(self._outbox.add())

    async def save_revision(
        self, kind: str, key: str, content: dict[str, Any], edit: str = ""
    ) -> int:
        @transaction.atomic
        def save() -> int:
            return papers.save_revision(still_held(self._outbox), kind, key, content, edit).number

        await self.flush()
        return await persistently(save)

    async def load_draft(self, number: int) -> Draft:
        revisions = self._report.revisions
        return (await persistently(revisions.get, kind=Revision.Kind.DRAFT, number=number)).draft

    async def hidden_from(self, decision: str) -> set[int] | None:
        def hidden() -> set[int] | None:
            report = self._report
            voices = change_requests.voices_in(report.approvals.get(key=decision))
            if not (
                barred := [user for user in voices if not access.may_see_working(user, report)]
            ):
                return None
            return {n for user in barred for n in privacy.hidden_passages(user, report)}

        if self.reissue and decision == self.reissue.key:
            return None
        await self.flush()
        return await persistently(hidden)

    @property
    def paces(self) -> StoredPaces:
        return StoredPaces()

    async def allowance(self) -> journal.Allowance:
        if self._allowance != journal.Allowance():
            await self.flush()
            self._allowance = await persistently(allowance_of, self._report.owner)
        return self._allowance

    async def search_documents(self, text: str, limit: int) -> list[evidence.Hit]:
        return await persistently(search.search, self._collections, text, limit)

    async def read_document(self, url: str) -> list[evidence.Hit]:
        return await persistently(search.passages_of, self._collections, url)

    async def submission(self) -> Submission:
        return await persistently(audits.submission_of, self._report)

    async def tables(self) -> list[DataTable]:
        return await search.tables(self._collections, self._config) if self._collections else []


def _decision(approval: Approval) -> Decision:
    return Decision(
        action=approval.action or "superseded",
        comment=approval.comment,
        value=approval.value,
        gate=approval.kind,
        subject=approval.payload.get("tool", approval.role),
        by=str(approval.decided_by or ""),
        key=approval.key,
        question=approval.payload.get("question", ""),
    )
