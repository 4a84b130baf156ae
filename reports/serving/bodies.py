"""Refusing oversize requests before Django writes them to disk."""

from collections.abc import Awaitable, Callable
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.utils.http import parse_header_parameters

from reports.accounts.credentials import Credential, headers_of
from reports.configuration.current import current_config
from reports.database.threads import DATABASE_AWAY
from reports.serving.refusals import UNAVAILABLE, refusal, too_much_text

Message = dict[str, Any]
Application = Callable[..., Awaitable[None]]

# Room for a part's own headers, and for a megabyte of 2**20 bytes. The exact limit is applied
# when the file is stored, where the other files of the upload can still be kept.
MB, PART_HEADERS = 2**20, 16_384


class BodyRefused(Exception):
    def __init__(self, advice: str, status: int = 413) -> None:
        self.advice, self.status = advice, status


class PartCutter:
    """Passes a multipart body on, less whatever a part holds beyond `limit` bytes.

    A file that was cut is still too large, so it is refused by name and the others are kept.
    """

    def __init__(self, boundary: bytes) -> None:
        self.mark = b"\r\n--" + boundary
        self.limit: int | None = None
        self.parts = self._current = 0
        self._held = b""

    def feed(self, chunk: bytes, is_last: bool) -> bytes:
        *ended, rest = (self._held + chunk).split(self.mark)
        # The end is held back, since a boundary may straddle two chunks.
        safe = len(rest) if is_last else max(len(rest) - len(self.mark) + 1, 0)
        self._held, passed = rest[safe:], []
        for piece in ended:
            passed += [self._within_limit(piece), self.mark]
            self.parts, self._current = self.parts + 1, 0
        return b"".join([*passed, self._within_limit(rest[:safe])])

    def _within_limit(self, piece: bytes) -> bytes:
        room = None if self.limit is None else max(self.limit - self._current, 0)
        self._current += len(piece)
        return piece[:room]


class BodyLimit:
    """Anyone may send a few megabytes. More must be files, from someone who is logged in."""

    def __init__(self, headers: dict[str, str]) -> None:
        self.headers, self.size, self.file_mb = headers, 0, 0.0
        try:
            kind, parameters = parse_header_parameters(headers.get("content-type", ""))
        except (ValueError, LookupError):
            raise BodyRefused("The Content-Type header is malformed.", 400) from None
        boundary = parameters.get("boundary", "") if kind == "multipart/form-data" else ""
        self.cutter = PartCutter(boundary.encode()) if boundary else None

    async def take(self, chunk: bytes, is_last: bool) -> bytes:
        self.size += len(chunk)
        await self.check(self.size)
        return self.cutter.feed(chunk, is_last) if self.cutter else chunk

    async def check(self, size: int) -> None:
        if size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return
        if not self.cutter:
            raise BodyRefused(too_much_text())
        self.file_mb = self.file_mb or await database_sync_to_async(self._file_limit)()
        # Text fields have a limit of their own, and must not be cut short of it.
        largest = max(int(self.file_mb * MB), settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
        self.cutter.limit = largest + PART_HEADERS
        files = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        if size > self.cutter.limit * files:
            raise BodyRefused(
                f"The upload is larger than {files} files of {self.file_mb:g} MB "
                "(FOOTNOTE_MAX_FILE_MB), so none of it was kept. Leave the largest files out."
            )
        if self.cutter.parts > files + settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:
            raise BodyRefused(f"Upload up to {files} files at a time.")

    def _file_limit(self) -> float:
        credential = Credential.sent_in(self.headers)
        try:
            if credential and credential.user():
                return current_config().max_file_mb
        except DATABASE_AWAY:
            raise BodyRefused(UNAVAILABLE, 503) from None
        raise BodyRefused("Log in, or send a valid API token, before you upload files.", 401)


def limit_bodies(application: Application) -> Application:
    async def limited(scope: Message, receive: Any, send: Any) -> None:
        headers = headers_of(scope)

        async def measured() -> Message:
            message = await receive()
            if message["type"] == "http.request":
                chunk, is_last = message.get("body", b""), not message.get("more_body")
                return message | {"body": await body.take(chunk, is_last)}
            return message

        # Django reads the whole body before it answers, so nothing has been sent yet.
        try:
            body = BodyLimit(headers)
            await body.check(int(headers.get("content-length", 0)))
            await application(scope, measured, send)
        except BodyRefused as refused:
            response = refusal(scope["path"], refused.advice, refused.status)
            sent = [(name.lower().encode(), value.encode()) for name, value in response.items()]
            await send({"type": "http.response.start", "status": refused.status, "headers": sent})
            await send({"type": "http.response.body", "body": response.content})

    return limited
