import gzip
import io
import os
import sqlite3
import stat
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import httpx
import psycopg
import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.errors import FootnoteError
from reports.accounts.tokens import issue
from reports.database.preparing import prepare
from reports.models import Collection, File, User
from reports.operations import archive
from reports.operations.backup import back_up
from reports.operations.restore import restore
from tests.support.processes import Process, Server, eventually

EVERY_BYTE = bytes(range(256)) * 50


def rows_of(path):
    with archive.reading(path) as reader:
        return [(table.model, row) for table, row in reader.rows()]


def write(path, migrations, *tables):
    with path.open("wb") as file, archive.writing(file, migrations) as writer:
        for table, rows in tables:
            writer.table(table, rows)
    return path


@pytest.fixture(
    params=[
        pytest.param("SQLite", marks=pytest.mark.sqlite),
        pytest.param("PostgreSQL", marks=pytest.mark.servers),
    ]
)
def elsewhere(request):
    """The settings of an empty database."""
    if request.param == "SQLite":
        yield {"FOOTNOTE_SOURCES": "documents"}
        return
    url = os.environ.get("SUITE_DATABASE_URL") or pytest.skip("It needs SUITE_DATABASE_URL.")
    name = f"restored_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield {
            "FOOTNOTE_SOURCES": "documents",
            "DATABASE_URL": urlsplit(url)._replace(path=name).geturl(),
        }
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.mark.slow
def test_everything_comes_back_and_a_waiting_run_finishes(
    waiting_report, owner, model, web, elsewhere, tmp_path
):
    prepare()
    token = issue(owner)
    files = Collection.objects.create(owner=owner, name="Заметки").files
    files.create(name="a.bin", size=1, content=EVERY_BYTE, status=File.Status.FAILED)
    back_up(saved := tmp_path / "saved")
    assert os.name == "nt" or stat.S_IMODE(saved.stat().st_mode) == 0o600

    server = Server(tmp_path / "home", elsewhere | model.settings | web.settings)
    assert "Restored 1 report, 1 file and 1 user" in server.command("restore", saved).stdout
    server.command("backup", again := tmp_path / "again")
    assert rows_of(again) == rows_of(saved)

    headers = {"Authorization": f"Bearer {token}"}
    with server, httpx.Client(base_url=f"{server.url}/api/v1", headers=headers, timeout=60) as api:
        assert "Footnote is running" in server.command("restore", saved, "--replace").stderr
        approval = waiting_report.approvals.get()
        api.post(
            f"/approvals/{approval.pk}/decision", json={"action": "approve"}
        ).raise_for_status()
        eventually(lambda: api.get(f"/reports/{waiting_report.pk}").json()["status"] == "done")


@pytest.mark.slow
def test_an_old_backup_is_migrated_and_no_data_is_ever_lost(elsewhere, tmp_path):
    footnote = Process(tmp_path, elsewhere)
    footnote.command("token", "present", "--create")
    first_release = MigrationLoader(None).graph.forwards_plan(("reports", "0001_initial"))
    users = archive.TableHeader("reports.user", ["id", "username"], [])
    old = write(tmp_path / "old", first_release, (users, [[7, "earlier"]]))
    clashing = write(tmp_path / "clashing", first_release, (users, [[1, "twin"], [2, "twin"]]))

    assert "--replace" in footnote.command("restore", old).stderr
    assert footnote.command("restore", clashing, "--replace").returncode == 1
    assert footnote.command("restore", old, "--replace").returncode == 0
    assert "'present'" in str(rows_of(max(tmp_path.glob("before-restore-*"))))
    footnote.command("backup", now := tmp_path / "now")
    assert [row[0] for model, row in rows_of(now) if model == "reports.user"] == [7]
    with archive.reading(now) as reader:
        assert reader.migrations == set(MigrationLoader(None).graph.nodes)


@pytest.mark.sqlite
@pytest.mark.slow
def test_a_ruined_database_is_kept_and_replaced(owner, transactional_db, tmp_path):
    back_up(saved := tmp_path / "saved")
    (tmp_path / "footnote.sqlite3").write_bytes(EVERY_BYTE)
    done = Process(tmp_path, {}).command("restore", saved, "--replace")
    assert done.returncode == 0, done.stderr
    assert next(tmp_path.glob("before-restore-*")).read_bytes() == EVERY_BYTE
    with closing(sqlite3.connect(tmp_path / "footnote.sqlite3")) as database:
        assert database.execute("SELECT username FROM reports_user").fetchall() == [("owner",)]


def test_a_backup_shows_one_moment_and_blocks_no_writer(transactional_db, tmp_path, monkeypatch):
    write_table = archive.ArchiveWriter.table

    def add_user():
        User.objects.create(username=uuid.uuid4().hex)
        connection.close()

    def write_while_others_do(writer, table, rows):
        if table.model == "reports.user":
            with ThreadPoolExecutor(1) as thread:
                thread.submit(add_user).result(10)
        return write_table(writer, table, rows)

    monkeypatch.setattr(archive.ArchiveWriter, "table", write_while_others_do)
    assert back_up(tmp_path / "saved")["reports.user"] == 0
    assert User.objects.count() == 1


def test_backup_overwrites_nothing_but_a_backup(transactional_db, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Mine")
    for path, complaint in [
        (notes, "not a backup"),
        (tmp_path / "no" / "x", "could not be written"),
    ]:
        with pytest.raises(FootnoteError, match=complaint):
            call_command("backup", path)
    for _ in range(2):
        call_command("backup", tmp_path / "saved")
    assert notes.read_text() == "Mine"
    assert {path.name for path in tmp_path.iterdir()} == {"notes.txt", "saved"}


def test_files_that_are_no_usable_backup_are_refused_before_the_database_is_touched(tmp_path):
    (text := tmp_path / "text").write_text("Not a backup")
    (later := tmp_path / "later").write_bytes(
        gzip.compress(b'{"format":"footnote-backup","version":2}')
    )
    newer = write(tmp_path / "newer", [("reports", "9999_future")])
    complaints = {
        text: "damaged",
        later: "newer",
        newer: "newer",
        tmp_path / "absent": "cannot be read",
    }
    for path, complaint in complaints.items():
        with pytest.raises(FootnoteError, match=complaint):
            restore(path, replace=True)


@settings(max_examples=60)
@given(st.lists(st.tuples(st.text(), st.none() | st.binary()), max_size=4), st.data())
def test_rows_come_back_exactly_or_the_damage_is_noticed(rows, data):
    def read(content):
        return [
            tuple(row)
            for _, row in archive.ArchiveReader(
                "it", gzip.GzipFile(fileobj=io.BytesIO(content))
            ).rows()
        ]

    with archive.writing(file := io.BytesIO(), []) as writer:
        writer.table(archive.TableHeader("some.model", ["text", "content"], [1]), rows)
    whole = file.getvalue()
    assert read(whole) == rows
    with pytest.raises(archive.BadBackup):
        read(whole[: data.draw(st.integers(0, len(whole) - 1))])
    # The checksum is the first half of the last eight bytes.
    with pytest.raises(archive.BadBackup):
        read(whole[:-8] + bytes([whole[-8] ^ 1]) + whole[-7:])
