"""One stretch of a run: from its start, a decision or a restart, to its next gate or its end."""

import asyncio
import logging
import uuid
from contextlib import suppress

from django.db import transaction

from agents.config import Config
from agents.errors import DeadEnd, FootnoteError
from agents.kit.registry import Registry
from agents.pipeline.graph import Outcome, advance
from agents.run import Run
from agents.text.storable import storable
from reports.configuration.current import config_without_database
from reports.configuration.mcp_servers import registry_for
from reports.database.threads import DATABASE_AWAY, persistently
from reports.models import ACTIVE, Approval, Reissue, Report
from reports.runner.attachments import await_attachments
from reports.runner.checkpoints import Checkpointer
from reports.runner.ledger import DatabaseLedger, still_held
from reports.runner.reissues import request_for
from reports.runner.writer import LeaseLost, Outbox
from reports.workflow import approvals, logbook, papers, states

logger = logging.getLogger(__name__)


async def run_stretch(report: Report) -> None:
    """Drive a claimed report as far as it goes."""
    outbox, config = Outbox(report), None
    try:
        registry = await persistently(lambda: registry_for(report.owner))
        config = registry.config
        await await_attachments(report, outbox)
        while not await _advance(report, registry, outbox):
            pass
    except LeaseLost:
        pass
    except DATABASE_AWAY:
        # The run itself is sound, and the dispatcher starts it again once the database is back.
        logger.exception("Report %s lost its database.", report.pk)
    except Exception as error:
        if not isinstance(error, FootnoteError):
            logger.exception("Report %s failed.", report.pk)
        with suppress(Exception):
            await asyncio.wrap_future(outbox.add())
        with suppress(LeaseLost):
            await persistently(_fail, outbox, error, config or config_without_database())


@transaction.atomic
def claim(report_id: uuid.UUID, stretch: int, worker: str, lease: str) -> Report | None:
    """Take the lease, if that stretch of the report is still due and nobody has it."""
    due = Report.objects.filter(pk=report_id, stretch=stretch, status__in=ACTIVE, lease="")
    if not (report := due.select_for_update().first()):
        return None
    states.make(states.START, report, worker=worker, lease=lease)
    if stretch == 1:
        logbook.log(report, "started", "Started.")
    logbook.announce(report_id)
    return report


async def _advance(report: Report, registry: Registry, outbox: Outbox) -> bool:
    """Say whether the stretch is over. It is not if a decision came while it was running."""

    def load() -> tuple[DatabaseLedger, Checkpointer]:
        ledger = DatabaseLedger(report, outbox, registry.config)
        return ledger, Checkpointer(outbox, report.checkpoints.order_by("pk"))

    ledger, checkpointer = await persistently(load)
    request = await persistently(request_for, report)
    outcome = await advance(Run(request, registry, ledger), checkpointer, str(report.pk))
    await ledger.flush()
    return await persistently(_settle, outbox, outcome, set(ledger.decisions))


@transaction.atomic
def _settle(outbox: Outbox, outcome: Outcome, known: set[str]) -> bool:
    report = still_held(outbox)
    report.seconds, report.recoveries = outbox.seconds, 0
    if outcome.unchanged and (reissue := report.open_reissue):
        states.stand(report, reissue, Reissue.Outcome.UNCHANGED, outcome.unchanged)
        return True
    if not outcome.gates:
        report.memory = report.memory if report.document_id else outcome.memory
        papers.publish(report, outcome.revision)
        return True
    undecided = (Approval.Status.PENDING, Approval.Status.CANCELLED)
    if set(report.approvals.exclude(status__in=undecided).values_list("key", flat=True)) - known:
        return False
    for interrupt_id, gate in outcome.gates.items():
        approvals.open_gate(report, interrupt_id, gate)
    asked = {gate["key"] for gate in outcome.gates.values()}
    stale = report.approvals.exclude(key__in=asked).values("pk")
    states.close_approvals(report, states.SUSPEND, pk__in=stale)
    states.make(states.WAIT, report, lease="", worker="")
    logbook.announce(report.pk)
    return True


@transaction.atomic
def _fail(outbox: Outbox, error: Exception, config: Config) -> None:
    report = still_held(outbox)
    report.seconds = outbox.seconds
    if isinstance(error, DeadEnd) and not report.document_id:
        # Its last checkpoint lies after the cause, so a retry from there could only fail again.
        report.checkpoints.all().delete()
        report.steps.update(key="")
        report.events.update(key="")
    message = str(error)
    if not isinstance(error, FootnoteError):
        cause = f"{type(error).__name__}: {message[:300]}"
        message = (
            f"Something unexpected went wrong ({cause}). Retry; the server's log has the details."
        )
    states.end(report, states.FAIL, storable(message, config.redact))
