"""Write a small data folder as this release leaves it, for later releases to open.

    python -m tests.compatibility.generate

It goes to folders/VERSION.tar.xz. The folder of a published release is never made again.
"""

import io
import sqlite3
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from agents.testing import ScriptedModel
from reports.cli import version
from tests.support.desk import EVERY_GATE, Desk
from tests.support.processes import Server, eventually
from tests.support.web import Web, article

FOLDERS = Path(__file__).with_name("folders")
DATABASES = ("footnote.sqlite3", "queue.sqlite3")
# They hold the secret key and what it or a token would unlock.
PRIVATE_TABLES = ("reports_storedsetting", "reports_token", "reports_invitation")
MOST_BYTES = 300_000


def fill(desk):
    collection = desk.post("/collections", name="Plant reviews")["id"]
    for number in (21, 22):
        file = (f"review-{number}.txt", "\n\n".join(article(number)).encode())
        desk.api.post(f"/collections/{collection}/files", files={"file": file}).raise_for_status()
    desk.file(gates=["draft"])
    desk.finish()
    # A waiting run holds no address of the simulated web, whose port will be another's by then.
    desk.file(gates=["draft"], reviewers=EVERY_GATE["reviewers"], collections=[collection])
    desk.file(gates=["plan"], strategy="swarm")
    desk.file(gates=["tools"])
    eventually(lambda: desk.statuses()["waiting"] == 3, 180)


def pack(server, name, most_bytes=MOST_BYTES, extra=()):
    """Store a stopped server's databases, and any `extra` files of its home, with no secret."""
    home = server.home
    secrets = [value for (value,) in server.query("SELECT value FROM reports_storedsetting")]
    secrets += [str(home), sys.prefix, str(FOLDERS.parents[2])]
    for table in PRIVATE_TABLES:
        server.query(f"DELETE FROM {table}")
    for database in DATABASES:
        with closing(sqlite3.connect(home / database)) as connection:
            connection.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz") as archive:
        for path in (*(home / database for database in DATABASES), *extra):
            content = path.read_bytes()
            if found := [text for text in secrets if text.encode() in content]:
                raise SystemExit(f"{path.name} holds {found[0]}, which must not be committed.")
            # A new entry names no user and no time.
            entry = tarfile.TarInfo(path.relative_to(home).as_posix())
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    if packed.tell() > most_bytes:
        raise SystemExit(f"The folder takes {packed.tell():,} bytes, over {most_bytes:,}.")
    FOLDERS.mkdir(exist_ok=True)
    (path := FOLDERS / f"{name}.tar.xz").write_bytes(packed.getvalue())
    print(f"Wrote {packed.tell():,} bytes to {path}")


def unpack(archive, home):
    with tarfile.open(archive) as folder:
        for entry in folder:
            (home / entry.name).parent.mkdir(parents=True, exist_ok=True)
            (home / entry.name).write_bytes(folder.extractfile(entry).read())


def main():
    with tempfile.TemporaryDirectory() as folder, ScriptedModel() as model, Web() as web:
        with Server(Path(folder), model.settings | web.settings) as server:
            fill(Desk(server))
            server.stop()
        pack(server, version())


if __name__ == "__main__":
    main()
