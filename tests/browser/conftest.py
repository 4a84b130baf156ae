import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from agents.testing import ScriptedModel
from tests.browser.serving import serve
from tests.conftest import PASSWORD
from tests.support.web import Web

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
PATIENCE = 60_000
SEED = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from tests.browser.seed import seed
seed({PASSWORD!r})
"""


@pytest.fixture(scope="module")
def browser():
    """Playwright holds an event loop in this thread, so it must stop before other modules run."""
    path = next(filter(None, map(shutil.which, NAMES)), None)
    if not path:
        pytest.skip("Chromium is not on the PATH.")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def errors():
    """What browsers reported, violations of the content security policy included."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_page(browser, errors):
    contexts = []

    def open_page(server, username=None, **options):
        contexts.append(browser.new_context(base_url=server.url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        if username:
            page.goto("/accounts/login/")
            page.get_by_label("Username").fill(username)
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_role("button", name="Log in").click()
            expect(page.get_by_role("navigation", name="Main")).to_be_visible()
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def server(tmp_path, model, web):
    with serve(tmp_path / "home", model.settings | web.settings) as server:
        yield server


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """A server with accounts and sample reports. `pages` names their addresses."""
    with (
        ScriptedModel() as model,
        Web() as web,
        serve(tmp_path_factory.mktemp("site"), model.settings | web.settings) as server,
    ):
        seeded = server.command("shell", "--no-imports", "-c", SEED)
        assert seeded.returncode == 0, seeded.stderr
        server.model, server.pages = model, json.loads(seeded.stdout)
        yield server
