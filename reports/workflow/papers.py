"""Storing a revision, publishing the approved one, and exporting it."""

import hashlib
from dataclasses import dataclass
from typing import Any

from django.utils.text import slugify

from agents.errors import ConfigError
from agents.kit.contracts import Exporter
from agents.paper.draft import Draft, Paragraph, Sentence
from agents.paper.paper import Paper, SignOff
from agents.paper.plain import one_line
from reports.configuration.current import current_registry
from reports.configuration.letterhead import current_letterhead
from reports.errors import Conflict, Invalid
from reports.models import (
    Approval,
    Audit,
    Claim,
    Document,
    Passage,
    Reissue,
    Report,
    Revision,
    User,
)
from reports.workflow import logbook, privacy, states
from reports.workflow.lifecycle import LONGEST_TITLE, index
from reports.workflow.orders import safe_file_name

TEXT = "txt"


@dataclass(frozen=True)
class Downloadable:
    file_name: str
    media_type: str
    content: bytes


def save_revision(
    report: Report, kind: str, key: str, content: dict[str, Any], edit: str
) -> Revision:
    """Store a revision once. `edit` is the key of the approval or correction that wrote it."""
    if known := report.revisions.filter(key=key).first():
        return known
    approval = report.approvals.filter(key=edit).first() if edit else None
    reissue = report.open_reissue
    corrector = reissue.author if reissue and edit == reissue.key else None
    revision = report.revisions.create(
        kind=kind,
        key=key,
        number=report.revisions.filter(kind=kind).count() + 1,
        content=content,
        author=approval.decided_by if approval else corrector,
    )
    if kind == Revision.Kind.DRAFT:
        _save_claims(revision)
    if kind == Revision.Kind.DRAFT and not reissue:
        report.title = report.title or revision.draft.title[:LONGEST_TITLE]
        index(report, revision)
    if kind != Revision.Kind.MANUSCRIPT:
        logbook.remember(report, revision.author, "wrote", kind=kind, revision=revision)
        message = f"{kind.capitalize()} revision {revision.number} is stored."
        logbook.log(report, "revision", message, kind=kind, number=revision.number)
    return revision


def latest_draft(report: Report) -> Revision | None:
    return report.revisions.filter(kind=Revision.Kind.DRAFT).last()


def paper_of(revision: Revision, reader: User | None = None) -> Paper:
    """A draft revision with the evidence that it cites, and its sign-offs if it is published.

    What its check says of private passages is there only for a `reader` of those.
    """
    draft = privacy.draft_for(reader, revision)
    passages = Passage.objects.filter(source__report=revision.report_id, number__in=draft.cited)
    rows = list(passages.select_related("source"))
    document = Document.objects.filter(revision=revision).defer("text").first()
    return Paper(
        draft=draft,
        question=revision.report.question,
        revision=revision.number,
        written_at=revision.created_at,
        origins={row.source.number: row.source.as_record() for row in rows},
        passages={row.number: row.as_record() for row in rows},
        sign_offs=document.sign_offs if document else [],
        sha256=document.sha256 if document else "",
        edition=document.number if document else 0,
        correction=document.reissue.reason if document and document.reissue else "",
    )


def publish(report: Report, number: int) -> Document:
    """Store the next edition and end the report. Hold the report's lock."""
    revision = report.revisions.get(kind=Revision.Kind.DRAFT, number=number)
    approved = revision.approvals.filter(status=Approval.Status.APPROVED)
    request = report.request
    roles = (request.roles or [""]) if "draft" in request.gates else []
    if set(roles) - {approval.role for approval in approved}:
        raise Conflict(f"Revision {number} cannot be published before every role has approved it.")

    exporter, paper = current_registry().get(Exporter, TEXT), paper_of(revision)
    paper.sha256 = hashlib.sha256(exporter.export(paper)).hexdigest()
    earlier, reissue = report.document, report.open_reissue
    paper.edition = earlier.number + 1 if earlier else 1
    paper.correction = reissue.reason if reissue else ""
    paper.sign_offs = [
        SignOff(
            role=a.role, name=logbook.signature(a.decided_by), at=a.decided_at, comment=a.comment
        )
        for a in approved
        if a.decided_by and a.decided_at
    ]
    document = Document.objects.create(
        report=report,
        number=paper.edition,
        revision=revision,
        reissue=reissue,
        file_name=earlier.file_name if earlier else file_name_for(report, paper.draft),
        text=exporter.export(paper).decode(),
        sha256=paper.sha256,
        sign_offs=[sign_off.model_dump(mode="json") for sign_off in paper.sign_offs],
    )
    report.document, message = document, f"Published as {document.file_name}."
    if earlier and reissue:
        _succeed(earlier, reissue, report, revision)
        message = f"Edition {document.number} is published."
    logbook.remember(report, None, "published", revision=revision, comment=document.sha256)
    states.end(report, states.PUBLISH, message)
    return document


def _succeed(earlier: Document, reissue: Reissue, report: Report, revision: Revision) -> None:
    """From now on, follow-ups and the library go by the new edition."""
    reissue.outcome = Reissue.Outcome.PUBLISHED
    reissue.save()
    if reissue.kind == Reissue.Kind.REFRESH:
        report.sources.update(is_current=False)
        report.memory = {}
    report.sources.filter(number__gt=reissue.before["source"]).update(is_current=True)
    if report.title == earlier.revision.draft.title[:LONGEST_TITLE]:
        report.title = revision.draft.title[:LONGEST_TITLE]
    index(report, revision)


def edition_of(report: Report, number: int | None = None) -> Document:
    """That edition, or else the latest."""
    latest = report.editions.first()
    if latest is None:
        raise Conflict(
            f"This report is {report.status}. It can be downloaded once it is published."
        )
    if number is None:
        return latest
    if not 0 < number <= latest.number:
        raise Invalid(f"There is no edition {number}. The latest is {latest.number}.", "edition")
    return report.editions.get(number=number)


def download(
    report: Report, format: str = TEXT, reader: User | None = None, *, edition: int | None = None
) -> Downloadable:
    """A withdrawn report begins with the reason. An `edition` comes as it was signed."""
    exporter = exporter_for(format)
    document = edition_of(report, edition)
    paper = paper_of(document.revision, reader)
    notice = withdrawal_notice(report, paper) if edition is None else ""
    if format == TEXT:
        # The stored text is what was signed, whatever a later exporter would write.
        content = "\n\n".join(filter(None, [notice, document.text])).encode()
    elif format == "docx" and (own := _own_word_file(report, reader)):
        from agents.audit.commenting import with_comments

        content = with_comments(own, paper, notice)
    else:
        opening = [Paragraph(sentences=[Sentence(text=notice)])] if notice else []
        paper.draft = paper.draft.model_copy(update={"blocks": [*opening, *paper.draft.blocks]})
        content = exporter.export(on_letterhead(paper))
    is_superseded = document.pk != report.document_id and edition is not None
    name = document.file_name.removesuffix(".txt") + f"-edition-{edition}" * is_superseded
    return Downloadable(f"{name}.{format}", exporter.media_type, content)


def _own_word_file(report: Report, reader: User | None) -> bytes:
    """For its owner alone: tracked changes, comments and hidden text are no part of the audit."""
    audits = Audit.objects.filter(report=report, report__owner=reader)
    return bytes(audits.values_list("content", flat=True).first() or b"")


def exporter_for(format: str) -> Exporter:
    try:
        return current_registry().get(Exporter, format)
    except ConfigError as error:
        raise Invalid(str(error), "format") from None


def file_name_for(report: Report, draft: Draft) -> str:
    from_title = safe_file_name(slugify(draft.title, allow_unicode=True)[:60].strip("-"))
    return report.request.file_name or from_title or "report.txt"


def on_letterhead(paper: Paper) -> Paper:
    return paper.model_copy(update={"letterhead": current_letterhead()})


def withdrawal_notice(report: Report, paper: Paper) -> str:
    if not (withdrawal := report.withdrawal):
        return ""
    return paper.label("withdrawn", date=withdrawal.at.date(), reason=one_line(withdrawal.reason))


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
