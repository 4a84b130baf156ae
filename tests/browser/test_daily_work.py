import re
import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from agents.testing.replies import obedient
from agents.understanding.prompts import BRIEF
from tests.conftest import QUESTION

UNFOLD = "document.querySelectorAll('main details:not(.menu)').forEach(fold => fold.open = true)"
PHONE = {"width": 360, "height": 740}
# Closes each socket with the next code, and counts how many were opened. 0 delivers a message.
ATTEMPTS = """async (codes) => {
  const { listen } = await import("/static/js/socket.js");
  const sockets = [];
  const real = { WebSocket, setTimeout };
  globalThis.WebSocket = class { constructor() { sockets.push(this); } close() {} };
  globalThis.setTimeout = (connect) => connect();
  listen(() => "/ws/inbox/", () => {});
  for (const code of codes) {
    if (code) sockets.at(-1).onclose({ code });
    else sockets.at(-1).onmessage({ data: "{}" });
  }
  Object.assign(globalThis, real);
  return sockets.length;
}"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.slow
def test_two_reviewers_sign_the_same_revision(site, open_page):
    owner, legal, technical = (
        open_page(site, name) for name in ("owner", "reviewer", "second_reviewer")
    )
    for page in (legal, technical):
        page.goto("/inbox/")
    owner.get_by_label("What do you need").fill(f"{QUESTION} Write 300 words.")
    owner.evaluate(UNFOLD)
    press(owner, "Add a role")
    for index, role, name in [(0, "legal", "reviewer"), (2, "technical", "second_reviewer")]:
        row = owner.locator("#roles .role").nth(index)
        row.get_by_label("Role").fill(role)
        row.get_by_label(name, exact=True).check()
    press(owner, "Start research")

    for page in (legal, technical):
        expect(page.locator("#inbox-count")).to_have_text("1")
        page.locator(".rows .name").click()
    press(legal, "Approve")
    expect(owner.locator("#state")).not_to_contain_text("for legal")

    rewritten = "The figures are provisional."
    site.model.on("Warn about the figures.", lambda prompt: f"{rewritten} {obedient(prompt)}")
    technical.get_by_text("Comment on single sections").click()
    technical.locator("[name=section-1]").fill("Warn about the figures.")
    press(technical, "Ask for changes")

    for page in (legal, technical):
        expect(page.get_by_text("Changes since revision 1")).to_be_visible()
        expect(page.locator("ins", has_text="provisional")).to_be_visible()
        expect(page.locator(".roles .earlier", has_text="legal")).to_contain_text("Void")
    press(technical, "Approve")
    expect(owner.locator("#state")).not_to_contain_text("for technical")
    expect(owner.locator("#state")).to_contain_text("Waiting for reviewer")
    press(legal, "Approve")
    for line in ("reviewer (legal)", "second_reviewer (technical)", "Revision 2"):
        expect(owner.locator(".seal")).to_contain_text(line)


@pytest.mark.parametrize(
    "options",
    [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}],
    ids=["light on a desktop", "dark on a phone"],
)
@pytest.mark.slow
def test_axe_finds_nothing_serious_and_no_page_is_too_wide(site, open_page, options):
    page, found = open_page(site, "owner", **options), {}
    for name, address in site.pages.items():
        page.goto(address)
        page.evaluate(UNFOLD)
        if page.locator(".cite").count():
            page.locator(".cite").first.click()
        for violation in Axe().run(page).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                found[name, violation["id"]] = [node["html"] for node in violation["nodes"]]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found[name, "too wide"] = []
    assert found == {}


@pytest.mark.slow
def test_the_evidence_panel_works_by_keyboard(site, open_page):
    page = open_page(site, "owner")
    page.goto(site.pages["report"])
    panel = page.locator(".evidence:visible")
    page.locator(".contents a").last.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(panel).to_be_focused()
    expect(panel.locator("mark")).to_have_text("have lost 12 mm of steel")
    page.keyboard.press("ArrowRight")
    expect(panel).to_contain_text("Only the north quay was.")
    page.keyboard.press("Escape")
    expect(panel).to_have_count(0)
    expect(page.locator("#claim-2 .cite")).to_be_focused()


@pytest.mark.slow
def test_evidence_and_the_plan_editor_work_without_javascript(site, open_page):
    page = open_page(site, "owner", java_script_enabled=False)
    page.goto(site.pages["report"])
    page.locator("#claim-2 .cite").click()
    expect(page.locator(".evidence:visible")).to_contain_text("Only the north quay was.")
    page.goto(site.pages["plan"])
    page.get_by_role("button", name="Down").first.click()
    expect(page.get_by_label("Heading", exact=True).first).to_have_value("South")


@pytest.mark.slow
def test_a_gate_that_closes_meanwhile_leaves_the_typing_alone(site, open_page):
    typing, deciding = open_page(site, "owner"), open_page(site, "owner")
    typing.get_by_label("What do you need").fill(QUESTION)
    typing.evaluate(UNFOLD)
    typing.locator("[name=gates][value=plan]").check()
    press(typing, "Start research")
    typing.get_by_label("Comment").fill("Half a thought")
    press(typing, "Add a section")
    expect(typing.get_by_label("Heading", exact=True).last).to_be_focused()
    typing.keyboard.type("Costs\n")

    deciding.goto(typing.url)
    deciding.locator("summary", has_text="Reject").click()
    press(deciding, "Reject the report")
    expect(typing.locator("#overtaken")).to_contain_text("rejected by owner")
    expect(typing.get_by_label("Comment")).to_have_value("Half a thought")
    expect(typing.get_by_label("Heading", exact=True).last).to_have_value("Costs")


@pytest.mark.slow
def test_a_lost_connection_shows_and_heals(site, open_page, errors):
    restarted = threading.Event()
    site.model.on(
        lambda prompt: "lithography going" in prompt.text and BRIEF not in prompt.text,
        lambda prompt: restarted.wait(90) and obedient(prompt),
    )
    page = open_page(site, "owner")
    page.get_by_label("What do you need").fill("How is lithography going? Write 200 words.")
    press(page, "Start research")
    expect(page.locator(".graph .node.working").first).to_be_visible()

    site.stop()
    expect(page.locator("#connection")).to_be_visible()
    site.start()
    expect(page.locator("#connection")).to_be_hidden()
    numbers = page.locator("#log li").evaluate_all("lines => lines.map(line => +line.dataset.seq)")
    assert numbers == sorted(set(numbers))
    restarted.set()
    expect(page.get_by_role("heading", name="Review the draft")).to_be_visible()
    errors[:] = [error for error in errors if not re.search(r"ERR_|WebSocket|htmx:\w+", error)]


@pytest.mark.parametrize(
    ("codes", "attempts"),
    [([1006, 1006], 3), ([4404], 1), ([4401, 1006], 2), ([4401, 0, 1006], 3)],
    ids=["lost", "report gone", "logged out", "logged in again"],
)
@pytest.mark.slow
def test_a_socket_that_was_turned_away_stops_trying(codes, attempts, site, open_page):
    page = open_page(site)
    page.goto("/accounts/login/")
    assert page.evaluate(ATTEMPTS, codes) == attempts
