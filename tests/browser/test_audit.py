import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.agents.audit.samples import commented, word_memo
from tests.browser.serving import serve
from tests.conftest import PASSWORD
from tests.reports.workflow.test_audits import memo, port  # noqa: F401

pytestmark = pytest.mark.slow

PEOPLE = f"""
from reports.models import User
for name in ("owner", "reviewer", "sharee", "outsider"):
    User.objects.create_user(name, password={PASSWORD!r})
"""
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


def look(page, folder, name):
    page.screenshot(path=folder / f"{name}.png", full_page=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    violations = Axe().run(page).response["violations"]
    assert [v["id"] for v in violations if v["impact"] in ("serious", "critical")] == []


@pytest.fixture
def server(web, tmp_path):
    with serve(tmp_path / "home", web.settings) as server:
        assert server.command("shell", "--no-imports", "-c", PEOPLE).returncode == 0
        yield server


def test_an_audit_from_the_form_to_its_readers(server, open_page, port, tmp_path):  # noqa: F811
    owner = open_page(server, "owner")
    owner.get_by_role("link", name="Audit").click()
    owner.get_by_label("Or paste its text").fill(memo(port))
    owner.get_by_text("Sign-off", exact=True).click()
    owner.get_by_label("reviewer").check()
    look(owner, tmp_path, "form")
    owner.get_by_role("button", name="Start the audit").click()
    expect(owner.get_by_text("Waiting for a decision").first).to_be_attached()
    address = owner.url

    reviewer = open_page(server, "reviewer", **PHONE)
    reviewer.goto(address)
    expect(reviewer.get_by_text("4 doubtful claims")).to_be_visible()
    expect(reviewer.get_by_text("Edit the text")).to_have_count(0)
    look(reviewer, tmp_path, "review")
    reviewer.get_by_role("button", name="Approve").click()

    expect(owner.get_by_role("heading", name="Memo (P3)")).to_be_visible()
    owner.locator(".claim.contradicted").click()
    expect(owner.locator(".evidence mark:visible")).to_contain_text("412")
    look(owner, tmp_path, "audit")
    owner.goto(f"{address}share/")
    owner.get_by_label("sharee").check()
    owner.get_by_role("button", name="Save").click()

    sharee = open_page(server, "sharee", **PHONE)
    sharee.goto(address)
    expect(sharee.locator(".findings")).to_have_count(4)
    look(sharee, tmp_path, "shared")
    assert open_page(server, "outsider").request.get(address).status == 404

    phone = open_page(server, "owner", **PHONE)
    phone.goto("/audit/")
    file = {"name": "memo.docx", "mimeType": WORD, "buffer": word_memo(port)}
    phone.get_by_label("The document").set_input_files(file)
    look(phone, tmp_path, "phone")
    phone.get_by_role("button", name="Start the audit").click()
    phone.get_by_role("button", name="Approve").click()
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Your Word file").click()
    assert len(commented(download.value.path().read_bytes())[1]) == 4
