"""Collections of files: the user's own, and those shared with them."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from csp.decorators import csp_exempt
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Count, Q, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.embedding.embedder import embedder_for
from agents.errors import FootnoteError
from agents.reading.kinds import is_pdf
from reports.collections import embedding, files
from reports.collections.indexing import index_in_background, progress
from reports.collections.search import as_json, search
from reports.configuration.current import current_config
from reports.models import UNFINISHED, Collection, File, Report
from reports.pages.forms.simple import CollectionForm, GrantForm, UploadForm
from reports.pages.views.shared import REFUSED, UserRequest, page_of, refuse
from reports.serving.downloads import attachment
from reports.workflow import grants
from reports.workflow.access import managed_collections, usable_collections
from reports.workflow.papers import Downloadable

HITS_SHOWN = 10


def store_uploads(collection: Collection, uploads: Iterable[UploadedFile]) -> list[str]:
    """Store the files that can be stored, and say why each of the others cannot."""
    outcomes = files.add_uploads(collection, uploads)
    index_in_background()
    return [str(each.error) for each in outcomes if isinstance(each, files.Refusal)]


@login_required
def collections(request: UserRequest) -> HttpResponse:
    form = CollectionForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect("collection", request.user.collections.create(**form.cleaned_data).pk)
    rows = (
        usable_collections(request.user)
        .select_related("owner")
        .annotate(
            total=Count("files__name", distinct=True),
            pending=Count("files", filter=Q(files__status=File.Status.PENDING)),
            failed=Count("files", filter=Q(files__status=File.Status.FAILED)),
            size=Sum("files__size", default=0),
        )
    )
    context = {"form": form, "page": page_of(request, rows.order_by("is_sample", "name", "pk"))}
    status = REFUSED if form.errors else 200
    return render(request, "pages/collections.html", context, status=status)


@login_required
def collection(request: UserRequest, pk: UUID) -> HttpResponse:
    form = UploadForm()
    if request.method == "POST":
        form = UploadForm(request.POST, request.FILES)
        managed = get_object_or_404(managed_collections(request.user), pk=pk)
        if form.is_valid():
            for refusal in store_uploads(managed, form.cleaned_data["uploads"]):
                form.add_error(None, refusal)
        if not form.errors:
            return redirect("collection", pk)
    shown = get_object_or_404(usable_collections(request.user), pk=pk)
    done, total = progress(shown)
    context = {
        "collection": shown,
        "is_own": shown.owner_id == request.user.pk,
        "may_manage": managed_collections(request.user).filter(pk=pk).exists(),
        "form": form,
        "done": done,
        "total": total,
        # Failed files sort first, since they are the ones that need a look.
        "page": page_of(request, files.listed(shown.files.order_by("status", "name")), 50),
        **_meaning(shown),
        **_found(request, shown),
    }
    return render(request, "pages/collection.html", context, status=REFUSED if form.errors else 200)


def _meaning(shown: Collection) -> dict[str, Any]:
    if not (embedder := embedder_for(current_config())):
        return {"words_only": "Search by meaning is turned off (FOOTNOTE_EMBEDDING_MODEL)."}
    embedded, passages = embedding.progress([shown.pk], embedder)
    problem = embedder.problem or (shown.embedding_error if embedded < passages else "")
    if not passages and shown.files.filter(status=File.Status.READY).exists():
        problem = "The embedding model does not know the language of these files."
    return {"words_only": problem} if problem else {"embedded": embedded, "passages": passages}


def _found(request: UserRequest, shown: Collection) -> dict[str, Any]:
    if not (query := request.GET.get("q", "").replace("\0", "").strip()[:2000]):
        return {}
    hits = list(map(as_json, search([shown.pk], query, HITS_SHOWN)))
    named = shown.files.filter(name__in=[hit["file"] for hit in hits], status=File.Status.READY)
    by_name = {file.name: file for file in named.only("collection_id", "name")}
    return {"query": query, "hits": [(hit, by_name.get(hit["file"])) for hit in hits]}


@login_required
def rename(request: UserRequest, pk: UUID) -> HttpResponse:
    managed = get_object_or_404(managed_collections(request.user), pk=pk)
    data = request.POST if request.method == "POST" else None
    form = CollectionForm(data, initial={"name": managed.name})
    if form.is_valid():
        Collection.objects.filter(pk=pk).update(**form.cleaned_data)
        return redirect("collection", pk)
    context, status = {"collection": managed, "form": form}, REFUSED if form.errors else 200
    return render(request, "pages/rename_collection.html", context, status=status)


@login_required
# The pages' policy would keep a browser's PDF viewer from starting.
@csp_exempt()  # type: ignore[arg-type]
def open_file(request: UserRequest, pk: UUID, file: int) -> HttpResponse:
    """A PDF is shown. Anything else is saved, so that an uploaded page cannot run as ours."""
    usable = File.objects.filter(collection__in=usable_collections(request.user).filter(pk=pk))
    found = get_object_or_404(usable, pk=file)
    content = bytes(found.content)
    media_type = "application/pdf" if is_pdf(content) else "application/octet-stream"
    download = Downloadable(found.name.rpartition("/")[2], media_type, content)
    return attachment(download, inline=is_pdf(content))


@login_required
def share(request: UserRequest, pk: UUID) -> HttpResponse:
    managed = get_object_or_404(managed_collections(request.user), pk=pk)
    data = request.POST if request.method == "POST" else None
    owner = managed.owner.username if managed.owner else ""
    form = GrantForm(data, initial=grants.granted(managed), owner=owner)
    if form.is_valid():
        try:
            grants.share(request.user, managed, **form.cleaned_data)
        except FootnoteError as error:
            refuse(form, error)
        else:
            names = dict.fromkeys([*form.cleaned_data["use"], *form.cleaned_data["manage"]])
            messages.success(request, f"“{managed}” is shared with {', '.join(names) or 'nobody'}.")
            return redirect("collections")
    context = {"collection": managed, "form": form, "changes": managed.history.all()}
    status = REFUSED if form.errors else 200
    return render(request, "pages/share_collection.html", context, status=status)


@login_required
def delete(request: UserRequest, pk: UUID) -> HttpResponse:
    own = get_object_or_404(request.user.collections, pk=pk)
    if request.method == "POST":
        files.delete_collection(own)
        messages.success(request, f"Deleted the collection “{own}”.")
        return redirect("collections")
    in_use = Report.objects.filter(collections=own, status__in=UNFINISHED).count()
    context = {"collection": own, "in_use": in_use}
    return render(request, "pages/delete_collection.html", context)


@login_required
@require_POST
def delete_file(request: UserRequest, pk: UUID, file: int) -> HttpResponse:
    managed = get_object_or_404(managed_collections(request.user), pk=pk)
    removed = get_object_or_404(managed.files.defer("content"), pk=file)
    files.remove_file(removed)
    messages.success(request, f"Removed {removed}.")
    return redirect("collection", pk)
