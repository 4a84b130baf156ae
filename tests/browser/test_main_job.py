import re
import threading

import pytest
from playwright.sync_api import expect

from agents.testing.replies import obedient
from agents.understanding.prompts import BRIEF
from agents.writing.prompts import REVIEW
from tests.conftest import PASSWORD, QUESTION


@pytest.mark.parametrize("strategy", ["hierarchical", "swarm"])
def test_from_the_first_account_to_the_download(browser, server, model, open_page, strategy):
    page = open_page(server)
    page.goto(server.first_account_link)
    page.get_by_label("Username").fill("owner")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()

    # The model is held at the brief, and again in the strategy, so the reload is surely in mid-run.
    # It is held at the editor too, or the review could replace the live draft before that is read.
    seen, reloaded, editing, read = (threading.Event() for _ in range(4))

    def held(prompt):
        if BRIEF in prompt.text:
            return seen.wait(60) and obedient(prompt)
        if REVIEW in prompt.text:
            editing.set()
            return read.wait(60) and obedient(prompt)
        return reloaded.wait(60) and obedient(prompt)

    model.on(lambda prompt: True, held)
    page.get_by_label("What do you need").fill(f"{QUESTION} Write 300 words. Save it as chips.txt.")
    page.locator("summary", has_text="Options").click()
    page.locator(f"[name=strategy][value={strategy}]").check()
    page.get_by_role("button", name="Start research", exact=True).click()

    expect(page.locator("#working")).to_have_text("Working now: brief")
    seen.set()
    lines = page.locator("#log li")
    expect(page.locator(".graph .node.working").first).to_be_visible()
    before = lines.all_inner_texts()
    page.reload()
    expect(page.locator(".graph .node.working").first).to_be_visible()
    assert lines.all_inner_texts()[: len(before)] == before
    reloaded.set()
    assert editing.wait(60)
    expect(page.locator("#sources")).to_contain_text("Semiconductor review")
    expect(page.locator("#draft")).to_contain_text("semiconductor")
    read.set()

    expect(page.get_by_role("heading", name="Review the draft")).to_be_visible()
    expect(page.locator("#inbox-count")).to_have_text("1")
    page.get_by_label("Comment", exact=True).fill("Say more about memory.")
    page.get_by_role("button", name="Ask for changes").click()
    expect(page.get_by_text("Changes since revision 1")).to_be_visible()
    assert model.asked("Say more about memory.")
    page.get_by_role("button", name="Approve").click()

    expect(page.locator(".seal")).to_contain_text("Approved by owner")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download .txt").click()
    text = download.value.path().read_text(encoding="utf-8")
    assert download.value.suggested_filename == "chips.txt"
    assert page.locator(".tally").inner_text().strip() in text
    assert re.search(r"http://127\.0\.0\.1:\d+/page/\d+", text)
    assert "Revision 2" in text
