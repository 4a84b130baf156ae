"""Saying in a sentence what to change, where a validator speaks of inputs, types and schemas."""

from collections.abc import Mapping
from typing import Any

# By JSON Schema's keyword.
ADVICE = {
    "required": "This is needed.",
    "minimum": "Give {} or more.",
    "maximum": "Give {} or less.",
    "exclusiveMinimum": "Give more than {}.",
    "exclusiveMaximum": "Give less than {}.",
    "minLength": "Write at least {} character{s}.",
    "maxLength": "Write at most {} character{s}.",
    "minItems": "Give at least {}.",
    "maxItems": "Give at most {}.",
    "enum": "Choose one of: {}.",
    "additionalProperties": "There is no such field.",
}
TYPES = {
    "int": "a whole number",
    "integer": "a whole number",
    "float": "a number",
    "finite": "a number",
    "number": "a number",
    "bool": "true or false",
    "boolean": "true or false",
    "string": "text",
    "list": "a list",
    "tuple": "a list",
    "array": "a list",
    "dict": "a JSON object",
    "model": "a JSON object",
    "object": "a JSON object",
    "json": "valid JSON",
    "date": "a date such as 2025-01-31",
}
# Pydantic's name for each keyword, and for its limit.
PYDANTIC = {
    "missing": ("required", ""),
    "greater_than_equal": ("minimum", "ge"),
    "less_than_equal": ("maximum", "le"),
    "greater_than": ("exclusiveMinimum", "gt"),
    "less_than": ("exclusiveMaximum", "lt"),
    "string_too_short": ("minLength", "min_length"),
    "string_too_long": ("maxLength", "max_length"),
    "too_short": ("minItems", "min_length"),
    "too_long": ("maxItems", "max_length"),
    "literal_error": ("enum", "expected"),
    "enum": ("enum", "expected"),
    "extra_forbidden": ("additionalProperties", ""),
}


def explain(error: Mapping[str, Any]) -> str:
    """The advice for one of a pydantic `ValidationError`'s errors."""
    kind, context = error["type"], error.get("ctx", {})
    if kind in ("value_error", "assertion_error"):
        # A validator's own words.
        words = str(context["error"]).rstrip(".")
        return f"{words[:1].upper()}{words[1:]}."
    if kind in PYDANTIC:
        keyword, limit = PYDANTIC[kind]
        return advice(keyword, context.get(limit))
    return advice("type", "" if "pattern" in kind else kind.partition("_")[0])


def advice(keyword: object, limit: Any) -> str:
    """The advice for a value that breaks this keyword of a JSON schema."""
    if keyword == "type" and str(limit) in TYPES:
        return f"Give {TYPES[limit]}."
    shown = ", ".join(map(str, limit)) if isinstance(limit, list) else limit
    template = ADVICE.get(str(keyword), "This is not in the form that is expected.")
    shown = f"{shown:g}" if isinstance(shown, float) else shown
    return template.format(shown, s="" if limit == 1 else "s")
