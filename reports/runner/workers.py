"""The runs that this process holds."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from django.conf import settings
from django.db import Error, transaction
from filelock import FileLock

from agents.concurrency import stop
from reports.database.threads import in_database
from reports.models import ACTIVE, Report, Status
from reports.notifications.delivery import deliver_due
from reports.runner.heartbeat import Heartbeat
from reports.runner.stretch import claim, run_stretch
from reports.runner.writer import drained
from reports.workflow import logbook, states

LEASE_CHECK = 0.5


def deliver_unless_served() -> None:
    """For a command whose run is over: send the notifications, if no worker is left to do so."""
    with FileLock(settings.HOME / "notifications.lock"):
        if Heartbeat("").live_workers() == {""}:
            deliver_due()


class ThisWorker:
    """This process, as a holder of runs."""

    def __init__(self) -> None:
        self.id = uuid.uuid4().hex
        self.heartbeat = Heartbeat(self.id)
        self.leases: set[str] = set()
        self._runs: dict[str, asyncio.Task[None]] = {}
        self._is_stopping = False

    @asynccontextmanager
    async def alive(self) -> AsyncIterator["ThisWorker"]:
        """On the way out its runs stop where they are, and any other process may take them."""
        async with self.heartbeat.beating():
            watcher = asyncio.create_task(self._watch_leases())
            try:
                yield self
            finally:
                self._is_stopping = True
                await stop([watcher, *self._runs.values()])
                await asyncio.wrap_future(drained())
                with suppress(Error):
                    await in_database(self._hand_back)

    async def drive(self, report_id: uuid.UUID, stretch: int) -> None:
        """Run one stretch. It ends early if its lease is lost, as when it is cancelled."""
        if self._is_stopping:
            return
        lease = uuid.uuid4().hex
        self.leases.add(lease)
        try:
            report = await in_database(claim, report_id, stretch, self.id, lease)
            if report and not self._is_stopping:
                self._runs[lease] = task = asyncio.create_task(run_stretch(report))
                task.add_done_callback(lambda _: self._runs.pop(lease))
                await asyncio.wait([task])
                if not task.cancelled():
                    task.result()
        finally:
            self.leases.discard(lease)

    async def _watch_leases(self) -> None:
        while True:
            await asyncio.sleep(LEASE_CHECK)
            if runs := dict(self._runs):
                mine = Report.objects.filter(status=Status.RUNNING, worker=self.id)
                with suppress(Error):
                    held = await in_database(set, mine.values_list("lease", flat=True))
                    for lease in runs.keys() - held:
                        runs[lease].cancel()

    @transaction.atomic
    def _hand_back(self) -> None:
        """A stop that was asked for is not held against the runs as a crash would be."""
        mine = Report.objects.filter(status__in=ACTIVE, worker=self.id)
        for report in mine.select_for_update().order_by("pk"):
            states.requeue(report, states.RECOVER)
            logbook.announce(report.pk)
