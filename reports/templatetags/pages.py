"""How templates write times, amounts, names and addresses."""

import json
import math
from datetime import UTC, datetime
from typing import Any

from django import template
from django.forms import BoundField
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timesince

from agents.kit.registry import installed
from reports.models import Audit, HistoryEntry, Report
from reports.models.site import Assignees

register = template.Library()

DEEDS = {
    "requested": "requested the report",
    "submitted": "sent a document to be audited",
    "approve": "approved",
    "edit": "edited",
    "revise": "asked for changes to",
    "reject": "rejected",
    "respond": "answered",
    "verified": "verified a claim in",
    "restored": "undid a change that the check made in",
    "rechecked": "retried the check of",
    "commented": "commented on a sentence of",
    "replied": "replied to a comment on",
    "resolved": "resolved a comment on",
    "reopened": "reopened a comment on",
    "banned": "banned a source of",
    "took_draft": "downloaded",
    "took_clean_copy": "downloaded a clean copy of",
    "followed_up": "asked a follow-up of their own",
    "cancelled": "cancelled the run",
    "retried": "retried the run",
    "correction": "submitted a correction",
    "correction_failed": "could not finish the correction",
    "refresh": "started a refresh",
    "refresh_failed": "could not finish the refresh",
    "refresh_unchanged": "finished the refresh",
    "scheduled": "scheduled refreshes",
    "unscheduled": "stopped the scheduled refreshes",
    "withdrew": "withdrew the report",
    "shared": "shared the report with",
}
SUBJECTS = {
    "clarify": "a question",
    "tools": "a tool call",
    "steps": "a step",
    "disclosure": "the showing of private passages",
}


@register.inclusion_tag("pages/parts/field.html", name="field")
def labelled(field: BoundField) -> dict[str, BoundField]:
    return {"field": field}


@register.filter
def moment(when: datetime) -> SafeString:
    """In UTC, which a script turns into the reader's own time."""
    utc = when.astimezone(UTC)
    text = f"{utc.day} {utc:%b %Y, %H:%M} UTC"
    return format_html('<time datetime="{}">{}</time>', utc.isoformat(timespec="seconds"), text)


@register.filter
def age(when: datetime) -> str:
    is_new = (timezone.now() - when).total_seconds() < 60
    return "under a minute" if is_new else timesince(when, depth=1)


@register.filter
def duration(seconds: float) -> str:
    if seconds < 10:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


@register.filter
def seconds_after(when: datetime, start: datetime) -> float:
    return (when - start).total_seconds()


@register.filter
def dollars(cost: float | None) -> str:
    """A price that is unknown, or very small, never reads as zero."""
    if cost is None:
        return "unknown"
    if 0 < cost < 0.0001:
        return "under $0.0001"
    return f"${cost:,.4f}" if 0 < cost < 1 else f"${cost:,.2f}"


@register.filter
def tokens(usage: dict[str, Any]) -> str:
    return f"{usage.get('input_tokens', 0) + usage.get('output_tokens', 0):,}"


@register.filter
def percent_of(part: float, whole: float) -> int:
    return math.ceil(100 * part / whole) if whole else 0


@register.filter
def spoken(name: str) -> str:
    """An identifier such as `web_scraper`, as words."""
    return str(name).replace("_", " ").strip()


@register.filter
def strategy_label(name: str) -> str:
    """A plugin that has been removed keeps its name."""
    plugins = (entry.plugin for entry in installed() if entry.key == f"strategy:{name}")
    return next((plugin.label() for plugin in plugins if plugin), spoken(name).capitalize())


@register.filter
def is_word_audit(report: Report) -> bool:
    return report.request.is_audit and Audit.objects.filter(report=report, format="docx").exists()


@register.filter
def assignees(holder: Assignees) -> str:
    groups = (f"{group} (group)" for group in holder.groups.all())
    return ", ".join([*map(str, holder.users.all()), *groups]) or "nobody"


@register.filter
def deed(entry: HistoryEntry) -> str:
    """What was done, up to the name of the revision that it was done to."""
    return f"{DEEDS.get(entry.action, entry.action)} {SUBJECTS.get(entry.kind, '')}".strip()


@register.simple_tag
def link(url: str, text: str = "") -> SafeString:
    """Only an http or https address becomes a link. Any other stays text."""
    if not url.lower().startswith(("http://", "https://")):
        return format_html("<bdi>{}</bdi>", text or url)
    anchor = '<a href="{}" rel="noreferrer nofollow" target="_blank"><bdi>{}</bdi></a>'
    return format_html(anchor, url, text or url)


@register.filter
def pairs(mapping: dict[str, Any]) -> list[tuple[str, Any]]:
    """In a template, `mapping.items` would find a key that a model named "items"."""
    return list(mapping.items())


@register.filter
def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


@register.filter
def readable(value: Any) -> str:
    """Nested data as an indented outline, in which a prompt keeps its own line breaks."""
    if isinstance(value, str):
        return value
    if not value or not isinstance(value, dict | list):
        return as_json(value)
    named = [(f"{k}:", v) for k, v in value.items()] if isinstance(value, dict) else []
    lines = []
    for name, item in named or [("-", item) for item in value]:
        text = readable(item)
        is_nested = "\n" in text or (bool(item) and isinstance(item, dict | list))
        gap = "\n" if named and is_nested else " "
        lines.append(f"{name}{gap}{text}".replace("\n", "\n  "))
    return "\n".join(lines)
