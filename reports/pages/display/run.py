"""A run as the live page shows it, worked out from its stored events."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from agents.asking.plan import Plan
from agents.evidence.records import Origin
from agents.paper.draft import Block, Bullets, Figure, Paragraph, Table
from reports.models import ACTIVE, Approval, Event, Report, Revision, Status, User
from reports.workflow import access, privacy

RUNNER = "runner"
CHANGES_OF_STATE = {*Status.values, "started", "decision", "reassigned", "revision"}
WRITING, CHECKING, SIGNING, PUBLISHED = STAGES = (
    "Research and writing",
    "Claim check",
    "Sign-off",
    "Published",
)


@dataclass
class DraftedPart:
    """A finished part of the growing draft."""

    number: int
    heading: str
    paragraphs: list[str]


class Progress:
    """It reads no event later than the report's row, so that the two always agree."""

    def __init__(self, report: Report, reader: User, after: int = 0) -> None:
        self.report, self.after = report, after
        self.is_open = access.may_see_working(reader, report)
        self.error = report.error if self.is_open else privacy.veiled_error(report.error)
        self._events = report.events.filter(seq__lte=report.last_seq)
        self._sources = report.sources.filter(is_current=True)
        if reissue := report.open_reissue:
            self._events = self._events.filter(seq__gt=reissue.before["event"])
            self._sources = report.sources.filter(number__gt=reissue.before["source"])
        self.is_active = report.status in ACTIVE

    def _read(self, **wanted: Any) -> list[Event]:
        events = self._events.filter(**wanted)
        return list(events if self.is_open else map(privacy.veiled, events))

    @cached_property
    def fresh(self) -> list[Event]:
        return self._read(seq__gt=min(self.after, self.report.last_seq))

    @cached_property
    def fresh_types(self) -> set[str]:
        return {event.type for event in self.fresh}

    @property
    def has_new_state(self) -> bool:
        return bool(self.fresh_types & CHANGES_OF_STATE)

    @property
    def log(self) -> list[Event]:
        """The graph shows nodes starting and finishing, so the log leaves them out."""
        return [event for event in self.fresh if event.type not in ("node", privacy.WITHHELD)]

    @cached_property
    def _milestones(self) -> list[Event]:
        types = ("started", "node", "plan", "revision")
        return self._read(type__in=types)

    @cached_property
    def nodes(self) -> list[dict[str, Any]]:
        """Each node that has run, and whether it is working now."""
        open_calls: Counter[tuple[str, str]] = Counter()
        for event in self._milestones:
            if event.type == "started":
                # A stretch that was interrupted never reports its nodes as finished.
                open_calls = Counter(dict.fromkeys(open_calls, 0))
            elif event.type == "node":
                key = (event.data.get("team", ""), event.data.get("node", ""))
                step = 1 if event.data.get("state") == "started" else -1
                open_calls[key] = max(0, open_calls[key] + step)
        is_running = self.report.status == Status.RUNNING
        return [
            {"team": team, "node": node, "working": is_running and calls > 0}
            for (team, node), calls in open_calls.items()
        ]

    @property
    def working(self) -> list[dict[str, Any]]:
        """A team is not listed beside its own members."""
        nodes = [node for node in self.nodes if node["working"]]
        teams = {node["team"] for node in nodes}
        return [node for node in nodes if node["team"] or node["node"] not in teams]

    @cached_property
    def pending(self) -> list[Approval]:
        pending = self.report.approvals.filter(status=Approval.Status.PENDING)
        return list(pending.defer("payload").prefetch_related("users", "groups"))

    @property
    def stages(self) -> list[tuple[str, str]]:
        stage = WRITING
        for event in self._milestones:
            if event.type == "node" and event.data.get("team") == RUNNER:
                stage = CHECKING if event.data.get("node") == "check" else WRITING
            elif event.type == "revision" and event.data.get("kind") == Revision.Kind.DRAFT:
                stage = SIGNING
        reached = len(STAGES) if self.report.status == Status.DONE else STAGES.index(stage)
        names = {WRITING: "Reading the sources"} if self.report.request.is_audit else {}
        is_signed = "draft" in self.report.parameters.get("gates", [])
        return [
            (
                names.get(name, name),
                "past" if index < reached else "now" if index == reached else "ahead",
            )
            for index, name in enumerate(STAGES)
            if is_signed or name != SIGNING
        ]

    @cached_property
    def plan(self) -> Plan | None:
        for event in reversed(self._milestones if self.is_open else []):
            if event.type == "plan" and event.data.get("plan"):
                return Plan.model_validate(event.data["plan"])
            if event.type == "revision" and event.data.get("kind") == Revision.Kind.PLAN:
                plans = self.report.revisions.filter(kind=Revision.Kind.PLAN)
                return plans.get(number=event.data["number"]).plan
        return None

    @property
    def parts(self) -> list[DraftedPart]:
        """The parts finished since `after`. One that was written again replaces the earlier."""
        from agents.paper.parsing import Parser

        latest = {e.data["part"]: e.data for e in self.fresh if e.type == "section"}
        language = self.report.parameters.get("language", "en")
        parts = []
        for number, data in sorted(latest.items()):
            title, blocks = Parser(language, {}).parse(data["text"])
            parts.append(DraftedPart(number, data["heading"] or title, list(map(_plain, blocks))))
        return parts

    @cached_property
    def sources(self) -> list[Origin]:
        shown = self._sources
        if not self.is_open:
            shown = shown.filter(pk__in=privacy.cited_sources(self.report))
        return [source.as_record() for source in shown]


def _plain(block: Block) -> str:
    match block:
        case Paragraph():
            return " ".join(sentence.text for sentence in block.sentences)
        case Bullets():
            return "\n".join(f"• {_plain(item)}" for item in block.items)
        case Table():
            return "\n".join(" · ".join(r) for r in [block.header, *(r.cells for r in block.rows)])
        case Figure():
            return block.chart.title
    return block.text
