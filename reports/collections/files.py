"""Adding and deleting the files of collections. New ones are pending until they are indexed."""

import hashlib
import os
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from agents.config import Config
from agents.errors import FootnoteError
from agents.reading.read import check_size, load_file
from agents.reading.tidy import one_line
from reports.configuration.current import current_config
from reports.models import Collection, File, User

MAX_NAME, MAX_COLLECTION_NAME = 500, 200
NOT_DOCUMENTS = re.compile(
    r"(?i)\.(png|jpe?g|gif|svg|webp|ico|bmp|avif|css|js|map|woff2?|ttf|otf|eot|mp[34]|wav|mov|avi"
    r"|webm|exe|dll|so|pyc|db|sqlite3|inv|lnk|ini|tmp)$"
)


@dataclass(frozen=True)
class Refusal:
    """An upload that was not stored."""

    name: str
    size: int
    error: FootnoteError


def listed(files: QuerySet[File]) -> QuerySet[File]:
    """The files to show: one that is being replaced stays searchable, but out of sight."""
    replacements = File.objects.filter(
        collection=OuterRef("collection"), name=OuterRef("name"), status=File.Status.PENDING
    )
    return files.exclude(Exists(replacements), status=File.Status.READY).defer("content")


def add_file(collection: Collection, name: str, data: bytes) -> File:
    """Add a file, which replaces its namesake once it is read. Raises LimitExceeded."""
    name = safe_name(name)
    check_size(len(data), name, current_config())
    return _store(collection, name, data)


def add_uploads(collection: Collection, uploads: Iterable[UploadedFile]) -> list[File | Refusal]:
    """Add each upload that is not too large. Of two with one name, the second gets a number."""
    config, uploads = current_config(), list(uploads)
    given = [safe_name(upload.name or "") for upload in uploads]
    taken: set[str] = set()
    outcomes: list[File | Refusal] = []
    for name, upload in zip(given, uploads, strict=True):
        try:
            check_size(upload.size or 0, name, config)
        except FootnoteError as error:
            outcomes.append(Refusal(name, upload.size or 0, error))
            continue
        name = _unused(name, {*taken, *given}) if name in taken else name
        taken.add(name)
        outcomes.append(_store(collection, name, upload.read()))
    return outcomes


def add_path(collection: Collection, path: str | Path) -> list[File]:
    """Add a file, or the documents in a folder and its subfolders.

    One that is too large or cannot be opened is kept as failed, with the reason.
    """
    return _add_all(collection, dict(_documents(_existing(path))))


def collection_for_paths(owner: User | None, paths: Iterable[str | Path]) -> Collection:
    """The owner's collection that mirrors these files and folders, brought up to date."""
    roots = sorted({_existing(path) for path in paths})
    found: dict[str, Path] = {}
    for root in roots:
        for name, path in _documents(root):
            if path != found.get(name):
                found[_unused(name, found)] = path
    if not found:
        shown = ", ".join(map(str, roots))
        raise FootnoteError(f"There are no documents in {shown}. Name a folder that has some.")
    key = hashlib.sha256(b"\0".join(map(os.fsencode, roots))).hexdigest()
    title = one_line(", ".join(root.name for root in roots))[:MAX_COLLECTION_NAME]
    with transaction.atomic():
        collection = Collection.objects.filter(owner=owner, paths_key=key).first()
        collection = collection or Collection.objects.create(owner=owner, paths_key=key, name=title)
    mirror(collection, found)
    return collection


def mirror(collection: Collection, paths: dict[str, Path]) -> None:
    """Make a collection hold these files, by name, and no others."""
    kept = {file.pk for file in _add_all(collection, paths)}
    for pk in set(collection.files.values_list("pk", flat=True)) - kept:
        delete_file(pk)


def lock(collection_id: UUID) -> None:
    """Changes to which file holds a name take turns on the collection's row."""
    list(Collection.objects.select_for_update(no_key=True).filter(pk=collection_id).values("pk"))


@transaction.atomic
def remove_file(file: File) -> None:
    """Delete a file as its owner sees it: a pending one goes with the one that it replaces."""
    lock(file.collection_id)
    namesakes = File.objects.filter(collection=file.collection_id, name=file.name)
    going = namesakes if file.status == File.Status.PENDING else namesakes.filter(pk=file.pk)
    for pk in going.values_list("pk", flat=True):
        delete_file(pk)


@transaction.atomic
def delete_file(pk: int) -> None:
    # The lock keeps an indexer from adding chunks between their deletion and the file's.
    for file in File.objects.select_for_update().filter(pk=pk).only("pk"):
        file.delete()


@transaction.atomic
def delete_collection(collection: Collection) -> None:
    # A plain cascade would take no lock, and would load every file's content.
    lock(collection.pk)
    for pk in collection.files.order_by("pk").values_list("pk", flat=True):
        delete_file(pk)
    collection.delete()


def safe_name(name: str) -> str:
    """A relative name that is safe to show. Subfolders stay, since they tell files apart."""
    steps = (step.strip() for step in one_line(name).replace("\\", "/").split("/"))
    name = "/".join(step for step in steps if step.strip(".") and not step.endswith(":"))
    return name[-MAX_NAME:].lstrip("/") or "unnamed"


def _existing(path: str | Path) -> Path:
    resolved = Path(path).expanduser().resolve()
    if not (resolved.is_file() or resolved.is_dir()):
        raise FootnoteError(f"There is no file or folder at {path}. Check the path.")
    return resolved


def _documents(root: Path) -> Iterator[tuple[str, Path]]:
    if root.is_file():
        yield safe_name(root.name), root
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "__")))
        for path in (Path(folder, name) for name in sorted(names)):
            # Office keeps a lock file named ~$... beside each open document.
            hidden = path.name.startswith((".", "~$"))
            if not hidden and not NOT_DOCUMENTS.search(path.name) and path.is_file():
                yield safe_name(path.relative_to(root).as_posix()), path


def _unused(name: str, taken: Container[str]) -> str:
    stem, suffix = os.path.splitext(name)  # noqa: PTH122
    number = 1
    while name in taken:
        number += 1
        name = f"{stem} ({number}){suffix}"[-MAX_NAME:]
    return name


def _add_all(collection: Collection, paths: dict[str, Path]) -> list[File]:
    config = current_config()
    return [_add_from_disk(collection, name, path, config) for name, path in paths.items()]


def _add_from_disk(collection: Collection, name: str, path: Path, config: Config) -> File:
    try:
        return _store(collection, name, load_file(path, config))
    except FootnoteError as error:
        return _store(collection, name, b"", error=str(error))


def _store(collection: Collection, name: str, data: bytes, error: str = "") -> File:
    digest = hashlib.sha256(data).hexdigest()
    namesakes = collection.files.filter(name=name).defer("content")
    # A file that failed is tried again, since a limit may have been raised.
    same = namesakes.filter(sha256=digest).exclude(status=File.Status.FAILED)
    if (file := same.first()) and namesakes.count() == 1:
        return file
    with transaction.atomic():
        lock(collection.pk)
        file = same.first()
        for other in namesakes.exclude(status=File.Status.READY):
            if other != file:
                delete_file(other.pk)
        if file:
            return file
        file = collection.files.create(
            name=name,
            content=data,
            sha256=digest,
            size=len(data),
            status=File.Status.FAILED if error else File.Status.PENDING,
            error=error,
        )
    del file.content  # Loaded again on demand, so that a list of files does not hold them all.
    return file
