"""Opening the zip archive that a DOCX, XLSX or EPUB file is, within the limits."""

import copy
import io
import zlib
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from agents.reading.job import MEGABYTE, Job


def open_archive(data: bytes, job: Job) -> ZipFile:
    try:
        archive = ZipFile(io.BytesIO(data))
        _check_unpacked_size(archive, job)
    except (BadZipFile, zlib.error, EOFError):
        raise job.damaged() from None
    return archive


def _check_unpacked_size(archive: ZipFile, job: Job) -> None:
    limit = int(job.max_unpacked_mb * MEGABYTE)
    too_large = job.over_limit(
        f"unpacks to more than {job.max_unpacked_mb:g} MB", "FOOTNOTE_MAX_UNPACKED_MB"
    )
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise too_large
    total = 0
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise job.encrypted()
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise job.damaged()
        # Headers can lie, so read past the stated size and count what really comes out.
        unbounded = copy.copy(member)
        unbounded.file_size = limit + 2 * MEGABYTE
        with archive.open(unbounded) as stream:
            while block := stream.read(MEGABYTE):
                total += len(block)
                if total > limit:
                    raise too_large
