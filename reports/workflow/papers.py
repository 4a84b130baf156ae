"""Storing a revision, publishing the approved one, and exporting it."""

import hashlib
from dataclasses import dataclass
from typing import Any

from django.utils.text import slugify

from agents.errors import ConfigError
from agents.kit.contracts import Exporter
from agents.paper.exposure import without_hidden
from agents.paper.paper import Paper, SignOff
from reports.configuration.current import current_registry
from reports.models import Approval, Claim, Document, Passage, Report, Revision, User
from reports.workflow import privacy, records, states
from reports.workflow.errors import Conflict, Invalid
from reports.workflow.lifecycle import LONGEST_TITLE, index
from reports.workflow.orders import safe_file_name

TEXT = "txt"


@dataclass(frozen=True)
class Download:
    file_name: str
    media_type: str
    content: bytes


def save_revision(
    report: Report, kind: str, key: str, content: dict[str, Any], edit: str
) -> Revision:
    """Store a revision once. `edit` is the key of the approval at which a person wrote it."""
    if known := report.revisions.filter(key=key).first():
        return known
    approval = report.approvals.filter(key=edit).first() if edit else None
    revision = report.revisions.create(
        kind=kind,
        key=key,
        number=report.revisions.filter(kind=kind).count() + 1,
        content=content,
        author=approval.decided_by if approval else None,
    )
    if kind == Revision.Kind.DRAFT:
        _save_claims(revision)
        report.title = report.title or revision.draft.title[:LONGEST_TITLE]
        index(report, revision)
    if kind != Revision.Kind.MANUSCRIPT:
        records.remember(report, revision.author, "wrote", kind=kind, revision=revision)
        message = f"{kind.capitalize()} revision {revision.number} is stored."
        records.log(report, "revision", message, kind=kind, number=revision.number)
    return revision


def latest_draft(report: Report) -> Revision | None:
    return report.revisions.filter(kind=Revision.Kind.DRAFT).last()


def paper_of(revision: Revision, reader: User | None = None) -> Paper:
    """A draft revision with the evidence that it cites, and its sign-offs if it is published.

    Claims that were dropped over private passages are there only for a `reader` of those.
    """
    draft = revision.draft
    if draft.dropped:
        draft = without_hidden(draft, privacy.hidden_passages(reader, revision.report))
    passages = Passage.objects.filter(source__report=revision.report_id, number__in=draft.cited)
    rows = list(passages.select_related("source"))
    document = Document.objects.filter(revision=revision).first()
    return Paper(
        draft=draft,
        question=revision.report.question,
        revision=revision.number,
        written_at=revision.created_at,
        origins={row.source.number: row.source.as_record() for row in rows},
        passages={row.number: row.as_record() for row in rows},
        sign_offs=document.sign_offs if document else [],
        sha256=document.sha256 if document else "",
    )


def publish(report: Report, number: int) -> Document:
    """Store the whitepaper and end the report. Hold the report's lock."""
    revision = report.revisions.get(kind=Revision.Kind.DRAFT, number=number)
    approved = revision.approvals.filter(status=Approval.Status.APPROVED)
    request = report.request
    roles = (request.roles or [""]) if "draft" in request.gates else []
    if set(roles) - {approval.role for approval in approved}:
        raise Conflict(f"Revision {number} cannot be published before every role has approved it.")

    exporter, paper = current_registry().get(Exporter, TEXT), paper_of(revision)
    paper.sha256 = hashlib.sha256(exporter.export(paper)).hexdigest()
    paper.sign_offs = [
        SignOff(
            role=a.role, name=records.signature(a.decided_by), at=a.decided_at, comment=a.comment
        )
        for a in approved
        if a.decided_by and a.decided_at
    ]
    from_title = safe_file_name(slugify(paper.draft.title, allow_unicode=True)[:60].strip("-"))
    document = Document.objects.create(
        report=report,
        revision=revision,
        file_name=request.file_name or from_title or "report.txt",
        text=exporter.export(paper).decode(),
        sha256=paper.sha256,
        sign_offs=[sign_off.model_dump(mode="json") for sign_off in paper.sign_offs],
    )
    records.remember(report, None, "published", revision=revision, comment=document.sha256)
    states.end(report, states.PUBLISH, f"Published as {document.file_name}.")
    return document


def download(report: Report, format: str = TEXT, reader: User | None = None) -> Download:
    try:
        exporter = current_registry().get(Exporter, format)
    except ConfigError as error:
        raise Invalid(str(error), "format") from None
    document = Document.objects.filter(report=report).first()
    if document is None:
        raise Conflict(
            f"This report is {report.status}. It can be downloaded once it is published."
        )
    # The stored text is what was signed, whatever a later exporter would write.
    content = (
        document.text.encode()
        if format == TEXT
        else exporter.export(paper_of(document.revision, reader))
    )
    name = f"{document.file_name.removesuffix('.txt')}.{format}"
    return Download(name, exporter.media_type, content)


def _save_claims(revision: Revision) -> None:
    sentences = revision.draft.claims
    claims = Claim.objects.bulk_create(
        Claim(
            revision=revision,
            position=position,
            text=sentence.text,
            kind=sentence.kind,
            verdict=sentence.verdict or "",
            verified_by=sentence.verified_by.name if sentence.verified_by else "",
        )
        for position, sentence in enumerate(sentences)
    )
    cited = {number for sentence in sentences for number in sentence.passages}
    passages = Passage.objects.filter(source__report=revision.report_id, number__in=cited)
    ids = dict(passages.values_list("number", "pk"))
    Link = Claim.passages.through
    Link.objects.bulk_create(
        Link(claim_id=claim.pk, passage_id=ids[number])
        for claim, sentence in zip(claims, sentences, strict=True)
        for number in set(sentence.passages)
    )
