import re

import httpx
import pytest
from oidc_provider_mock import run_server_in_thread
from playwright.sync_api import expect

from tests.browser.serving import serve

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::DeprecationWarning")]
OUTSIDE = re.compile(r"^https?://(?!localhost:|127\.0\.0\.1:)")
ANN = {"email": "ann@example.org", "email_verified": True, "name": "Ann Lee", "groups": ["legal"]}


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    with run_server_in_thread() as provider:
        issuer = f"http://localhost:{provider.server_port}"
        httpx.put(f"http://127.0.0.1:{provider.server_port}/users/s1", json=ANN, trust_env=False)
        settings = {
            "FOOTNOTE_OIDC_ISSUER": issuer,
            "FOOTNOTE_OIDC_CLIENT_ID": "footnote",
            "FOOTNOTE_OIDC_CLIENT_SECRET": "a-client-secret",
            "FOOTNOTE_PASSWORDS": "off",
            "FOOTNOTE_SOURCES": "documents",
        }
        with serve(tmp_path, settings) as server:
            yield server


def test_a_site_without_passwords(server, open_page):
    def visit(address):
        page = open_page(server)
        # The provider's page names a style sheet on the internet.
        page.route(OUTSIDE, lambda route: route.fulfill(body="", content_type="text/css"))
        page.goto(address)
        return page

    def sign_on(page):
        page.get_by_role("link", name="Continue with single sign-on").click()
        page.get_by_placeholder("sub").fill("s1")
        page.get_by_role("button", name="Authorize").click()

    sign_on(page := visit(server.first_account_link))
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()

    page = visit("/accounts/people/")
    expect(page.get_by_label("Password")).to_have_count(0)
    sign_on(page)
    expect(page.get_by_role("row", name="Ann Lee")).to_contain_text("legal")

    link = server.command("loginlink", "ann").stdout.strip()
    page = visit(link[link.index("/accounts/") :])
    page.get_by_role("button", name="Log in as ann").click()
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()
