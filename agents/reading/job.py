"""What the server and its reading processes send each other.

These are plain data classes, so that a reading process need not load pydantic.
"""

import json
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any, Literal

from agents.errors import LimitExceeded, UnreadableFile
from agents.reading.outline import Block

MEGABYTE = 1024 * 1024
SIZES = struct.Struct("!QQ")
# Passages to cite, data to compute on, or a document with its markup, to audit.
Want = Literal["text", "tables", "authored"]


@dataclass(frozen=True)
class Job:
    """One file to read, and the limits that apply to it."""

    want: Want
    name: str
    max_mb: float
    max_pages: int
    max_unpacked_mb: float
    timeout: float
    timeout_setting: str = "FOOTNOTE_FILE_TIMEOUT"
    url: str = ""
    media_type: str = ""
    depth: int = 0  # Of an attachment within messages.

    def unreadable(self, cause: str) -> UnreadableFile:
        return UnreadableFile(f"{self.name} {cause}")

    def damaged(self) -> UnreadableFile:
        return self.unreadable("is damaged or incomplete. Save or download it again.")

    def encrypted(self) -> UnreadableFile:
        return self.unreadable("is encrypted. Save a copy without the password and use that.")

    def empty(self) -> UnreadableFile:
        return self.unreadable("is empty: it holds no text. Check that it is the right file.")

    def over_limit(self, cause: str, setting: str) -> LimitExceeded:
        return LimitExceeded(
            f"{self.name} {cause}. Split it into smaller files or raise {setting}."
        )


@dataclass
class Extract:
    """A file's text, as blocks by page number. Files without pages use `None`.

    `anchors` pairs each address that it links to with the words that stood for it.
    `recognised` names the pages whose text comes from OCR.
    """

    pages: Mapping[int | None, Sequence[Block]]
    title: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    anchors: list[tuple[str, str]] = field(default_factory=list)
    warning: str = ""
    recognised: set[int | None] = field(default_factory=set)


def send(pipe: IO[bytes], message: dict[str, Any], data: bytes = b"") -> None:
    # JSON and not pickle: a process that has parsed a hostile file is not to be trusted.
    head = json.dumps(message, ensure_ascii=False).encode(errors="replace")
    pipe.write(SIZES.pack(len(head), len(data)))
    pipe.write(head)
    pipe.write(data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[dict[str, Any], bytes]:
    """Read one message. Raises EOFError if the other side has gone."""
    head_size, data_size = SIZES.unpack(_read(pipe, SIZES.size))
    return json.loads(_read(pipe, head_size)), _read(pipe, data_size)


def _read(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data
