"""Getting the answer out of what a model wrote."""

import json
import re
from functools import lru_cache
from typing import Any

import json_repair
from pydantic import BaseModel

TAG = r"(?:think|thinking|reasoning)"
# An escaped tag is quoted from a source.
THOUGHT = re.compile(rf"(?<!\\)<{TAG}>.*?(?:</{TAG}>|\Z)", re.S | re.I)
THOUGHT_END = re.compile(rf"(?<!\\)</{TAG}>", re.I)


def without_thoughts(text: str) -> str:
    """Drop reasoning, whether it is closed, cut off, or opened by the server's own template."""
    return THOUGHT_END.split(THOUGHT.sub("", text))[-1].strip()


def read_json(text: str) -> Any:
    """Parse JSON that may be fenced, wrapped in prose, cut off or slightly wrong."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    try:
        value = json_repair.loads(text[max(text.find("{"), 0) :])
    except (ValueError, RecursionError):
        return None
    return value[0] if isinstance(value, list) and value else value


def without_last(value: Any) -> Any:
    """JSON that was cut off, less the item that was being written."""
    if isinstance(value, list):
        return value[:-1]
    if isinstance(value, dict) and value:
        *before, (name, last) = value.items()
        return dict(before) | ({name: without_last(last)} if isinstance(last, list | dict) else {})
    return value


def clip_to(value: Any, schema: dict[str, Any]) -> Any:
    """Cut strings and lists to the schema's bounds, which many servers do not enforce."""
    if isinstance(value, str):
        return value[: schema.get("maxLength")]
    if isinstance(value, list):
        return [clip_to(item, schema.get("items", {})) for item in value[: schema.get("maxItems")]]
    if isinstance(value, dict):
        fields = schema.get("properties", {})
        return {name: clip_to(item, fields.get(name, {})) for name, item in value.items()}
    return value


@lru_cache(maxsize=256)
def lean_schema(model: type[BaseModel]) -> dict[str, Any]:
    """A JSON schema with references written out and titles gone: fewer tokens, fewer refusals."""
    schema = model.model_json_schema()

    def visit(node: Any, within: tuple[str, ...], is_fields: bool = False) -> Any:
        if isinstance(node, list):
            return [visit(item, within) for item in node]
        if not isinstance(node, dict):
            return node
        if is_fields:
            return {name: visit(field, within) for name, field in node.items()}
        if "$ref" in node:
            name = node["$ref"].rpartition("/")[2]
            return {} if name in within else visit(schema["$defs"][name], (*within, name))
        kept = {key: item for key, item in node.items() if key not in ("title", "$defs")}
        return {key: visit(item, within, key == "properties") for key, item in kept.items()}

    lean: dict[str, Any] = visit(schema, ())
    return lean
