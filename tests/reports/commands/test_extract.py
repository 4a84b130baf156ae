import asyncio
import json

import pytest
from django.core.management import CommandError, call_command

from tests.agents.web.loopback import serving
from tests.agents.web.pages import SENTENCE, article


def test_each_file_gets_a_line_and_a_failure_sets_the_status(tmp_path, capsys):
    missing, good = tmp_path / "missing.txt", tmp_path / "Café.md"
    good.write_text("# Café\n\nIt *opened*.", encoding="utf-16")
    with pytest.raises(CommandError, match="1 of 2 files"):
        call_command("extract", str(missing), str(good), "--json")
    failed, read = map(json.loads, capsys.readouterr().out.splitlines())
    assert "missing.txt cannot be opened" in failed["error"]
    assert read == {"file": str(good), "title": "Café", "text": "Café\n\nIt opened."}


def test_one_file_gives_just_its_text(tmp_path, capsys):
    (tmp_path / "a.html").write_text("<p>Hello</p>")
    call_command("extract", str(tmp_path / "a.html"))
    assert capsys.readouterr().out == "Hello\n"


async def test_an_address_is_read_through_the_page_reader_s_guards(capsys, monkeypatch):
    async with serving() as site:
        url = site.reply("/ice", article())
        monkeypatch.setenv("FOOTNOTE_ALLOW_HOSTS", "")
        with pytest.raises(CommandError):
            await asyncio.to_thread(call_command, "extract", url)
        assert not site.seen
        monkeypatch.setenv("FOOTNOTE_ALLOW_HOSTS", "127.0.0.1")
        await asyncio.to_thread(call_command, "extract", url, "--json")
    read = json.loads(capsys.readouterr().out)
    assert (read["file"], read["title"]) == (url, "Glaciers")
    assert SENTENCE in read["text"]
