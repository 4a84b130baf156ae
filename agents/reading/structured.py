"""JSON and JSON Lines, as one line for each record."""

import json
import re
from collections.abc import Iterator
from typing import Any

from agents.reading.job import Extract
from agents.reading.plain import read_plain

ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")


def read_json(text: str) -> Extract:
    """What is not quite JSON, such as a file with comments, is read as it was written."""
    for documents in ([text], filter(str.strip, text.split("\n"))):
        try:
            # Figures stay as they were written.
            values = [json.loads(one, parse_float=str, parse_int=str) for one in documents]
            return Extract({None: list(_lines(values, ""))})
        except (ValueError, RecursionError):
            continue
    return read_plain(ESCAPES.sub(lambda escaped: json.loads(f'"{escaped[0]}"'), text))


def _lines(value: Any, path: str) -> Iterator[str]:
    lead = f"{path}: " if path else ""
    if _is_flat(value):
        yield lead + _written(value)
    elif isinstance(value, list):
        for item in value:
            yield from _lines(item, path)
    else:
        flat = [f"{name}: {_written(item)}" for name, item in value.items() if _is_flat(item)]
        if flat:
            yield (f"{path} > " if path else "") + "; ".join(flat)
        # A record's first field tells whose the records within it are.
        owner = " > ".join(filter(None, [path, flat[0][:60] if flat else ""]))
        for name, item in value.items():
            if not _is_flat(item):
                yield from _lines(item, f"{owner} > {name}" if owner else name)


def _is_flat(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return not any(isinstance(item, dict | list) for item in items)


def _written(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_written, value))
    return value if isinstance(value, str) else json.dumps(value)
