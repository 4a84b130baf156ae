"""From adding a server to approving its tool's call, with a crash while that call is under way."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from agents.testing import ScriptedModel, ToolCall
from tests.browser.serving import serve
from tests.browser.test_daily_work import PHONE, UNFOLD
from tests.conftest import PASSWORD, QUESTION
from tests.support.mcp_servers import TOKEN, Wiki
from tests.support.processes import eventually

ADMINISTRATOR = f"User.objects.create_superuser('owner', password={PASSWORD!r})"
TICKET = "mcp_wiki__open_ticket"


def examine(page):
    page.evaluate(UNFOLD)
    violations = Axe().run(page).response["violations"]
    assert [v["id"] for v in violations if v["impact"] in ("serious", "critical")] == []
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.slow
def test_a_server_is_added_and_used_and_a_crash_repeats_nothing(open_page, tmp_path):
    with (
        ScriptedModel() as model,
        Wiki().serving() as wiki,
        serve(tmp_path, model.settings | {"FOOTNOTE_SOURCES": "mcp:wiki"}) as server,
    ):
        model.on(lambda p: TICKET in p.tools, ToolCall(TICKET, {"subject": "Yield"}), times=1)
        server.command("shell", "-c", ADMINISTRATOR)
        page = open_page(server, "owner", viewport=PHONE)
        page.goto("/settings/mcp/")
        page.get_by_label("Name").fill("wiki")
        page.get_by_label("Address").fill(wiki.address)
        page.get_by_label("Token", exact=True).fill(TOKEN)
        examine(page)
        page.get_by_role("button", name="Add and list its tools").click()
        for tool in ("search_pages", "open_ticket"):
            card = page.get_by_role("region", name=tool)
            card.get_by_label("Who may use it").select_option("everyone")
        page.get_by_role("button", name="Save tools").click()
        expect(page.get_by_text("The choice of tools is saved.")).to_be_visible()
        examine(page)

        page.goto("/")
        page.evaluate(UNFOLD)
        page.locator("[name=question]").fill(QUESTION)
        for tool in ("search_pages", "open_ticket"):
            page.get_by_label(f"wiki: {tool}").check()
        examine(page)
        page.get_by_role("button", name="Start research", exact=True).click()
        api = server.api("owner")
        [gate] = eventually(lambda: api.get("/approvals?status=pending").json()["items"])
        page.goto(f"/approvals/{gate['id']}/")
        expect(page.get_by_text("each call needs approval")).to_be_visible()
        expect(page.get_by_role("button", name="Allow this tool")).to_have_count(0)
        examine(page)

        wiki.delay = 60
        page.get_by_role("button", name="Accept").click()
        page.wait_for_load_state()
        page.goto("about:blank")
        eventually(lambda: wiki.called("open_ticket"))
        server.kill()
        wiki.delay = 0
        server.start()
        [draft] = eventually(lambda: api.get("/approvals?status=pending").json()["items"], 120)
        assert draft["kind"] == "draft"
        assert wiki.called("open_ticket") == ["Yield"]
        assert server.query("SELECT 1 FROM reports_event WHERE message LIKE '%not repeated.'")
        page.goto(f"/approvals/{draft['id']}/")
        expect(page.get_by_text("MCP server wiki").last).to_be_attached()
        examine(page)
        page.close()
