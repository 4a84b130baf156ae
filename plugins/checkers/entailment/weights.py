"""Reading a model's files from a folder or from Hugging Face."""

import json
from pathlib import Path

import numpy as np

from agents.api import FootnoteError, ServiceError, model_file

FILES = ["config.json", "tokenizer.json", "model.safetensors"]
_TYPES = {"F16": np.float16, "F32": np.float32}


def model_folder(name: str) -> Path:
    """A model is downloaded once; after that nothing is asked of the network."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _download(name)
    if missing := [file for file in FILES if not (folder / file).is_file()]:
        raise ServiceError(
            f"The model {name} has no {' or '.join(missing)}. "
            "Set FOOTNOTE_ENTAILMENT_MODEL to a DeBERTa-v3 entailment model."
        )
    return folder


def read_tensors(file: Path) -> dict[str, np.ndarray]:
    """Map a safetensors file into memory, so that only the word vectors in use are ever read."""
    data = np.memmap(file, dtype=np.uint8, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    tensors = {}
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if entry.get("dtype") in _TYPES:
            first, last = entry["data_offsets"]
            values = data[start + first : start + last].view(_TYPES[entry["dtype"]])
            tensors[name] = values.reshape(entry["shape"])
    return tensors


def _download(name: str) -> Path:
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(name, file) for file in FILES]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        downloaded = [model_file(name, file) for file in FILES]
        return downloaded[0].parent
    except FootnoteError:
        raise
    except Exception as error:  # The client raises its own errors and those of its HTTP library.
        raise ServiceError(
            f"The model {name} could not be downloaded ({type(error).__name__}). Check the name "
            "and the network, or set FOOTNOTE_ENTAILMENT_MODEL to a folder that holds it."
        ) from error
