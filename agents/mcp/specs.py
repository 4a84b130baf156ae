"""An MCP server, and a tool as a server describes it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from jsonschema import Draft202012Validator, SchemaError

# Begins the name of a tool among a request's sources, and the address of what it returned.
PREFIX = "mcp:"
MOST_SCHEMA_PARTS = 5000


@dataclass(frozen=True)
class Server:
    """It has an `address` for streamable HTTP, or else a `command` to run with `variables`."""

    name: str
    address: str = field(default="", repr=False)
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    command: str = field(default="", repr=False)
    variables: dict[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    schema: dict[str, Any]
    read_only: bool

    @property
    def query_argument(self) -> str:
        """The one text that it needs, if a search could be made with that and change nothing."""
        fields = self.schema.get("properties", {})
        needed = self.schema.get("required") or [name for name in fields if name == "query"]
        only = fields.get(needed[0]) if len(needed) == 1 else None
        is_text = isinstance(only, dict) and only.get("type") == "string" and "enum" not in only
        return needed[0] if self.read_only and is_text else ""


def self_contained(schema: dict[str, Any]) -> dict[str, Any]:
    """The schema with its own references written out. Raises ValueError if it is unusable.

    Any other reference is dropped, since a validator would fetch it.
    """
    parts: Iterator[int] = iter(range(MOST_SCHEMA_PARTS))

    def visit(node: Any, within: tuple[str, ...]) -> Any:
        if next(parts, None) is None:
            raise ValueError("The schema of its arguments is too large.")
        if isinstance(node, list):
            return [visit(item, within) for item in node]
        if not isinstance(node, dict):
            return node
        kept = {
            key: visit(item, within)
            for key, item in node.items()
            if key not in ("$ref", "$dynamicRef", "$defs", "$schema", "$id")
        }
        reference = node.get("$ref")
        if not isinstance(reference, str) or reference in within or reference[:2] != "#/":
            return kept
        target: Any = schema
        for step in reference[2:].split("/"):
            target = target.get(step) if isinstance(target, dict) else None
        return (visit(target, (*within, reference)) if isinstance(target, dict) else {}) | kept

    try:
        whole: dict[str, Any] = {"properties": {}} | visit(schema, ()) | {"type": "object"}
        whole.pop("definitions", None)
        Draft202012Validator.check_schema(whole)
    except (SchemaError, RecursionError):
        raise ValueError("The schema of its arguments is not valid JSON Schema.") from None
    return whole
