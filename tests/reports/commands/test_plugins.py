import os
import subprocess
import sys
from io import StringIO

import pytest
from django.core.management import call_command

from agents.errors import FootnoteError
from agents.kit import installing
from agents.kit.registry import installed
from reports.models import Policy


def footnote(*arguments):
    out = StringIO()
    call_command(*arguments, stdout=out, stderr=StringIO())
    return out.getvalue()


@pytest.fixture
def target(tmp_path, monkeypatch):
    """Installs go to a folder on the import path, and leave the suite's environment alone."""
    target, command = tmp_path / "target", installing.installer()
    target.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(installing, "installer", lambda: [*command, "--target", str(target)])
    monkeypatch.setenv("PYTHONPATH", str(target), prepend=os.pathsep)
    monkeypatch.syspath_prepend(target)
    yield target
    sys.modules.pop("footnote_deep_dive", None)
    installed.cache_clear()


@pytest.mark.slow
def test_the_scaffold_passes_its_own_test(target):
    footnote("newplugin", "deep-dive")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("DJANGO_", "PYTEST_"))}
    environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    command = [sys.executable, "-m", "pytest", "deep-dive"]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert "1 passed" in done.stdout, done.stdout + done.stderr


@pytest.mark.slow
def test_an_installed_scaffold_is_in_the_api_the_form_and_the_command_line(
    target, transactional_db, model, web, client, administrator
):
    assert "Next: footnote plugins install ./deep-dive" in footnote("newplugin", "deep-dive")
    told = footnote("plugins", "install", "./deep-dive")
    assert told.splitlines() == [
        "The strategy deep-dive (footnote-deep-dive 0.1.0) loads. Restart Footnote to use it."
    ]
    installed.cache_clear()

    token = footnote("token", administrator.username).strip()
    items = client.get("/api/v1/strategies", headers={"Authorization": f"Bearer {token}"}).json()
    [listed] = [item for item in items["items"] if item["name"] == "deep-dive"]
    assert "angle" in listed["options"]["properties"]
    client.force_login(administrator)
    form = client.get("/").text
    assert 'value="deep-dive"' in form
    assert "Words added to the topic" in form
    options = ("--strategy", "deep-dive", "--option", "angle=criticism", "--words", "60")
    assert "[1]" in footnote("research", "How are semiconductors doing?", *options)
    assert any(query.startswith("criticism ") for query in web.queries)


@pytest.mark.slow
def test_a_plugin_that_does_not_load_is_reported_after_its_install(target, tmp_path):
    footnote("newplugin", "faulty")
    (tmp_path / "faulty" / "footnote_faulty" / "__init__.py").write_text("import no_such_module")
    with pytest.raises(FootnoteError, match=r"faulty .* does not load.*no_such_module"):
        footnote("plugins", "install", "faulty")


@pytest.mark.parametrize("spec", ["./missing", "target", " "])
def test_what_is_no_package_is_refused_before_any_installer_runs(target, spec):
    with pytest.raises(FootnoteError, match=r"no package at|Name a folder"):
        footnote("plugins", "install", spec)


@pytest.mark.parametrize(
    ("present", "expected"),
    [(".uv", ".uv"), (f"{sys.executable} -m pip", "-m pip install"), ("/own/uv", "--python")],
)
def test_whichever_installer_exists_is_used(monkeypatch, present, expected):
    monkeypatch.setenv("UV", "/own/uv")
    monkeypatch.setattr(installing, "_works", lambda command: present in " ".join(command))
    command = " ".join(installing.installer())
    assert present in command
    assert expected in command


def test_the_list_shows_each_plugins_state(transactional_db):
    Policy.objects.update_or_create(pk=1, defaults={"disabled_plugins": ["exporter:bib"]})
    rows = {line.split()[1]: line for line in footnote("plugins").splitlines()}
    assert rows["digest"].endswith(" ready")
    assert rows["bib"].endswith(" off")
    assert "not ready: It needs a model" in rows["analyst"]
