"""Ranking by words and by meaning together."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from agents.config import Config
from agents.embedding.embedder import Embedder, embedder_for
from agents.errors import ServiceError

if TYPE_CHECKING:
    from numpy import ndarray

# Reciprocal rank fusion. The smaller this is, the more a first place in one ranking counts.
RANK_OFFSET = 20
PATIENCE_SECONDS = 3.0
REMEMBERED, AT_A_TIME = 10_000, 16

# All runs share one thread, so that embedding takes no more of the machine when they are many.
_thread = ThreadPoolExecutor(1, "embedding")
_vectors: OrderedDict[tuple[str, str], "ndarray"] = OrderedDict()


def place_score(place: int) -> float:
    """What a place in one ranking, counted from 0, adds to a text's score."""
    return 1 / (RANK_OFFSET + place)


async def rerank(query: str, texts: Sequence[str], config: Config) -> list[int]:
    """The positions of a few dozen `texts`, best first. Give them in their order by words.

    That order stays if there is no embedder, if it does not know the languages, or if it has
    not finished within a few seconds.
    """
    given, embedder = list(range(len(texts))), embedder_for(config)
    if len(texts) < 2 or not embedder or embedder.is_resting or not embedder.understands(query):
        return given
    deadline = time.monotonic() + PATIENCE_SECONDS
    work = _thread.submit(_by_meaning, embedder, query, texts, deadline)
    try:
        places = await asyncio.wait_for(asyncio.wrap_future(work), PATIENCE_SECONDS)
    except (TimeoutError, ServiceError):
        return given
    return sorted(given, key=lambda n: -place_score(n) - place_score(places.get(n, n)))


def _by_meaning(
    embedder: Embedder, query: str, texts: Sequence[str], deadline: float
) -> dict[int, int]:
    """New places for the texts that the embedder understands, among those that they hold now."""
    known = [n for n, text in enumerate(texts) if embedder.understands(text)]
    keys = [(embedder.name, text) for text in (query, *(texts[n] for n in known))]
    missing = [key for key in dict.fromkeys(keys) if key not in _vectors]
    for start in range(0, len(missing), AT_A_TIME):
        if time.monotonic() > deadline:
            raise TimeoutError
        batch = missing[start : start + AT_A_TIME]
        _vectors.update(zip(batch, embedder.embed([text for _, text in batch]), strict=True))
    wanted, *vectors = (_vectors[key] for key in keys)
    for key in keys:
        _vectors.move_to_end(key)
    while len(_vectors) > REMEMBERED:
        _vectors.popitem(last=False)
    closeness = {n: float(vector @ wanted) for n, vector in zip(known, vectors, strict=True)}
    return dict(zip(sorted(known, key=lambda n: -closeness[n]), known, strict=True))
