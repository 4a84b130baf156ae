"""The administrator's pages, the request form and the doctor."""

import shlex
import sys
from pathlib import Path

import psutil
import pytest

from agents.testing import ToolCall
from reports.configuration.current import current_config
from reports.configuration.mcp_servers import refresh_tools, servers
from reports.models import McpTool, Report, StoredSetting
from reports.operations.mcp_trial import try_servers
from tests.support import mcp_servers
from tests.support.mcp_servers import TOKEN

SERVERS, WIKI = "/settings/mcp/", "/settings/mcp/wiki/"


def add(client, address, **fields):
    fields = {"name": "wiki", "address": address, "token": TOKEN} | fields
    return client.post(SERVERS, fields, follow=True).text


def allow(client, **choices):
    data = {"action": "tools"}
    for tool in McpTool.objects.all():
        chosen = {"audience": "nobody", "searches": tool.searches} | choices.get(tool.name, {})
        data |= {f"{tool.pk}-{name}": value for name, value in chosen.items()}
    return client.post(WIKI, data, follow=True).text


def findings():
    return [(finding.level, finding.message) for finding in try_servers(current_config())]


def test_a_server_is_added_shared_out_and_removed(client, wiki, administrator, owner, outsider):
    client.force_login(administrator)
    page = add(client, f"{wiki.address}?key=hidden-in-address", header="X-API-Key")
    assert "Search the staff wiki." in page
    assert TOKEN not in page
    assert "hidden-in-address" not in page + client.get(SERVERS).text
    assert set(McpTool.objects.values_list("name", "audience", "read_only", "searches")) == {
        ("search_pages", "nobody", True, True),
        ("site_facts", "nobody", True, False),
        ("open_ticket", "nobody", False, False),
    }
    assert "Choose the people" in allow(client, search_pages={"audience": "chosen"})
    assert "count only" in allow(client, site_facts={"audience": "everyone", "users": [owner.pk]})
    allow(client, search_pages={"audience": "chosen", "users": [owner.pk]})
    client.post(WIKI, {"action": "list"})
    assert findings() == [("ok", "It answers. Tools in use: 1 of 3.")]

    client.force_login(outsider)
    assert "mcp:wiki" not in client.get("/").text
    client.force_login(owner)
    assert 'value="mcp:wiki.search_pages"' in client.get("/").text
    client.post("/", {"question": "What is Heron?", "sources": ["mcp:wiki.search_pages"]})
    assert Report.objects.get().request.sources == ["mcp:wiki.search_pages"]
    assert client.get(SERVERS).status_code == 403
    assert client.post(WIKI, {"action": "remove"}).status_code == 403

    client.force_login(administrator)
    client.post(WIKI, {"action": "remove"})
    assert not StoredSetting.objects.filter(name__contains="MCP").exists()
    assert not McpTool.objects.exists()


def test_a_wrong_token_is_named_and_can_be_replaced(client, wiki, administrator):
    client.force_login(administrator)
    assert "refused access (HTTP 401)" in add(client, wiki.address, token="not-the-token")
    assert findings() == [
        ("failed", "The MCP server wiki refused access (HTTP 401). Check its token.")
    ]
    assert "site_facts" in client.post(WIKI, {"action": "token", "token": TOKEN}, follow=True).text


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"address": "python server.py"}, "Write a full address"),
        ({"address": "http://me:secret@127.0.0.1/mcp"}, "Leave the login out"),
        ({"name": "My wiki"}, "lower-case letters"),
        ({"token": "two\nlines"}, "Copy it again"),
    ],
)
def test_bad_input_saves_nothing(client, administrator, fields, said):
    client.force_login(administrator)
    assert said in add(client, **{"address": "http://127.0.0.1/mcp"} | fields)
    assert not StoredSetting.objects.filter(name__contains="MCP").exists()


def test_a_stored_command_is_never_run(db):
    StoredSetting.objects.create(name="FOOTNOTE_MCP_WIKI_COMMAND", value=sys.executable)
    assert servers(current_config()) == {}


@pytest.mark.slow
def test_a_program_gets_only_its_own_variables_and_ends_with_the_run(research, model, monkeypatch):
    command = shlex.join([sys.executable, str(Path(mcp_servers.__file__))])
    settings = {"FOOTNOTE_MCP_WIKI_COMMAND": command, "FOOTNOTE_MCP_WIKI_ENV": "WIKI_SPACE"}
    others = {"WIKI_SPACE": "fabs", "OTHER_API_KEY": "not-for-it", "FOOTNOTE_SOURCES": "mcp:wiki"}
    for name, value in (settings | others | {"FOOTNOTE_SOURCE_TIMEOUT": "60"}).items():
        monkeypatch.setenv(name, value)
    refresh_tools(servers(config := current_config())["wiki"], config)
    McpTool.objects.update(audience="everyone")
    model.on(lambda p: p.tools, ToolCall("mcp_wiki__site_facts", {"site": "process"}), times=1)
    report = research(sources=["mcp:wiki"], words=100, depth="quick", gates=[])
    assert "41,300" in report.document.text
    said = report.sources.get(title__contains="process").passages.get().text.split()
    assert "WIKI_SPACE" in said
    assert "OTHER_API_KEY" not in said
    assert not psutil.pid_exists(int(said[0]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "said"),
    [
        (None, "could not be started"),
        ("raise SystemExit(1)", "closed the connection"),
        ("import time; time.sleep(99)", "did not answer within 2 s"),
    ],
)
def test_the_doctor_names_a_program_that_fails(db, monkeypatch, tmp_path, code, said):
    command = [sys.executable, "-c", code] if code else [str(tmp_path / "missing")]
    monkeypatch.setenv("FOOTNOTE_MCP_WIKI_COMMAND", shlex.join(command))
    monkeypatch.setenv("FOOTNOTE_SOURCES", "mcp:wiki")
    monkeypatch.setenv("FOOTNOTE_SOURCE_TIMEOUT", "2")
    [(level, message)] = findings()
    assert level == "failed"
    assert f"The MCP server wiki {said}" in message
    running = [child for child in psutil.Process().children() if child.status() != "zombie"]
    assert command not in [child.cmdline() for child in running]
