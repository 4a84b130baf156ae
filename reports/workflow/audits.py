"""Filing the audit of a document that a person wrote."""

import hashlib
from pathlib import PurePosixPath
from uuid import UUID

from django.db import transaction
from pydantic import BaseModel, ConfigDict, Field

from agents.asking.decisions import Gate
from agents.asking.request import Request
from agents.asking.wishes.files import safe_file_name
from agents.audit.layout import Layout
from agents.config import Config
from agents.errors import LimitExceeded
from agents.evidence.records import Hit
from agents.evidence.urls import identity
from agents.reading.authored.pieces import Authored
from agents.reading.submission import AUTHORED, Submission, check_length, read_document
from agents.text.language import detect_language
from agents.text.storable import storable
from agents.text.words import count_words
from reports.collections.files import safe_name
from reports.configuration.mcp_servers import registry_for
from reports.errors import Invalid
from reports.models import Audit, File, Report, User
from reports.workflow import logbook
from reports.workflow.filing import file_report
from reports.workflow.orders import Order, sources_of

PASTED = "Pasted text"
MOST_ADDRESSES = 200


class AuditOrder(BaseModel):
    """With no `sources` and no `collections`, nothing is searched: only citations are followed."""

    model_config = ConfigDict(extra="forbid")

    text: str = Field("", description="The document as Markdown, HTML or plain text.")
    name: str = Field("", description="What to call it. By default, the file's name.")
    sources: list[str] = Field([], description="They are sent words of claims that cite nothing.")
    collections: list[UUID] = []
    follow_links: bool = True
    gates: list[Gate] = ["draft"]
    reviewers: dict[str, list[str]] = {}
    max_tokens: int | None = Field(default=None, ge=1, le=10**12)
    max_cost: float | None = Field(default=None, gt=0, allow_inf_nan=False)


def file_audit(
    owner: User | None, order: AuditOrder, content: bytes | None = None, *, worker: str = ""
) -> Report:
    """Read the order's text, or a file's `content`, and queue its audit. It blocks meanwhile."""
    registry = registry_for(owner)
    name = safe_name(order.name) if order.name.strip() else PASTED
    data = _bytes_of(order, content, name, registry.config)
    document = read_document(data, name, registry.config)
    language = detect_language(document.text[:20_000])
    _check_layout(document, language)
    same = order.model_dump(include=set(Order.model_fields))
    plain = Order(question=f"Audit of {name}", **same)
    request = Request(
        **plain.model_dump(include={"question", "gates", "max_tokens", "max_cost"}),
        strategy="audit",
        is_audit=True,
        words=max(count_words(document.text), 1),
        language=language,
        sources=sources_of(plain, registry) if order.sources or order.collections else [],
        file_name=safe_file_name(f"{PurePosixPath(name).stem}-audit.txt"),
        options={"follow_links": order.follow_links},
    )
    digest = hashlib.sha256(data).hexdigest()
    with transaction.atomic():
        report = file_report(owner, plain, worker=worker, audit=request)
        Audit.objects.create(
            report=report,
            name=name,
            sha256=digest,
            format=document.format,
            document=storable(AUTHORED.dump_python(document, mode="json")),
            content=data if document.format == "docx" else b"",
        )
        logbook.remember(report, owner, "submitted", comment=f"{name}\nSHA-256 {digest}")
    return report


def submission_of(report: Report) -> Submission:
    audit = Audit.objects.defer("content").get(report=report)
    files = File.objects.filter(collection__reports=report, status=File.Status.READY)
    found, twins = [], set()
    for collection, name, title, digest in files.values_list(
        "collection", "name", "title", "sha256"
    ):
        found.append(Hit(url=f"doc:{collection}/{name}", title=title))
        twins |= {found[-1].url} if digest == audit.sha256 else set()
    return Submission(AUTHORED.validate_python(audit.document), found, frozenset(twins))


def _bytes_of(order: AuditOrder, content: bytes | None, name: str, config: Config) -> bytes:
    if content is not None and order.text.strip():
        raise Invalid("Send a file or a text, not both.", "text")
    if content is not None:
        return content
    if not order.text.strip():
        raise Invalid("Choose a file, or paste the text to audit.", "text")
    check_length(order.text, name, config)
    return order.text.encode(errors="replace")


def _check_layout(document: Authored, language: str) -> None:
    layout = Layout(Submission(document), language)
    if not layout.assertions:
        raise Invalid(f"{document.name} has no sentence to check. Is it the right one?", "text")
    addresses = {identity(target.url) for target in layout.targets if target.url}
    if len(addresses) > MOST_ADDRESSES:
        raise LimitExceeded(
            f"{document.name} cites {len(addresses):,} addresses, and one audit follows up to "
            f"{MOST_ADDRESSES}. Audit it in parts."
        )
