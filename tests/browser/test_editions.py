"""Refreshing, correcting and withdrawing a report, as its owner, reviewer and a reader."""

import pytest
from playwright.sync_api import expect

from tests.conftest import PASSWORD
from tests.reports.editions.conftest import CRANES, PILOTS, QUAY
from tests.support.desk import Desk

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True}
ACCOUNTS = f"""
from reports.models import User
for name in ("ann", "rex", "sam"):
    User.objects.create_user(name, password={PASSWORD!r})
"""


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_the_first_edition_to_a_withdrawal(browser, server, web, open_page):
    web.pages = {"/quay": ("Quay", [f"{QUAY} {CRANES}", f"{PILOTS} Visitors may walk the wall."])}
    assert server.command("shell", "--no-imports", "-c", ACCOUNTS).returncode == 0
    desk = Desk(server, "ann")
    order = {"strategy": "digest", "reviewers": {"legal": ["rex"]}}
    report = desk.file("What can the harbour handle?", **order)
    desk.api.put(f"/reports/{report}/sharing", json={"names": ["sam"]}).raise_for_status()
    desk.wait(report, "waiting")
    owner, reviewer = open_page(server, "ann"), open_page(server, "rex", **PHONE)
    reader, address = open_page(server, "sam", **PHONE), f"/reports/{report}/"
    reviewer.goto(address)
    reviewer.get_by_role("button", name="Approve").click()
    desk.wait(report)

    owner.goto(f"{address}editions/")
    owner.get_by_role("button", name="Refresh now").click()
    expect(owner.locator(".standing")).to_contain_text("Nothing has changed")
    web.pages["/quay"][1][0] = f"{QUAY} {CRANES.replace('4', '6')} The harbour has a new berth."
    owner.goto(f"{address}editions/")
    owner.get_by_role("button", name="Refresh now").click()
    expect(owner.locator("#state")).to_contain_text("Waiting for rex")
    reader.goto(address)
    expect(reader.locator("main")).to_contain_text("edition 1 stands")
    expect(reader.locator("main")).not_to_contain_text("6 cranes")
    assert fits(reader)

    reviewer.goto(address)
    reviewer.get_by_role("link", name="Review it").click()
    expect(reviewer.locator(".edition-changes ins").first).to_have_text("6")
    assert fits(reviewer)
    reviewer.get_by_role("button", name="Approve").click()
    expect(owner.get_by_role("link", name="What changed")).to_be_visible()
    owner.get_by_role("link", name="What changed").click()
    assert fits(owner)

    owner.goto(f"{address}correct/")
    text = owner.get_by_label("Text", exact=True)
    text.fill(text.input_value().replace("granite", "basalt"))
    owner.get_by_label("Reason").fill("The stone was misnamed.")
    owner.get_by_role("button", name="Submit the correction").click()
    expect(owner.locator("#state")).to_contain_text("Waiting for rex")
    owner.goto(f"{address}editions/")
    assert fits(owner)
    owner.locator("main").get_by_role("link", name="Withdraw", exact=True).click()
    owner.get_by_label("Reason").fill("The survey was wrong.")
    owner.get_by_role("button", name="Withdraw").click()
    reader.goto(f"{address}editions/")
    expect(reader.locator(".withdrawn")).to_contain_text("The survey was wrong.")
    assert fits(reader)
