"""Exporting what a run did: each route, prompt, tool call and result."""

import json
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from reports.models import Report, User
from reports.workflow.access import may_see_notes
from reports.workflow.papers import Downloadable

FIELDS = (
    *("started_at", "seconds", "kind", "agent", "name", "input", "output", "error"),
    *("input_tokens", "output_tokens", "cost"),
)
# What anyone but the owner gets: that a step was taken, and what it cost.
OUTLINE = ("started_at", "seconds", "kind", "agent", "input_tokens", "output_tokens", "cost")
BLANK = dict.fromkeys(FIELDS) | {"name": "", "error": ""}
# Some readers end a line at these, and JSON lets them stand unescaped.
LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def steps_for(user: User, report: Report, *, without: tuple[str, ...] = ()) -> QuerySet[Any, Any]:
    shown = FIELDS if may_see_notes(user, report) else OUTLINE
    return report.steps.values("pk", *(name for name in shown if name not in without))


def trajectory_download(user: User, report: Report) -> Downloadable:
    """JSON Lines, oldest step first. Service keys were removed before the steps were stored."""
    steps = (
        {name: row.get(name, BLANK[name]) for name in FIELDS} for row in steps_for(user, report)
    )
    lines = (
        json.dumps(step, cls=DjangoJSONEncoder, ensure_ascii=False).translate(LINE_BREAKS) + "\n"
        for step in steps
    )
    return Downloadable(
        f"trajectory-{report.pk}.jsonl", "application/jsonl", "".join(lines).encode()
    )
