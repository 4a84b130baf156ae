"""Making a paper's values safe to lay out in any format."""

import re
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from agents.paper.draft import Block, Bullets, Figure, Table, sentences_in
from agents.paper.plain import one_line, plain_lines


def in_utc(moment: datetime) -> datetime:
    # The checksum must not depend on the time zone of whoever downloads the text.
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def cleaned(value: Any, key: object = None) -> Any:
    match value:
        case {"kind": "code", "text": str(text)}:
            return value | {"text": plain_lines(text), "language": one_line(value["language"])}
        case dict() if key == "series":
            series: dict[str, Any] = {}
            for name, numbers in value.items():
                name = one_line(name)
                while name in series:
                    name += "′"
                series[name] = numbers
            return series
        case dict():
            return {name: cleaned(item, name) for name, item in value.items()}
        case list() | tuple():
            return [cleaned(item) for item in value]
        case datetime():
            return in_utc(value)
        case str() if key == "url" and value.startswith(("http://", "https://")):
            return re.sub(r'[\s<>"\\`]', lambda found: quote(found[0]), one_line(value))
        case str():
            return one_line(value)
    return value


def has_text(block: Block) -> bool:
    if block.kind == "heading" or block.kind == "code":
        return bool(block.text)
    if isinstance(block, Table):
        return bool(block.rows or any(block.header))
    return isinstance(block, Figure) or any(s.text or s.passages for s in sentences_in(block))


def squared(block: Block) -> Block:
    if isinstance(block, Bullets):
        block.items = [item for item in block.items if has_text(item)]
    if isinstance(block, Table):
        for row in block.rows:
            row.cells = row.cells or [row.text]
        lines = [block.header, *(row.cells for row in block.rows)]
        width = max(map(len, lines))
        for cells in lines:
            cells += [""] * (width - len(cells))
    return block
