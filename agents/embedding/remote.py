"""An embedding model at the chat model's endpoint."""

from collections.abc import Sequence

import numpy as np
import openai

from agents.errors import ServiceError
from agents.web.network import client_options, obstacle

TIMEOUT_SECONDS = 60
# Within the context of the smallest models that servers offer.
MOST_CHARS = 1500


class RemoteModel:
    def __init__(self, name: str, base_url: str, api_key: str) -> None:
        if not (base_url or api_key):
            raise ServiceError(
                f"FOOTNOTE_EMBEDDING_MODEL names {name}, a model at the chat endpoint, but there "
                "is none. Set OPENAI_BASE_URL or OPENAI_API_KEY."
            )
        self.name = name
        self._address = base_url or "https://api.openai.com/v1"
        self._client = openai.OpenAI(
            api_key=api_key or "unused",
            base_url=self._address,
            http_client=openai.DefaultHttpxClient(**client_options(self._address)),
            timeout=TIMEOUT_SECONDS,
        )

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        try:
            reply = self._client.embeddings.create(
                model=self.name, input=[t[:MOST_CHARS] for t in texts], encoding_format="float"
            )
            rows = [item.embedding for item in sorted(reply.data, key=lambda item: item.index)]
            vectors = np.array(rows, dtype=np.float32)
        except openai.APIStatusError as error:
            raise self._failure(f"answered HTTP {error.status_code}") from None
        except openai.APIConnectionError as error:
            if stopped := obstacle(error, self._address):
                problem = f"The embedding model {self.name} could not be reached."
                raise ServiceError(f"{problem} {stopped}") from None
            raise self._failure("could not be reached") from None
        except (openai.OpenAIError, AttributeError, TypeError, ValueError):
            raise self._failure("sent no embeddings") from None
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise self._failure("sent no embeddings")
        return vectors

    def _failure(self, cause: str) -> ServiceError:
        return ServiceError(
            f"The endpoint of the embedding model {self.name} {cause}. "
            "Check FOOTNOTE_EMBEDDING_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY."
        )
