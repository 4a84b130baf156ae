"""`/mcp`, as the official SDK's client sees it."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from reports.accounts.tokens import issue
from reports.collections import files, indexing
from reports.models import Policy, Report
from reports.workflow import lifecycle
from tests.support.trials import QUESTION

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
ACCEPT = {"Accept": "application/json, text/event-stream"}


def talk(url, token, act, mode="auto", **options):
    async def go():
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60, **options) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            return await act(client)

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, go()).result()


@pytest.fixture
def call(transactional_db):
    from reports.asgi import application

    def call(user, tool, **arguments):
        result = talk(
            "http://localhost/mcp",
            issue(user),
            lambda client: client.call_tool(tool, arguments),
            transport=httpx2.ASGITransport(application),
        )
        assert result.is_error == ("detail" in result.structured_content)
        return result.structured_content

    return call


def test_an_assistant_files_and_reads_but_cannot_skip_a_required_gate(
    call, owner, outsider, web, run_queued
):
    Policy.objects.create(required_gates=["draft"])
    filed = call(owner, "request_report", question=QUESTION, strategy="digest", gates=[])
    run_queued()
    waiting = call(owner, "get_report", id=filed["id"])
    assert (waiting["status"], waiting["text"], waiting["gates"]) == ("waiting", None, ["draft"])
    assert waiting["url"].endswith(f"/reports/{filed['id']}/")
    assert "text" not in waiting["claims"][0]["passages"][0]
    assert call(owner, "list_reports", status="waiting")["items"][0]["id"] == filed["id"]
    assert call(outsider, "list_reports") == {"items": [], "count": 0}
    assert "may not see it" in call(outsider, "get_report", id=filed["id"])["detail"]


def test_a_reader_gets_what_the_api_gives_them(call, client, research, web, owner, reviewer):
    report = research(strategy="digest", gates=[])
    lifecycle.share(owner, report, ["reviewer"])
    headers = {"Authorization": f"Bearer {issue(reviewer)}"}
    by_api = client.get(f"/api/v1/reports/{report.pk}", headers=headers).json()
    by_mcp = call(reviewer, "get_report", id=str(report.pk), passages=True)
    assert by_api["text"]
    assert by_api == {name: by_mcp[name] for name in by_api}


@pytest.mark.parametrize(
    "order", [{"question": " "}, {"question": "Why?", "words": 7}, {"question": 1, "approve": True}]
)
def test_refusals_are_the_apis(call, client, owner, web, order):
    headers = {"Authorization": f"Bearer {issue(owner)}"}
    by_api = client.post("/api/v1/reports", order, "application/json", headers=headers).json()
    assert call(owner, "request_report", **order) == by_api
    assert not Report.objects.exists()


def test_only_ones_own_files_are_searched(call, owner, outsider):
    collection = owner.collections.create(name="Plans")
    files.add_uploads(collection, [SimpleUploadedFile("plan.txt", b"The Heron fab opens in May.")])
    indexing.index_pending()
    found = call(owner, "search_collections", query="Heron")
    assert [item["file"] for item in found["items"]] == ["plan.txt"]
    assert found["collections"] == [{"id": str(collection.pk), "name": "Plans"}]
    assert call(outsider, "search_collections", query="Heron")["items"] == []
    named = call(outsider, "search_collections", query="Heron", collections=[str(collection.pk)])
    assert "may not see it" in named["detail"]


def test_a_text_is_audited_against_a_server(call, owner, connected, model, run_queued):
    text = "The Heron fab made 41,300 semiconductor wafers in March."
    filed = call(owner, "audit_text", text=text, sources=["mcp:wiki"])
    run_queued()
    [claim] = call(owner, "get_report", id=filed["id"])["claims"]
    assert (claim["text"], claim["verdict"]) == (text, "supported")
    assert claim["passages"][0]["url"].startswith("mcp:wiki")
    assert call(owner, "audit_text", text=" ")["field"] == "text"


def test_the_door(client, owner, settings):
    settings.ALLOWED_HOSTS = ["footnote.example.org"]
    settings.PUBLIC_URL = "https://footnote.example.org"
    good = ACCEPT | {"Authorization": f"Bearer {issue(owner)}", "Host": "footnote.example.org"}

    def status(body=PING, **headers):
        return client.post("/mcp", body, "application/json", headers=good | headers).status_code

    client.force_login(owner)
    assert status() == status(Origin="https://footnote.example.org") == 200
    assert status(Authorization="") == status(Authorization="Bearer fn_wrong") == 401
    assert status(Origin="https://other.example.org") == status(Origin="null") == 403
    assert status(Host="other.example.org") == status("{") == status("[" * 100_000) == 400
    assert client.get("/mcp", headers=good).status_code == 405


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_running_site_serves_both_generations_of_client(server, mode):
    token = server.api("owner").headers["Authorization"].split()[1]

    async def act(client):
        tools = (await client.list_tools()).tools
        order = {"question": QUESTION, "words": 100, "depth": "quick", "gates": []}
        report = (await client.call_tool("request_report", order)).structured_content
        while report["status"] in ("queued", "running"):
            await asyncio.sleep(0.3)
            report = (await client.call_tool("get_report", {"id": report["id"]})).structured_content
        return {tool.name: tool.annotations.read_only_hint for tool in tools}, report

    tools, report = talk(f"{server.url}/mcp", token, act, mode)
    assert tools == {
        "request_report": False,
        "get_report": True,
        "list_reports": True,
        "search_collections": True,
        "audit_text": False,
    }
    assert report["status"] == "done"
    assert "claims supported" in report["text"]


@pytest.mark.slow
def test_starting_does_not_import_the_sdk(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_HOME", str(tmp_path))
    code = "import sys, reports.asgi, reports.urls, agents.api; sys.exit('mcp' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
