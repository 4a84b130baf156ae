"""A sentence model in ONNX form that runs on this machine."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from agents.errors import FootnoteError, ServiceError
from agents.web.hub import model_file

TOKENIZER, GRAPHS = "tokenizer.json", ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
MOST_TOKENS = 256
WAY_OUT = "set FOOTNOTE_EMBEDDING_MODEL to a folder that holds an ONNX sentence model, or to off."


class LocalModel:
    def __init__(self, name: str) -> None:
        folder = Path(name).expanduser()
        if not folder.is_dir():
            folder = _cached(name) or _download(name)
        options = onnxruntime.SessionOptions()
        # Half of the cores stay free for pages and runs.
        options.intra_op_num_threads = min(max((os.cpu_count() or 1) // 2, 1), 4)
        options.log_severity_level = 3
        try:
            graph = next(folder / file for file in GRAPHS if (folder / file).is_file())
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._inputs = [each.name for each in self._session.get_inputs()]
            self._encode("A first try.")
        except Exception as error:  # Both libraries raise plain exceptions.
            raise ServiceError(
                f"The embedding model {name} could not be loaded: it needs a working {TOKENIZER} "
                f"and {' or '.join(GRAPHS)}. Mend those, or {WAY_OUT}"
            ) from error

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        # One at a time: in a batch, a quantised model's vectors depend on their neighbours.
        return np.stack([self._encode(text) for text in texts])

    def _encode(self, text: str) -> np.ndarray:
        ids = np.array([list(self._tokenizer.encode(text).ids)], dtype=np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        return output.mean(axis=0) if output.ndim == 2 else output


def _cached(name: str) -> Path | None:
    """A model is downloaded once; after that nothing is asked of the network."""
    from huggingface_hub import try_to_load_from_cache

    try:
        tokenizer, *graphs = (try_to_load_from_cache(name, file) for file in (TOKENIZER, *GRAPHS))
    except ValueError:
        raise ServiceError(
            f"{name} is neither a folder nor a model's name. Correct it, or {WAY_OUT}"
        ) from None
    is_whole = isinstance(tokenizer, str) and any(isinstance(graph, str) for graph in graphs)
    return Path(tokenizer).parent if is_whole else None


def _download(name: str) -> Path:
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    try:
        folder = model_file(name, TOKENIZER).parent
        for graph in GRAPHS:
            try:
                model_file(name, graph)
                break
            except EntryNotFoundError as error:
                if isinstance(error, LocalEntryNotFoundError):
                    raise
    except FootnoteError:
        raise
    except Exception as error:  # The client raises its own errors and those of its HTTP library.
        raise ServiceError(
            f"The embedding model {name} could not be downloaded ({type(error).__name__}). "
            f"Check the name and the network, or {WAY_OUT}"
        ) from error
    return folder
