"""Finding the chunks that are nearest to a query in meaning.

A block holds its chunks' ids, then their vectors in eight bits a number. Every vector is
compared with the query, which is exact and needs no extension of the database.
"""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING
from uuid import UUID

from agents.embedding.embedder import embedder_for
from agents.errors import ServiceError
from reports.configuration.current import current_config
from reports.models import VectorBlock

if TYPE_CHECKING:
    from numpy import ndarray

# The cosine below which a chunk is on another subject, however near it is beside the others.
LEAST_CLOSENESS = 0.25
PATIENCE_SECONDS = 10
KEPT_BYTES, AT_A_TIME = 100 * 2**20, 500

_queries = ThreadPoolExecutor(2, "queries")
_kept: OrderedDict[UUID, bytes] = OrderedDict()
_keeping = threading.Lock()


def pack(chunks: Sequence[int], vectors: "ndarray") -> bytes:
    import numpy as np

    scales = np.maximum(np.abs(vectors).max(axis=1), 1e-9) / 127
    numbers = np.rint(vectors / scales[:, None]).astype("i1")
    return np.array(chunks, "<i8").tobytes() + scales.astype("<f4").tobytes() + numbers.tobytes()


class Meaning:
    """One query's comparison. The query is embedded in the background, from the start."""

    def __init__(self, collection_ids: Sequence[UUID], query: str) -> None:
        self._blocks: dict[UUID, int] = {}
        self._query: Future[ndarray] | None = None
        self._compared: ndarray | None = None
        embedder = embedder_for(current_config())
        if embedder and not embedder.is_resting and embedder.understands(query):
            blocks = VectorBlock.objects.filter(
                file__collection__in=collection_ids, model=embedder.name
            )
            self._blocks = dict(blocks.values_list("pk", "count"))
            if self._blocks:
                self._query = _queries.submit(embedder.embed, [query])

    def nearest(self, most: int) -> list[int]:
        """The ids of the nearest chunks, nearest first. None, if the embedder cannot say."""
        if self._query is None:
            return []
        import numpy as np

        blocks = _load(list(self._blocks))
        try:
            (query,) = self._query.result(PATIENCE_SECONDS)
        except (ServiceError, TimeoutError):
            return []
        ids, closeness = [np.empty(0, "<i8")], [np.empty(0, "<f4")]
        for pk, data in blocks.items():
            count = self._blocks[pk]
            # An endpoint may put a model of another size behind the same name.
            if len(data) == count * (12 + len(query)):
                numbers = np.frombuffer(data, "i1", offset=12 * count).reshape(count, -1)
                scales = np.frombuffer(data, "<f4", count, 8 * count)
                ids.append(np.frombuffer(data, "<i8", count))
                closeness.append(numbers.astype("f4").dot(query) * scales)
        chunks, scores = np.concatenate(ids), np.concatenate(closeness)
        self._compared = np.sort(chunks)
        near = np.flatnonzero(scores >= LEAST_CLOSENESS)
        return list(chunks[near[np.lexsort((chunks[near], -scores[near]))[:most]]].tolist())

    def covers(self, chunk: int) -> bool:
        """Whether `nearest` had a vector for this chunk."""
        if self._compared is None:
            return False
        place = self._compared.searchsorted(chunk)
        return bool(place < len(self._compared) and self._compared[place] == chunk)


def _load(wanted: list[UUID]) -> dict[UUID, bytes]:
    with _keeping:
        found = {pk: _kept[pk] for pk in wanted if pk in _kept}
        for pk in found:
            _kept.move_to_end(pk)
    missing = [pk for pk in wanted if pk not in found]
    for start in range(0, len(missing), AT_A_TIME):
        blocks = VectorBlock.objects.filter(pk__in=missing[start : start + AT_A_TIME])
        loaded = {pk: bytes(data) for pk, data in blocks.values_list("pk", "data")}
        found |= loaded
        with _keeping:
            _kept.update(loaded)
            excess = sum(map(len, _kept.values())) - KEPT_BYTES
            while excess > 0:
                excess -= len(_kept.popitem(last=False)[1])
    return found
