"""The report object, and how any number of them is read in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, get_args
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, OuterRef, Subquery
from pydantic import BaseModel, Field

from agents.asking.brief import Item
from agents.asking.decisions import Gate
from agents.asking.depth import Depth
from agents.paper.draft import AuditOutcome, ClaimKind, Draft, Verdict, unique_ids
from agents.paper.paper import SignOff
from reports import models
from reports.workflow import access, privacy
from reports.workflow.editions import shown_draft

Json = dict[str, Any]
OF_AUDITS = ("outcome", "reason", "cites")


class Source(BaseModel):
    url: str = Field(description="A web address, or `doc:COLLECTION/FILE` for an uploaded file.")
    title: str


class Passage(BaseModel):
    number: int = Field(description="A draft's text cites passage 12 as `[P12]`.")
    url: str
    page: int | None
    text: str


class Claim(BaseModel):
    id: str = Field(description="Unique in its revision, and kept for as long as its words are.")
    text: str
    kind: ClaimKind
    verdict: Verdict
    verified_by: str | None = Field(description="The reviewer who vouched for a doubted claim.")
    passages: list[Passage]
    outcome: AuditOutcome | None = Field(description="In an audit: what came of checking it.")
    reason: str | None = Field(
        description="In an audit: why, with the right value if there is one."
    )
    cites: list[str] | None = Field(description="In an audit: what its author cites for it.")


class Audit(BaseModel):
    name: str = Field(description="Of the document.")
    sha256: str = Field(description="Of the document, as it was sent.")
    outcomes: dict[AuditOutcome, int] = Field(description="Empty until it is checked.")


class Tally(BaseModel):
    supported: int = Field(description="By the check.")
    verified: int = Field(description="By a reviewer, though the check doubted them.")
    total: int


class Spent(BaseModel):
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None = Field(description="US dollars, or null if a price is unknown.")


class Usage(Spent):
    agents: dict[str, Spent]


class Brief(BaseModel):
    words: int | None
    language: str
    file_name: str | None
    items: list[Item] = Field(
        description="The checklist. Empty until the request is read, or if it is private to you."
    )


class Withdrawal(BaseModel):
    by: str
    reason: str
    at: datetime


class Reissue(BaseModel):
    kind: models.Reissue.Kind
    outcome: models.Reissue.Outcome = Field(description="`open` until it has ended.")
    message: str = Field(description="Why it made no edition, if it made none.")


class Report(BaseModel):
    id: UUID
    question: str
    title: str
    owner: str | None
    strategy: str
    language: str
    words: int | None = Field(description="The length asked for. Null for a short format.")
    depth: Depth
    brief: Brief
    gates: list[Gate] = Field(description="Those asked for, and those that the site requires.")
    status: models.Status = Field(
        description="It follows a correction or a refresh too, and is `done` however that ends."
    )
    edition: int | None = Field(description="The latest that is published, which `text` is.")
    reissue: Reissue | None = Field(description="The latest correction or refresh.")
    withdrawn: Withdrawal | None
    error: str = Field(description="Why it failed. Empty in any other status.")
    seconds: float = Field(description="Running time, without waits for people.")
    usage: Usage
    sources: list[Source] = Field(
        description="All that it read, or only what it cites if some is private to you."
    )
    revision: int | None = Field(
        description="The draft that `claims` come from: the latest edition's, or the latest "
        "draft if there is no edition, or if you own or review one that is under way."
    )
    claims: list[Claim]
    audit: Audit | None = Field(description="Null unless this is the audit of a document.")
    tally: dict[ClaimKind, Tally] = Field(description="For each kind that `claims` holds.")
    check_failed: bool = Field(description="Whether the check left claims unchecked by failing.")
    notes: list[str] = Field(description="What the draft says of its own limits.")
    file_name: str | None
    text: str | None = Field(description="The published .txt. Null until then.")
    sha256: str | None = Field(description="Of the published text, up to its sign-off block.")
    sign_offs: list[SignOff]
    parent_id: UUID | None = Field(description="The report that this one follows up.")
    comparison_id: UUID | None
    created_at: datetime
    finished_at: datetime | None


def report_json(report: models.Report, reader: models.User | None) -> Json:
    """The report as it is stored now, in plain JSON values."""
    found = reports_json([report.pk], reader)
    if not found:
        raise models.Report.DoesNotExist("This report has been deleted.")
    return found[0]


def reports_json(ids: Sequence[UUID], reader: models.User | None) -> list[Json]:
    """Reads rows as plain values: a page holds thousands, and models would triple the time."""
    reissues = models.Reissue.objects.filter(report=OuterRef("pk")).order_by("-pk")
    rows = {
        row["id"]: row
        for row in models.Report.objects.filter(pk__in=ids)
        .annotate(draft_id=shown_draft(reader), reissue_id=Subquery(reissues.values("pk")[:1]))
        .annotate(is_open=ExpressionWrapper(access.open_to(reader), BooleanField()))
        .values(
            *("id", "question", "title", "strategy", "parameters", "status", "error", "seconds"),
            *("usage", "parent_id", "comparison_id", "created_at", "finished_at", "draft_id"),
            *("owner__username", "document__file_name", "document__text", "document__sha256"),
            *("document__sign_offs", "is_open", "brief", "document__number", "reissue_id"),
            *(f"document__withdrawal__{name}" for name in Withdrawal.model_fields),
            *("audit__name", "audit__sha256"),
        )
    }
    latest = models.Reissue.objects.filter(pk__in=[row["reissue_id"] for row in rows.values()])
    for reissue in latest.values("report", *Reissue.model_fields):
        rows[reissue.pop("report")]["reissue"] = reissue
    sources, drafted = _sources(ids), _drafts([row["draft_id"] for row in rows.values()])
    return [
        _report(rows[pk], sources[pk], drafted[rows[pk]["draft_id"]]) for pk in ids if pk in rows
    ]


def moment(when: datetime | None) -> str | None:
    return when.astimezone(UTC).isoformat().replace("+00:00", "Z") if when else None


def _report(row: Any, sources: list[Json], draft: Json) -> Json:
    asked, reissue = row["parameters"], row.get("reissue")
    if not row["is_open"]:
        cited = {passage["url"] for claim in draft["claims"] for passage in claim["passages"]}
        sources = [source for source in sources if source["url"] in cited]
        row |= {"error": privacy.veiled_error(row["error"])}
        if reissue and reissue["outcome"] == models.Reissue.Outcome.FAILED:
            reissue["message"] = privacy.FAILURE
    withdrawal = {name: row[f"document__withdrawal__{name}"] for name in Withdrawal.model_fields}
    nothing = {"calls": 0, "input_tokens": 0, "output_tokens": 0, "cost": 0.0, "agents": {}}
    return {
        "id": str(row["id"]),
        "question": row["question"],
        "title": row["title"],
        "owner": row["owner__username"],
        "strategy": row["strategy"],
        "language": asked.get("language", "en"),
        "words": asked.get("words"),
        "depth": asked.get("depth", "standard"),
        "brief": {
            "words": asked.get("words"),
            "language": asked.get("language", "en"),
            "file_name": asked.get("file_name") or None,
            "items": row["brief"]["items"] if row["brief"] and row["is_open"] else [],
        },
        "gates": asked.get("gates", []),
        "status": row["status"],
        "edition": row["document__number"],
        "reissue": reissue,
        "withdrawn": withdrawal | {"at": moment(withdrawal["at"])} if withdrawal["at"] else None,
        "error": row["error"],
        "seconds": row["seconds"],
        "usage": nothing | row["usage"],
        "sources": sources,
        **draft,
        "audit": _audit(row, draft["claims"]) if row["audit__sha256"] else None,
        "file_name": row["document__file_name"] or asked.get("file_name") or None,
        "text": row["document__text"],
        "sha256": row["document__sha256"],
        "sign_offs": row["document__sign_offs"] or [],
        "parent_id": row["parent_id"] and str(row["parent_id"]),
        "comparison_id": row["comparison_id"] and str(row["comparison_id"]),
        "created_at": moment(row["created_at"]),
        "finished_at": moment(row["finished_at"]),
    }


def _audit(row: Any, claims: list[Json]) -> Json:
    counts = Counter(claim["outcome"] for claim in claims)
    outcomes = {name: counts[name] for name in get_args(AuditOutcome) if row["draft_id"]}
    return {"name": row["audit__name"], "sha256": row["audit__sha256"], "outcomes": outcomes}


def _sources(report_ids: Sequence[UUID]) -> dict[UUID, list[Json]]:
    found = defaultdict(list)
    sources = models.Origin.objects.filter(report__in=report_ids, is_current=True)
    for report_id, url, title in sources.values_list("report_id", "url", "title"):
        found[report_id].append({"url": url, "title": title})
    return found


def _drafts(ids: list[int | None]) -> dict[int | None, Json]:
    found: dict[int | None, Json] = defaultdict(
        lambda: {"revision": None, "claims": [], "tally": {}, "check_failed": False, "notes": []}
    )
    revisions = models.Revision.objects.filter(pk__in=ids)
    facts = revisions.values_list("pk", "number", "content__notes", "content__check_failure")
    for pk, number, notes, failure in facts:
        found[pk] |= {"revision": number, "notes": notes or [], "check_failed": bool(failure)}
    cited = (
        models.Claim.objects.filter(revision__in=ids)
        .order_by()
        .values_list(
            *("revision_id", "position", "passages__number", "text", "verdict"),
            *("kind", "verified_by"),
            *("passages__source__url", "passages__page", "passages__text"),
        )
    )
    # Sorted here, because the database would copy every passage's text to sort the rows.
    for pk, position, number, text, verdict, kind, verifier, url, page, passage in sorted(
        cited, key=lambda row: row[:3]
    ):
        claims = found[pk]["claims"]
        if len(claims) <= position:
            claim = {"text": text, "kind": kind, "verdict": verdict, "passages": []}
            claims.append(claim | {"verified_by": verifier or None} | dict.fromkeys(OF_AUDITS))
        if number is not None:
            claims[-1]["passages"].append(
                {"number": number, "url": url, "page": page, "text": passage}
            )
    for pk, content in revisions.exclude(report__audit=None).values_list("pk", "content"):
        for claim, audited in zip(found[pk]["claims"], Draft(**content).claims, strict=True):
            claim |= audited.model_dump(include=set(OF_AUDITS))
    for draft in found.values():
        _name_and_count(draft["claims"], draft["tally"])
    return found


def _name_and_count(claims: list[Json], tallies: dict[str, dict[str, int]]) -> None:
    for claim, name in zip(claims, unique_ids(c["text"] for c in claims), strict=True):
        claim["id"] = name
        tally = tallies.setdefault(claim["kind"], {"supported": 0, "verified": 0, "total": 0})
        tally["supported"] += claim["verdict"] == "supported"
        tally["verified"] += bool(claim["verified_by"])
        tally["total"] += 1
