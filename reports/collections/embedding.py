"""Giving chunks their vectors, a block at a time, so that a restart loses next to nothing."""

from collections.abc import Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet, Sum

from agents.embedding.embedder import Embedder
from agents.errors import ServiceError
from reports.collections.indexing import OUTDATED, index_some
from reports.collections.meaning import pack
from reports.collections.turns import Pulse, turn_at
from reports.models import Chunk, Collection, File, VectorBlock

BLOCK = 64


def collections_to_embed(embedder: Embedder) -> set[UUID]:
    return set(_due(embedder).values_list("collection", flat=True).distinct())


def complete(collection_ids: Iterable[UUID], embedder: Embedder | None, pulse: Pulse) -> None:
    """Do here all that the queues would do. Raises ServiceError if the embedder fails."""
    for pk in collection_ids:
        while index_some(pk, pulse):
            pass
        while embedder and embed_some(pk, pulse, embedder):
            pass


def embed_some(collection_id: UUID, pulse: Pulse, embedder: Embedder) -> bool:
    """Embed one block. False if there was nothing to do."""
    with turn_at(("embed", collection_id), pulse):
        due = _due(embedder).filter(collection=collection_id)
        if not (found := due.values_list("pk", "generation")[:1]):
            return False
        ((file, generation),) = found
        blocks = VectorBlock.objects.filter(file=file)
        start = blocks.filter(model=embedder.name).aggregate(n=Sum("count", default=0))["n"]
        rest = Chunk.objects.filter(file=file, generation=generation, position__gte=start)
        chunks = list(rest.order_by("position").only("heading", "text")[:BLOCK])
        data = _vectors(chunks, embedder, collection_id)
        with transaction.atomic():
            unchanged = due.filter(pk=file, generation=generation)
            if unchanged.select_for_update().values_list("pk"):
                if chunks:
                    place = {"file_id": file, "model": embedder.name, "start": start}
                    block = VectorBlock(**place, count=len(chunks), data=data)
                    # Another process may have been quicker.
                    VectorBlock.objects.bulk_create([block], ignore_conflicts=True)
                if len(chunks) < BLOCK:
                    blocks.exclude(model=embedder.name).delete()
                    unchanged.update(embedded_with=embedder.name)
    return True


def progress(collection_ids: Iterable[UUID], embedder: Embedder) -> tuple[int, int]:
    """How many chunks have their vector, of those that the embedder can understand."""
    files = _understood(embedder).filter(collection__in=list(collection_ids)).values("pk")
    blocks = VectorBlock.objects.filter(file__in=files, model=embedder.name)
    done = blocks.aggregate(n=Sum("count", default=0))["n"]
    return done, Chunk.objects.filter(file__in=files).count()


def _vectors(chunks: list[Chunk], embedder: Embedder, collection_id: UUID) -> bytes:
    if not chunks:
        return b""
    collection = Collection.objects.filter(pk=collection_id)
    try:
        vectors = embedder.embed([f"{chunk.heading}\n{chunk.text}".strip() for chunk in chunks])
    except ServiceError as error:
        collection.update(embedding_error=str(error))
        raise
    collection.exclude(embedding_error="").update(embedding_error="")
    return pack([chunk.pk for chunk in chunks], vectors)


def _understood(embedder: Embedder) -> QuerySet[File]:
    files = File.objects.filter(status=File.Status.READY).order_by()
    return files.filter(language__in=embedder.languages) if embedder.languages else files


def _due(embedder: Embedder) -> QuerySet[File]:
    return _understood(embedder).exclude(OUTDATED).exclude(embedded_with=embedder.name)
