"""Turning a tool's result into hits that can be cited."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from agents.errors import ServiceError
from agents.evidence.records import Hit
from agents.journal.steps import fingerprint
from agents.mcp.specs import PREFIX
from agents.reading.structured import read_json

if TYPE_CHECKING:
    from mcp.types import CallToolResult

MOST_CHARACTERS = 1_000_000
TITLES, LINKS = ("title", "subject"), ("url", "uri", "link")
BODIES = ("text", "content", "body", "snippet", "excerpt", "summary")


def hits_in(result: "CallToolResult", server: str, tool: str, asked: str = "") -> list[Hit]:
    """A record with a title is a source of its own, and all else makes up one more.

    `asked` gives the arguments, without which an answer such as "12.5" says nothing. No address
    is a web address, even where a record has one: what a server returns is private.
    """
    texts = list(filter(str.strip, _texts(result)))
    if result.is_error:
        raise ServiceError(f"The MCP server {server} refused the call: {' '.join(texts)[:600]}")
    if sum(map(len, texts)) > MOST_CHARACTERS:
        limit = f"{MOST_CHARACTERS:,} characters"
        raise ServiceError(f"The MCP server {server} returned more than {limit}. Ask for less.")
    if not texts and any(block.type != "text" for block in result.content):
        raise ServiceError(f"The MCP server {server} returned no text, and only text is cited.")

    def hit(title: str, place: str, text: str, key: object) -> Hit:
        url = f"{PREFIX}{server}:{fingerprint(title, place, key)[:12]}/MCP server {server}, {place}"
        return Hit(url=url, title=title, text=text)

    hits, rest = [], []
    for record in (record for text in texts for record in _records(text)):
        if isinstance(record, dict) and (title := _first(record, TITLES)):
            place = _first(record, LINKS)[:500] or tool
            hits.append(hit(title, place, _written(record), record.get("id")))
        elif text := _written(record):
            rest.append(text)
    title = f"{tool} ({asked[:200]})" if asked else f"{server}: {tool}"
    return hits + ([hit(title, tool, "\n\n".join(rest), asked)] if rest else [])


def _texts(result: "CallToolResult") -> Iterator[str]:
    structured = result.structured_content
    if structured and not any(block.type == "text" for block in result.content):
        yield json.dumps(structured)
    for block in result.content:
        if block.type == "text":
            yield block.text
        elif block.type == "resource":
            yield getattr(block.resource, "text", "")
        elif block.type == "resource_link":
            link = {"name": block.title or block.name, "uri": block.uri, "text": block.description}
            yield json.dumps(link)


def _records(text: str) -> list[Any]:
    try:
        # Figures stay as they were written.
        value = json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
    except (ValueError, RecursionError):
        return [text]
    if isinstance(value, dict) and not _first(value, TITLES):
        for name, items in value.items():
            # As in {"results": [...], "total": 40}.
            if isinstance(items, list) and all(_first(item, TITLES) for item in items):
                return [*items, {key: item for key, item in value.items() if key != name}]
    return value if isinstance(value, list) else [value]


def _first(record: Any, names: tuple[str, ...]) -> str:
    values = map(record.get, names) if isinstance(record, dict) else ()
    return next((value.strip() for value in values if isinstance(value, str) and value.strip()), "")


def _written(record: Any) -> str:
    """Its prose as paragraphs, then its other fields by name."""
    if isinstance(record, str) or record in (None, [], {}):
        return record or ""
    prose = {}
    if isinstance(record, dict):
        prose = {name: record[name] for name in BODIES if isinstance(record.get(name), str)}
        record = {k: v for k, v in record.items() if k not in prose and v not in (None, "", [])}
    fields = read_json(json.dumps(record)).pages[None] if record != {} else []
    return "\n\n".join([*prose.values(), *map(str, fields)]).strip()
