"""An owner, a reviewer on a phone, a sharee and an outsider, from a template to a follow-up."""

import pytest
from playwright.sync_api import expect

from agents.writing import prompts
from tests.browser.test_daily_work import PHONE, press
from tests.conftest import QUESTION

REMARK = "The figures that follow are provisional."


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def download(page, menu, title):
    page.locator("summary", has_text=menu).click()
    assert page.locator(".menu[open] > div").bounding_box()["x"] >= 0
    with page.expect_download() as started:
        page.locator(".menu[open]").get_by_role("link", name=title).click()
    return started.value.suggested_filename


@pytest.mark.slow
def test_a_team_takes_a_report_from_a_template_to_a_follow_up(site, open_page, tmp_path):
    def look(page, name):
        assert fits(page), name
        page.screenshot(path=tmp_path / f"{name}.png")

    owner, sharee = open_page(site, "owner"), open_page(site, "second_reviewer", viewport=PHONE)
    reviewer = open_page(site, "reviewer", viewport=PHONE)
    owner.goto("/templates/")
    look(owner, "templates")
    owner.get_by_role("link", name="Adapt Decision memo").click()
    owner.get_by_label("Name", exact=True).fill("Board memo")
    owner.get_by_label("Outline").fill("State of play\nWhat to do")
    owner.get_by_label("Length in words").fill("300")
    owner.get_by_label("Who can use it").select_option("site")
    role = owner.locator(".role").first
    role.get_by_label("Role").fill("legal")
    role.get_by_label("reviewer", exact=True).check()
    look(owner, "template")
    press(owner, "Save")
    press(sharee, "Company brief")
    expect(sharee.locator(".template")).to_contain_text("Financial performance")
    look(sharee, "ask-phone")

    owner.goto("/")
    owner.get_by_label("What do you need").fill(QUESTION)
    press(owner, "Board memo")
    expect(owner.locator("#in-brief")).to_contain_text("sign-off by legal")
    look(owner, "ask")
    press(owner, "Start research")
    owner.wait_for_url("**/reports/*/")
    report = owner.url
    assert sharee.request.get(f"{report}comments/").status == 404

    reviewer.goto("/inbox/")
    reviewer.locator(".rows .name").click()
    expect(reviewer.get_by_role("heading", name="State of play")).to_be_visible()
    assert download(reviewer, "Download draft", "Word").endswith("-draft-1.docx")
    reviewer.get_by_label("Comment", exact=True).fill("Not sent yet.")
    reviewer.locator(".paper .claim .cite").last.click()
    look(reviewer, "evidence-phone")
    reviewer.get_by_role("link", name="Comment", exact=True).click()
    reviewer.get_by_label("New comment").fill("Warn that these are <provisional>.")
    press(reviewer, "Add the comment")
    expect(reviewer.locator("#open-comments")).to_contain_text("are <provisional>.")
    look(reviewer, "dialog-phone")
    reviewer.keyboard.press("Escape")
    expect(reviewer.locator(".has-comment")).to_have_count(1)
    expect(reviewer.get_by_label("Comment", exact=True)).to_have_value("Not sent yet.")

    owner.goto(f"{report}comments/")
    owner.get_by_label("Your reply").fill("Agreed.")
    press(owner, "Reply")
    expect(owner.locator(".said").last).to_contain_text("Agreed.")
    look(owner, "comments")

    site.model.on(prompts.SENTENCES, {"patches": [{"sentence": 1, "replace": REMARK}]}, times=1)
    reviewer.keyboard.press("Escape")
    reviewer.get_by_label("Comment", exact=True).fill("")
    press(reviewer, "Ask for changes")
    expect(reviewer.locator("ins", has_text="provisional")).to_be_visible()
    reviewer.get_by_role("link", name="Reply or resolve").click()
    press(reviewer, "Resolve")
    expect(reviewer.locator("#open-comments")).to_contain_text("No open comments")
    reviewer.keyboard.press("Escape")

    reviewer.set_viewport_size({"width": 1280, "height": 900})
    reviewer.locator(".paper .claim .cite").first.click()
    look(reviewer, "evidence")
    banned = reviewer.locator(".evidence.open .address").first.inner_text()
    reviewer.get_by_role("link", name="Do not use source").first.click()
    reviewer.get_by_label("Why not?").fill("A vendor's page.")
    look(reviewer, "ban")
    press(reviewer, "Revise without the ticked sources")
    expect(reviewer.get_by_text("1 banned", exact=True)).to_be_visible()
    assert banned not in reviewer.locator(".references .address").all_inner_texts()
    for reason in reviewer.locator(".verify").all():
        reason.locator("summary").click()
        reason.locator("textarea").fill("Seen.")
    if reviewer.locator(".verify").count():
        press(reviewer, "Mark as verified")
        expect(reviewer.locator(".facts .badge")).to_have_text("Revision 4")
    press(reviewer, "Approve")
    expect(reviewer.locator(".seal")).to_be_visible()

    owner.goto(f"{report}share/")
    owner.get_by_label("second_reviewer").check()
    press(owner, "Save")
    sharee.goto(report)
    assert download(sharee, "Clean copy", "PDF").endswith("-clean.pdf")
    look(sharee, "report-phone")
    sharee.get_by_label("Ask a follow-up").fill("And what comes next?")
    press(sharee, "Ask")
    expect(sharee.get_by_role("button", name="Approve")).to_be_visible()
    owner.goto(f"{report}history/")
    for deed in ("commented on", "banned a source", "a clean copy", "a follow-up of their own"):
        expect(owner.locator(".history")).to_contain_text(deed)

    owner.goto(site.pages["collection"])
    owner.get_by_role("link", name="Share").click()
    owner.get_by_role("group", name="Who may use it").get_by_label("second_reviewer").check()
    look(owner, "share-collection")
    press(owner, "Save")
    expect(owner.get_by_text("is shared with second_reviewer")).to_be_visible()
    sharee.goto(site.pages["collection"])
    expect(sharee.get_by_text("shares it with you, to use")).to_be_visible()
    look(sharee, "collection-phone")
