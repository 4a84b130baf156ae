"""Links from evidence to the user's own files."""

from django import template
from django.urls import reverse
from django.utils.html import format_html

from agents.evidence.records import Origin
from reports.collections.search import file_at
from reports.models import File
from reports.workflow.access import FILE, usable_collections

register = template.Library()


@register.simple_tag(takes_context=True)
def cited_file(context: template.Context, origin: Origin, page: int | None) -> str:
    """A link for those who may see the file, unless it has been replaced since it was cited."""
    request = context.get("request")
    if not request or not origin.url.startswith(FILE):
        return ""
    known = vars(request).setdefault("cited_files", {})
    if origin.url not in known:
        usable = file_at(origin.url).filter(collection__in=usable_collections(request.user))
        known[origin.url] = usable.only("collection_id", "name", "created_at").first()
    file = known[origin.url]
    return file_link(file, page) if file and file.created_at <= origin.fetched_at else ""


@register.simple_tag
def file_link(file: File, page: int | None = None) -> str:
    address, words = reverse("file", args=[file.collection_id, file.pk]), "Download the file"
    if page and file.name.lower().endswith(".pdf"):
        address, words = f"{address}#page={page}", f"Open the PDF at page {page}"
    return format_html('<a href="{}" target="_blank">{}</a>', address, words)
