"""Collections of files: the caller's own, and those shared with them."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from ninja import Field, Query, Router, Status
from pydantic import BaseModel

from reports import models
from reports.api.http import ApiRequest, Body, Paging, listing
from reports.api.schemas import Json, moment
from reports.collections import files
from reports.collections.indexing import index_in_background
from reports.collections.search import as_json, search
from reports.errors import Invalid, NotAllowed
from reports.workflow import grants
from reports.workflow.access import managed_collections, usable_collections

router = Router(tags=["Collections"])

_BINARY = {"type": "string", "format": "binary"}
_FORM = {
    "type": "object",
    "properties": {"file": _BINARY, "files": {"type": "array", "items": _BINARY}},
}
UPLOAD = {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}}


class NewCollection(Body):
    name: str


class Sharing(Body):
    """Usernames and group names. `group:NAME` is always a group."""

    use: list[str] = Field([], max_length=200, description="They open, search and cite its files.")
    manage: list[str] = Field([], max_length=200, description="They also change and share it.")


class SharingChange(Sharing):
    actor: str
    at: datetime


class File(BaseModel):
    id: int | None = Field(description="Null for a refused upload, which is not stored.")
    name: str
    size: int
    status: Literal["pending", "ready", "failed", "refused"]
    error: str = Field(description="Why it was not read or, if it is ready, what was left out.")


class Searching(BaseModel):
    q: str = Field("", max_length=2000)
    limit: int = Field(10, ge=1, le=100)


class Found(BaseModel):
    file: str
    page: int | None
    heading: str
    text: str


class Collection(BaseModel):
    id: UUID
    name: str
    owner: str | None
    is_sample: bool = Field(description="Everyone may search the sample, and nobody change it.")
    files: list[File]
    created_at: datetime


@router.post("/collections", response={201: Collection})
def create_collection(request: ApiRequest, body: NewCollection) -> Json:
    return _collection(request.auth.collections.create(name=_name(body)))


@router.get("/collections", response=listing(Collection))
def list_collections(request: ApiRequest, query: Query[Paging]) -> HttpResponse:
    """Your own and those shared with you, then the sample."""
    return query.answer(_with_files(request), lambda page: list(map(_collection, page)))


@router.get("/collections/{uuid:collection_id}", response=Collection)
def get_collection(request: ApiRequest, collection_id: UUID) -> Json:
    return _collection(_with_files(request).get(pk=collection_id))


@router.patch("/collections/{uuid:collection_id}", response=Collection)
def rename_collection(request: ApiRequest, collection_id: UUID, body: NewCollection) -> Json:
    managed = _managed(request, collection_id)
    managed.name = _name(body)
    managed.save(update_fields=["name"])
    return get_collection(request, collection_id)


@router.get("/collections/{uuid:collection_id}/search", response=listing(Found))
def search_collection(request: ApiRequest, collection_id: UUID, query: Query[Searching]) -> Json:
    """The passages that best match `q`, by its words and its meaning, best first."""
    hits = search([usable_collections(request.auth).get(pk=collection_id).pk], query.q, query.limit)
    return {"items": list(map(as_json, hits)), "count": len(hits)}


@router.delete("/collections/{uuid:collection_id}", response={204: None})
def delete_collection(request: ApiRequest, collection_id: UUID) -> Status[None]:
    """Reports keep the passages that they have already read."""
    collection = _managed(request, collection_id)
    if collection.owner_id != request.auth.pk:
        raise NotAllowed("Only its owner can delete a collection.")
    files.delete_collection(collection)
    return Status(204, None)


@router.get("/collections/{uuid:collection_id}/files", response=listing(File))
def list_files(request: ApiRequest, collection_id: UUID, query: Query[Paging]) -> HttpResponse:
    rows = files.listed(usable_collections(request.auth).get(pk=collection_id).files.all())
    return query.answer(rows, lambda page: list(map(_file, page)))


@router.post(
    "/collections/{uuid:collection_id}/files", response={201: listing(File)}, openapi_extra=UPLOAD
)
def upload_files(request: ApiRequest, collection_id: UUID) -> Json:
    """Add files. Each is `pending` until it has been read, and then replaces its namesake.

    A refused file does not stop the others. If all are refused, so is the request.
    """
    outcomes = files.add_uploads(_managed(request, collection_id), _uploads(request))
    errors = [each.error for each in outcomes if isinstance(each, files.Refusal)]
    items = list(map(_file, outcomes))
    if len(errors) == len(items):
        raise type(errors[0])(" ".join(map(str, errors)))
    index_in_background()
    return {"items": items, "count": len(items)}


@router.delete("/collections/{uuid:collection_id}/files/{int:file_id}", response={204: None})
def delete_file(request: ApiRequest, collection_id: UUID, file_id: int) -> Status[None]:
    files.remove_file(_managed(request, collection_id).files.defer("content").get(pk=file_id))
    return Status(204, None)


@router.get("/collections/{uuid:collection_id}/sharing", response=Sharing)
def get_collection_sharing(request: ApiRequest, collection_id: UUID) -> Json:
    return grants.granted(_managed(request, collection_id))


@router.put("/collections/{uuid:collection_id}/sharing", response=Sharing)
def set_collection_sharing(request: ApiRequest, collection_id: UUID, body: Sharing) -> Json:
    """Share it with exactly these users and groups."""
    collection = _managed(request, collection_id)
    grants.share(request.auth, collection, body.use, body.manage)
    return grants.granted(collection)


@router.get("/collections/{uuid:collection_id}/history", response=listing(SharingChange))
def list_collection_history(
    request: ApiRequest, collection_id: UUID, query: Query[Paging]
) -> HttpResponse:
    """Each change to its sharing, oldest first."""
    changes = _managed(request, collection_id).history.all()
    return query.answer(changes, lambda page: list(map(_change, page)))


def _change(change: models.GrantChange) -> Json:
    who = {"actor": change.actor_name, "at": moment(change.created_at)}
    return who | {"use": change.use, "manage": change.manage}


def _name(body: NewCollection) -> str:
    name = " ".join(body.name.split())
    if not 0 < len(name) <= files.MAX_COLLECTION_NAME:
        raise Invalid(f"Give a name of 1 to {files.MAX_COLLECTION_NAME} characters.", "name")
    return name


def _uploads(request: ApiRequest) -> list[UploadedFile]:
    uploads = [*request.FILES.getlist("file"), *request.FILES.getlist("files")]
    if not uploads:
        raise Invalid("Send multipart/form-data with files in the field `file` or `files`.", "file")
    return uploads


def _managed(request: ApiRequest, collection_id: UUID) -> models.Collection:
    collection = usable_collections(request.auth).get(pk=collection_id)
    if collection.is_sample:
        raise NotAllowed("The sample collection cannot be changed. Make one of your own.")
    if not managed_collections(request.auth).filter(pk=collection_id).exists():
        raise NotAllowed("This collection is shared with you to use, and not to manage.")
    return collection


def _with_files(request: ApiRequest) -> QuerySet[models.Collection]:
    listed = Prefetch("files", files.listed(models.File.objects.all()))
    return usable_collections(request.auth).select_related("owner").prefetch_related(listed)


def _collection(collection: models.Collection) -> Json:
    return {
        "id": collection.pk,
        "name": collection.name,
        "owner": collection.owner and collection.owner.username,
        "is_sample": collection.is_sample,
        "files": list(map(_file, collection.files.all())),
        "created_at": moment(collection.created_at),
    }


def _file(file: models.File | files.Refusal) -> Json:
    if isinstance(file, files.Refusal):
        return vars(file) | {"id": None, "status": "refused", "error": str(file.error)}
    return {name: getattr(file, name) for name in File.model_fields}
