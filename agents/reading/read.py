"""Read any file or fetched page. The parsing happens in other processes."""

import asyncio
import os
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from agents.config import Config
from agents.errors import LimitExceeded, UnreadableFile
from agents.evidence.records import Page
from agents.reading.job import MEGABYTE, Job, Want
from agents.reading.kinds import is_binary_document
from agents.reading.pool import Pool, Reply
from agents.reading.tidy import one_line

WORKERS = min(max(os.cpu_count() or 2, 2), 4)

# Two queues, so that a web page never waits behind somebody's 3,000-page PDF.
_pages = Pool(size=2, keep=1)
_files = Pool(size=WORKERS)


async def read_bytes(
    data: bytes, name: str, config: Config, *, url: str = "", media_type: str = ""
) -> Page:
    """Read `data` by its content. Raises UnreadableFile or LimitExceeded, naming `name`.

    For a fetched page, give its final `url` and its whole Content-Type header as `media_type`.
    The page's title is empty if the file states none.
    """
    reply = await asyncio.wrap_future(submit("text", data, name, config, url, media_type))
    return Page.model_validate(reply["page"])


def read_bytes_blocking(
    data: bytes, name: str, config: Config, *, url: str = "", media_type: str = ""
) -> Page:
    """`read_bytes` for commands and threads."""
    return Page.model_validate(submit("text", data, name, config, url, media_type).result()["page"])


def warm_up() -> None:
    """Start a reading process in the background, so that the first page need not wait for one."""
    _pages.warm_up()


def load_file(path: Path, config: Config) -> bytes:
    """A file's bytes, unless it is too large or cannot be opened."""
    try:
        check_size(path.stat().st_size, path.name, config)
        data = bytearray()
        with path.open("rb") as file:
            while block := file.read(MEGABYTE):  # A pipe states no size.
                data += block
                check_size(len(data), path.name, config)
    except OSError as error:
        cause = f"{one_line(str(path))} cannot be opened: {error.strerror}."
        raise UnreadableFile(f"{cause} Check the path and its permissions.") from None
    return bytes(data)


def check_size(size: int, name: str, config: Config) -> None:
    """Refuse a file that is too large, before it is loaded."""
    if size > config.max_file_mb * MEGABYTE:
        cause = f"is larger than {config.max_file_mb:g} MB"
        raise _job("text", name, config).over_limit(cause, "FOOTNOTE_MAX_FILE_MB")


def submit(
    want: Want,
    data: bytes,
    name: str,
    config: Config,
    url: str = "",
    media_type: str = "",
) -> Future[Reply]:
    """Queue a file for a reading process. Every failure comes through the future."""
    try:
        check_size(len(data), name, config)
    except LimitExceeded as error:
        refused: Future[Reply] = Future()
        refused.set_exception(error)
        return refused
    job = _job(want, name, config, url, media_type)
    if not url.startswith(("http:", "https:")) or is_binary_document(data):
        return _files.submit(job, data)
    if config.page_timeout < job.timeout:  # Other runs' pages are waiting behind this one.
        job = replace(job, timeout=config.page_timeout, timeout_setting="FOOTNOTE_PAGE_TIMEOUT")
    return _pages.submit(job, data)


def _job(want: Want, name: str, config: Config, url: str = "", media_type: str = "") -> Job:
    return Job(
        want=want,
        name=one_line(name) or url or "The file",
        max_mb=config.max_file_mb,
        max_pages=config.max_file_pages,
        max_unpacked_mb=config.max_unpacked_mb,
        timeout=config.file_timeout,
        url=url,
        media_type=media_type,
    )
