"""The backup format, which depends on neither the database nor today's models.

A gzip stream of JSON lines. The first names the format and the migrations that were applied.
Each table then has a line with its model and columns, and a line for each row. A binary value
is written as its length, and its bytes follow the line. A last line marks the end.
"""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

from agents.errors import FootnoteError

FORMAT, VERSION = "footnote-backup", 1
END = {"end": True}
LONGEST_LINE = 256 * 2**20


class BadBackup(FootnoteError):
    """The file is missing, damaged, or not a backup that this release can read."""


@dataclass
class TableHeader:
    model: str
    columns: list[str]
    binary: list[int]


class ArchiveWriter:
    def __init__(self, stream: gzip.GzipFile) -> None:
        self._stream = stream

    def line(self, value: object) -> None:
        # `str` keeps the microseconds that Django's encoder drops.
        self._stream.write(json.dumps(value, default=str, separators=(",", ":")).encode() + b"\n")

    def table(self, table: TableHeader, rows: Iterable[Sequence[Any]]) -> int:
        self.line(asdict(table))
        count = 0
        for row in map(list, rows):
            blobs = []
            for position in table.binary:
                if row[position] is not None:
                    blobs.append(row[position])
                    row[position] = len(row[position])
            self.line(row)
            self._stream.writelines(blobs)
            count += 1
        return count


@contextmanager
def writing(file: IO[bytes], migrations: Iterable[tuple[str, str]]) -> Iterator[ArchiveWriter]:
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as stream:
        writer = ArchiveWriter(stream)
        writer.line({"format": FORMAT, "version": VERSION, "migrations": sorted(migrations)})
        yield writer
        writer.line(END)


class ArchiveReader:
    def __init__(self, path: Path, stream: gzip.GzipFile) -> None:
        self._path, self._stream = path, stream
        with self._damage_explained():
            header = self._line()
            if header["format"] != FORMAT:
                raise ValueError("it has another format")
            if header["version"] > VERSION:
                raise BadBackup(f"{path} was made by a newer Footnote. Upgrade, then restore it.")
            self.migrations = {(app, name) for app, name in header["migrations"]}

    def rows(self) -> Iterator[tuple[TableHeader, list[Any]]]:
        with self._damage_explained():
            table = TableHeader("", [], [])
            while (line := self._line()) != END:
                if isinstance(line, dict):
                    table = TableHeader(**line)
                    continue
                for position in table.binary:
                    if line[position] is not None:
                        line[position] = self._stream.read(line[position])
                yield table, line
            # Reading past the end makes gzip compare its checksum.
            if self._stream.read(1):
                raise ValueError("it goes on after its end")

    def _line(self) -> Any:
        return json.loads(self._stream.readline(LONGEST_LINE))

    @contextmanager
    def _damage_explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
            raise BadBackup(
                f"{self._path} is damaged, or is not a Footnote backup. Nothing was changed. "
                "Try another copy of a file that `footnote backup` wrote."
            ) from error


@contextmanager
def reading(path: Path) -> Iterator[ArchiveReader]:
    try:
        stream = gzip.GzipFile(path, "rb")
    except OSError as error:
        raise BadBackup(f"{path} cannot be read: {error.strerror}.") from None
    with stream:
        yield ArchiveReader(path, stream)
