"""Keeping DBOS's queue in step with the reports table, which is the truth.

Enqueueing cannot share Django's transaction. So nothing enqueues directly: a change marks its
report as queued, and every worker sweeps for reports that no live worker will run.
"""

import threading
import uuid
from collections import Counter
from datetime import timedelta
from functools import partial
from typing import Any

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone
from sqlalchemy import URL, Dialect, Engine, event

from reports.models import ACTIVE, Report, Worker
from reports.runner.workers import ThisWorker
from reports.workflow import states

QUEUE, SUSPECTS = "reports", "suspects"
# A changed version would strand the workflows of the old one.
APPLICATION_VERSION = "1"
# One user's backlog can fill only half of a process, so another's report starts at once.
RUNS_PER_PROCESS, RUNS_PER_USER = 100, 50
# A run that kills its process takes its neighbours down too. So those that have crashed a few
# times without progress run one at a time, and only the guilty one reaches the limit.
SUSPECT_AFTER, MOST_RECOVERIES = 5, 20

this_worker = ThisWorker()


# Not preemptible: the lease stops a run, and DBOS would poll for the same news.
@DBOS.step(name="drive")
async def _drive(report_id: str, stretch: int) -> None:
    await this_worker.drive(uuid.UUID(report_id), stretch)


@DBOS.workflow(name="stretch", max_recovery_attempts=2)
async def _stretch(report_id: str, stretch: int) -> None:
    await _drive(report_id, stretch)


def launch(stopping: threading.Event) -> None:
    """Start DBOS. Its workflows run on the event loop that calls this."""
    DBOS(
        config={
            "name": "footnote",
            "system_database_url": _queue_database(),
            "application_version": APPLICATION_VERSION,
            "executor_id": this_worker.id,
            "serializer": DBOSPortableJSONSerializer(),
            "sys_db_pool_size": 5,
            "db_engine_kwargs": {"pool_timeout": timedelta(days=1).total_seconds()},
            "max_executor_threads": 8,
            "log_level": "ERROR",
        }
    )
    DBOS.launch()
    if connection.vendor == "postgresql":
        event.listen(Engine, "do_connect", partial(_connect_patiently, stopping))


def _connect_patiently(
    stopping: threading.Event, dialect: Dialect, record: Any, args: Any, options: Any
) -> Any:
    """Outlast an outage here. Told of each failure, DBOS would come to sleep for over a minute."""
    while True:
        try:
            return dialect.connect(*args, **options)
        except dialect.loaded_dbapi.OperationalError:
            if stopping.wait(1):
                raise


def open_queue() -> None:
    DBOS.register_queue(
        QUEUE,
        worker_concurrency=RUNS_PER_PROCESS,
        partition_worker_concurrency=RUNS_PER_USER,
        polling_interval_sec=0.5,
    )
    DBOS.register_queue(SUSPECTS, worker_concurrency=1, polling_interval_sec=2)


def sweep() -> None:
    """Enqueue new stretches, and start again those whose worker has gone."""
    fields = ("pk", "stretch", "worker", "lease", "owner_id", "recoveries")
    rows = (
        Report.objects.filter(status__in=ACTIVE)
        .order_by("created_at")
        .values_list(*fields, named=True)
    )
    if not (reports := list(rows)):
        return
    # Read after the reports, so that a worker which has only just claimed one counts as alive.
    live = this_worker.heartbeat.live_workers()
    unclaimed = [_workflow_id(report) for report in reports if not report.worker]
    listed = (
        DBOS.list_workflows(workflow_ids=unclaimed, load_input=False, load_output=False)
        if unclaimed
        else []
    )
    workflows = {workflow.workflow_id: workflow for workflow in listed}
    filled = set()
    for report in reports:
        workflow = workflows.get(_workflow_id(report))
        if report.worker == this_worker.id:
            is_lost = report.lease not in this_worker.leases
        elif report.worker:
            is_lost = report.worker not in live
        elif workflow:
            is_taken = workflow.status == "PENDING" and workflow.executor_id in live
            is_lost = workflow.status != "ENQUEUED" and not is_taken
            if workflow.status == "ENQUEUED" and workflow.queue_name:
                filled.add(workflow.queue_name)
        else:
            is_lost = False
            filled.add(_enqueue(report))
        if is_lost and _recover(report):
            DBOS.cancel_workflow(_workflow_id(report))
    # Waking wins the work for this process. A busier one waits for its turn like the others.
    load = Counter(report.worker for report in reports)
    if load[this_worker.id] <= min(load[worker] for worker in live):
        for queue in filled:
            DBOS.wake_queue(queue)


def tidy() -> None:
    """Forget old workflows and workers, those that a crash left behind included."""
    Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()
    pending = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
    live = this_worker.heartbeat.live_workers()
    for workflow in pending:
        if workflow.executor_id not in live:
            DBOS.cancel_workflow(workflow.workflow_id)
    while ended := DBOS.list_workflows(
        status=["SUCCESS", "ERROR", "CANCELLED"],
        end_time=(timezone.now() - timedelta(hours=1)).isoformat(),
        load_input=False,
        load_output=False,
        limit=500,
    ):
        DBOS.delete_workflows([workflow.workflow_id for workflow in ended])


def _enqueue(report: Any) -> str:
    is_suspect = report.recoveries >= SUSPECT_AFTER
    queue, partition = (SUSPECTS, None) if is_suspect else (QUEUE, str(report.owner_id))
    with SetWorkflowID(_workflow_id(report)), SetEnqueueOptions(queue_partition_key=partition):
        DBOS.enqueue_workflow(queue, _stretch, str(report.pk), report.stretch)
    return queue


@transaction.atomic
def _recover(seen: Any) -> bool:
    """Queue a new stretch, which also shuts out a worker that had only stalled."""
    unchanged = {"stretch": seen.stretch, "lease": seen.lease, "status__in": ACTIVE}
    report = Report.objects.select_for_update().filter(pk=seen.pk, **unchanged).first()
    if report is None:
        return False
    report.recoveries += bool(seen.lease)
    if report.recoveries >= MOST_RECOVERIES:
        advice = "Look for the cause in the server's log, then retry."
        states.end(
            report, states.FAIL, f"Its process stopped {MOST_RECOVERIES} times in a row. {advice}"
        )
    else:
        states.requeue(report, states.RECOVER)
    return True


def _workflow_id(report: Any) -> str:
    return f"{report.pk}-{report.stretch}"


def _queue_database() -> str:
    if connection.vendor == "sqlite":
        return f"sqlite:///{settings.HOME / 'queue.sqlite3'}"
    database = connection.settings_dict
    # Among them is the limit that frees the locks of a worker which stalls in a transaction.
    shared = ("ssl", "options", "connect_timeout", "keepalives", "target_session_attrs")
    options = {k: str(v) for k, v in database["OPTIONS"].items() if k.startswith(shared)}
    host = database["HOST"] or None
    is_socket = bool(host and host.startswith("/"))
    return URL.create(
        "postgresql",
        username=database["USER"] or None,
        password=database["PASSWORD"] or None,
        host=None if is_socket else host,
        port=int(database["PORT"]) if database["PORT"] else None,
        database=database["NAME"],
        query=options | ({"host": host} if is_socket else {}),
    ).render_as_string(hide_password=False)
