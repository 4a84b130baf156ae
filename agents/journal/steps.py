"""What a run hands to its ledger, and gets back after a restart."""

import hashlib
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal


def fingerprint(*parts: object) -> str:
    """A key that is the same for the same parts, in any process."""
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


@dataclass
class Event:
    key: str
    type: str
    agent: str
    message: str
    data: dict[str, Any]


@dataclass
class Step:
    """An entry of the trajectory. With a `key`, its output is replayed when the call recurs."""

    kind: Literal["model", "route", "tool", "search", "read"]
    name: str
    agent: str = ""
    input: Any = None
    output: Any = None
    error: str = ""
    key: str = ""
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    seconds: float = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None


@dataclass(frozen=True)
class Allowance:
    """What is left of a budget. None means that there is no such limit."""

    tokens: int | None = None
    cost: float | None = None
