import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.metadata import version

import pytest
from django.core.management import get_commands

from reports.cli import COMMANDS
from tests.support.processes import Process

LIST_IMPORTS = {"PYTHONPROFILEIMPORTTIME": "1"}


def fresh(home, settings, *arguments):
    """Run the command in a new interpreter, where nothing is imported yet."""
    command = [sys.executable, "-c", "from reports.cli import main; main()", *arguments]
    environment = Process(home, settings).environment
    return subprocess.run(command, env=environment, cwd=home, capture_output=True, encoding="utf-8")


def test_help_lists_exactly_our_commands_without_loading_django(tmp_path):
    shown = fresh(tmp_path, LIST_IMPORTS, "--help")
    assert {name for name, app in get_commands().items() if app == "reports"} == set(COMMANDS)
    assert all(f"\n  {name} " in shown.stdout for name in COMMANDS)
    assert "reports.cli" in shown.stderr
    assert "django" not in shown.stderr


def test_version_is_the_packages(tmp_path):
    assert (
        Process(tmp_path, {}).command("--version").stdout
        == f"footnote {version('footnote-research')}\n"
    )


@pytest.mark.parametrize(
    ("name", "command"), [("FOOTNOTE_URL", "doctor"), ("FOOTNOTE_MAX_WORDS", "start")]
)
def test_a_wrong_setting_is_one_line_and_no_traceback(tmp_path, name, command):
    done = fresh(tmp_path, {name: "nonsense"}, command)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert done.stderr.startswith(f"{name} is not valid")


def test_output_is_utf8_whatever_the_terminal(tmp_path):
    settings = {"PYTHONIOENCODING": "ascii", "FOOTNOTE_HOME": str(tmp_path / "файл" / "home")}
    (tmp_path / "файл").touch()
    assert "файл" in fresh(tmp_path, settings, "doctor").stderr


@pytest.mark.slow
def test_first_commands_may_race_and_load_no_agent(tmp_path):
    with ThreadPoolExecutor() as threads:
        runs = list(
            threads.map(lambda name: fresh(tmp_path, LIST_IMPORTS, "token", name, "--create"), "ab")
        )
    for run in runs:
        assert re.fullmatch(r"fn_\S+\n", run.stdout), run.stderr[-2000:]
        assert "reports.models" in run.stderr
        assert not re.search(
            r"langchain|langgraph|reports\.api\.urls|reports\.pages\.views", run.stderr
        )
    with closing(sqlite3.connect(tmp_path / "footnote.sqlite3")) as database:
        rights = database.execute("SELECT is_superuser FROM reports_user ORDER BY id").fetchall()
    assert rights == [(1,), (0,)]
