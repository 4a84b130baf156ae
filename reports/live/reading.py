"""Reading what is new for all watched reports at once, and encoding it once for all sockets."""

import json
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, Q, Subquery

from reports.models import Event, HistoryEntry, Report
from reports.workflow.privacy import veiled, veiled_error

EVENTS_AT_ONCE = 200


@dataclass
class News:
    """`events[0]` has the seq `after + 1`, and the others follow without a gap.

    The veiled ones are for those who may not see the report's working.
    Sharing and reassigning both add to the history, so a new `history_id` puts access in doubt.
    """

    after: int
    last_seq: int
    owner_id: int | None
    history_id: int | None
    status: str
    veiled_status: str
    events: list[str] = field(default_factory=list)
    veiled_events: list[str] = field(default_factory=list)
    finished_parts: list[Any] = field(default_factory=list)


def encode(type: str, **data: Any) -> str:
    return json.dumps({"type": type, "data": data})


def read_news(cursors: dict[UUID, int]) -> dict[UUID, News]:
    """What follows each cursor. A report that is missing from the result has been deleted."""
    latest = HistoryEntry.objects.filter(report=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    rows = (
        Report.objects.filter(pk__in=cursors)
        .order_by()
        .values(
            *("pk", "last_seq", "owner_id", "status", "seconds", "usage", "error"),
            history_id=Subquery(latest),
        )
    )
    news, wanted = {}, []
    for row in rows:
        pk, after = row["pk"], cursors[row["pk"]]
        status = {name: row[name] for name in ("status", "seconds", "usage", "error")}
        news[pk] = News(
            after,
            row["last_seq"],
            row["owner_id"],
            row["history_id"],
            encode("status", **status),
            encode("status", **status | {"error": veiled_error(row["error"])}),
        )
        # Stopping at `last_seq` keeps the events in step with the status that was just read.
        if after < row["last_seq"]:
            last = min(row["last_seq"], after + EVENTS_AT_ONCE)
            wanted.append(Q(report=pk, seq__range=(after + 1, last)))
    if wanted:
        for event in Event.objects.filter(Q(*wanted, _connector=Q.OR)):
            news[event.report_id].events.append(json.dumps(event.as_json()))
            news[event.report_id].veiled_events.append(json.dumps(veiled(event).as_json()))
            if event.type == "section":
                news[event.report_id].finished_parts.append(event.data.get("part"))
    return news
