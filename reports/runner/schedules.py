"""One DBOS schedule starts the refreshes that are due.

The schedules table is the truth, as the reports table is for runs. So a restored backup keeps its
schedules, and the first tick after any downtime catches up.
"""

from datetime import datetime
from typing import Any

from dbos import DBOS

from reports.database.threads import in_database
from reports.workflow.schedules import start_due

EVERY_MINUTE = "* * * * *"


@DBOS.step(name="start_due_refreshes")
async def _start_due() -> None:
    await in_database(start_due)


@DBOS.workflow(name="refreshes", max_recovery_attempts=2)
async def _tick(at: datetime, context: Any) -> None:
    await _start_due()


def open_schedule() -> None:
    DBOS.apply_schedules(
        [{"schedule_name": "refreshes", "workflow_fn": _tick, "schedule": EVERY_MINUTE}]
    )
    start_due()
