"""HTTP details common to service calls and the page reader."""

import math
import re
import zlib
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from importlib.metadata import version

import httpx

MB = 2**20
ROBOT_NAME = "Footnote"
GZIP_MAGIC = b"\x1f\x8b"
INFLATE_STEP = 256 * 1024


def base_headers() -> dict[str, str]:
    # Only encodings that `read_body` can inflate a step at a time.
    return {"User-Agent": _user_agent(), "Accept-Encoding": "gzip, deflate"}


@cache
def _user_agent() -> str:
    return f"{ROBOT_NAME}/{version('footnote-research')} (self-hosted research assistant)"


def is_addressable(url: httpx.URL) -> bool:
    """httpx takes any number for a port, and escapes stray characters in a host."""
    has_host = re.fullmatch(rb"[\w.:-]+", url.raw_host) is not None
    return has_host and (url.port is None or 0 < url.port < 2**16)


def is_passing(status: int) -> bool:
    """Whether a status tells of trouble that may be over by the next try."""
    return status in (408, 429) or 500 <= status <= 599


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The wait that a Retry-After header names, as seconds or as a date."""
    value = headers.get("retry-after", "")
    try:
        seconds = float(value)
    except ValueError:
        try:
            when = parsedate_to_datetime(value)
            seconds = (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
        except (ValueError, OverflowError):
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """An error, then what caused it, and so on."""
    while error is not None:
        yield error
        # httpcore hides the chain, and passes the cause as an argument.
        wrapped = next((arg for arg in error.args if isinstance(arg, BaseException)), None)
        error = error.__cause__ or wrapped


async def read_body(response: httpx.Response, limit: int) -> tuple[bytes, bool]:
    """Return at most `limit` bytes of a streamed body, decompressed, and whether that is all.

    httpx inflates each chunk whole, which lets a small reply fill the memory.
    """
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding in ("br", "zstd", "compress") or "," in encoding:
        raise httpx.DecodingError("it is compressed in a way that was not asked for")
    inflater = _Inflater() if encoding in ("gzip", "x-gzip", "deflate") else None
    body, received = bytearray(), 0
    async for chunk in response.aiter_raw():
        received += len(chunk)
        if inflater:
            inflater.feed(chunk, body, limit)
        else:
            body += chunk
        # A compressed stream can also run on for ever and yield nothing.
        if len(body) > limit or received > 2 * limit + 1024:
            del body[limit:]
            return bytes(body), False
    if inflater and received and not inflater.finished:
        raise httpx.DecodingError("its compressed data is cut short")
    return bytes(body), True


class _Inflater:
    """Reads gzip of one or more members, zlib, and the bare deflate that some servers send."""

    def __init__(self) -> None:
        self.stream: zlib._Decompress | None = None
        self.waiting = b""

    @property
    def finished(self) -> bool:
        return self.stream is not None and self.stream.eof

    def feed(self, chunk: bytes, body: bytearray, limit: int) -> None:
        """Add to `body`, stopping one step past `limit` at the latest."""
        self.waiting += chunk
        while len(body) <= limit:
            if self.stream is None or self.stream.eof:
                if len(self.waiting) < 2:
                    return
                is_gzip = self.waiting.startswith(GZIP_MAGIC)
                if self.stream and not is_gzip:
                    self.waiting = b""  # Padding after the end.
                    return
                is_zlib = self.waiting[0] & 15 == 8 and int.from_bytes(self.waiting[:2]) % 31 == 0
                self.stream = zlib.decompressobj(31 if is_gzip else 15 if is_zlib else -15)
            try:
                piece = self.stream.decompress(self.waiting, INFLATE_STEP)
            except zlib.error:
                raise httpx.DecodingError("its compressed data is damaged") from None
            body += piece
            stream = self.stream
            self.waiting = stream.unused_data if stream.eof else stream.unconsumed_tail
            if not piece and not self.waiting:
                return
