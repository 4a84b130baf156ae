"""The model that FOOTNOTE_EMBEDDING_MODEL names. Its libraries are imported on first use."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from agents.config import Config
from agents.errors import ServiceError
from agents.text.language import detect_language

if TYPE_CHECKING:
    from numpy import ndarray

logger = logging.getLogger(__name__)

AT_ENDPOINT = "endpoint:"
# After a failure, searches go by words for this long and do not each wait for the same error.
REST_SECONDS = 120

Encoder = Callable[[Sequence[str]], "ndarray"]


class Embedder:
    """Turns texts into vectors of length one. Any thread may use it."""

    def __init__(self, name: str, languages: Sequence[str], load: Callable[[], Encoder]) -> None:
        self.name, self.languages = name, languages
        self._load, self._loading = load, threading.Lock()
        self._encode: Encoder | None = None
        self._failure, self._failed_at = "", 0.0

    def knows(self, language: str) -> bool:
        return not self.languages or language in self.languages

    def understands(self, query: str) -> bool:
        return bool(query.strip()) and self.knows(detect_language(query))

    @property
    def problem(self) -> str:
        """Why the last attempt failed, if it did."""
        return self._failure

    @property
    def is_resting(self) -> bool:
        return bool(self._failure) and time.monotonic() < self._failed_at + REST_SECONDS

    def embed(self, texts: Sequence[str]) -> "ndarray":
        """A row for each text. Raises ServiceError if the model cannot be had."""
        import numpy as np

        try:
            vectors = self._encoder()(texts).astype(np.float32)
        except ServiceError as error:
            if not self.is_resting:
                if str(error) != self._failure:
                    logger.warning("Searching by words alone. %s", error)
                self._failure, self._failed_at = str(error), time.monotonic()
            raise
        self._failure = ""
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

    def _encoder(self) -> Encoder:
        with self._loading:
            if self.is_resting:
                raise ServiceError(self._failure)
            self._encode = self._encode or self._load()
            return self._encode


def embedder_for(config: Config) -> Embedder | None:
    """The process's embedder for these settings, or None if it is turned off."""
    name = config.embedding_model
    if name.lower() == "off":
        return None
    return _embedder(name, config.embedding_languages, config.base_url, config.api_key)


@lru_cache(maxsize=2)
def _embedder(name: str, languages: tuple[str, ...], base_url: str, api_key: str) -> Embedder:
    is_local = not name.startswith(AT_ENDPOINT) and (
        "/" in name or Path(name).expanduser().is_dir()
    )

    def load() -> Encoder:
        if is_local:
            from agents.embedding.local import LocalModel

            return LocalModel(name).encode
        from agents.embedding.remote import RemoteModel

        return RemoteModel(name.removeprefix(AT_ENDPOINT), base_url, api_key).encode

    if not languages and is_local and "multilingual" not in name.lower():
        languages = ("en",)
    return Embedder(name, () if "all" in languages else languages, load)
