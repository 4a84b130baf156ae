"""Runs that an earlier release left waiting or killed finish, wherever they stood."""

import os
import subprocess
import sys
from collections import Counter

import pytest

from agents.testing import ScriptedModel
from tests.compatibility.generate import FOLDERS, unpack
from tests.compatibility.generate_runs import KILLED, PLUGIN, STRATEGIES, start_with_plugin
from tests.support.desk import Desk
from tests.support.processes import eventually
from tests.support.web import Web

pytestmark = [pytest.mark.sqlite, pytest.mark.slow]

ARCHIVES = sorted(FOLDERS.glob("runs-*.tar.xz"))
PLACES = """SELECT DISTINCT strategy, kind, json_extract(payload, '$.team')
    FROM reports_approval JOIN reports_report ON report_id = reports_report.id
    WHERE reports_approval.status = 'pending'"""
APPROVALS = """SELECT id, report_id, kind,
    CASE kind WHEN 'steps' THEN key WHEN 'tools' THEN payload WHEN 'clarify' THEN '' ELSE role END
    FROM reports_approval WHERE status != 'cancelled'"""


class Upgrade:
    """What a folder held, and its server once every run in it has ended."""

    def __init__(self, server):
        self.server = server
        self.places = set(server.query(PLACES))
        self.running = server.query(
            "SELECT strategy, question FROM reports_report WHERE status = 'running'"
        )
        self.approvals = server.query(APPROVALS)

    def finish(self):
        with self.server:
            self.desk = Desk(self.server)
            eventually(lambda: self.approve_all() or not self.desk.unfinished(), 600, 0.3)

    def approve_all(self):
        """The earlier release's gates are approved once, so that asking one again would show."""
        earlier = {id for id, *_ in self.approvals}
        for approval in self.desk.get("/approvals", status="pending", limit=200)["items"]:
            decision = {"action": "approve"}
            if approval["kind"] == "clarify":
                decision = {"action": "respond", "value": "The years after the upgrade."}
            elif approval["kind"] in ("steps", "tools") and approval["id"] not in earlier:
                decision["value"] = {"always": True}
            response = self.desk.api.post(f"/approvals/{approval['id']}/decision", json=decision)
            assert response.status_code in (200, 409), response.text


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda path: path.name)
def upgrade(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    unpack(request.param, home)
    with ScriptedModel() as model, Web() as web:
        # Today's model would ask something else, as it may whenever a prompt is reworded.
        model.on(
            lambda prompt: "ambiguous" in (prompt.schema or {}).get("properties", {}),
            {"ambiguous": True, "question": "Which country?"},
        )
        # The runs hold addresses of a web that is gone, and its port may be another's by now.
        only_today = {"FOOTNOTE_ALLOW_HOSTS": web.address}
        upgrade = Upgrade(start_with_plugin(home, model.settings | web.settings | only_today))
        upgrade.finish()
        upgrade.model = model
    return upgrade


def test_the_folder_holds_every_strategy_at_its_gates(upgrade):
    gates = {(strategy, kind) for strategy, kind, _ in upgrade.places}
    kinds = ("clarify", "plan", "tools", "draft", "steps")

    assert gates == {(strategy, kind) for strategy in STRATEGIES for kind in kinds}
    assert {team for *_, team in upgrade.places} >= {"research_team", "writing_team"}
    assert {("hierarchical", KILLED), ("swarm", KILLED)} <= set(upgrade.running)


def test_every_run_is_published_once(upgrade):
    assert upgrade.desk.lost() == []
    assert [row for row in upgrade.desk.doubled() if row.startswith("publication")] == []


def test_no_decision_is_asked_for_again(upgrade):
    before = Counter(row[1:] for row in upgrade.approvals)
    after = Counter(row[1:] for row in upgrade.server.query(APPROVALS))

    assert {gate: after[gate] for gate in before} == before


def test_the_answer_to_an_earlier_question_reaches_the_model(upgrade):
    assert upgrade.model.asked("Which years? The years after the upgrade.")
    assert upgrade.model.asked("Which years? Since 2020.")


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_the_scaffolded_plugin_passes_its_own_test(archive, tmp_path):
    unpack(archive, tmp_path)
    ours = ("DJANGO_", "PYTEST_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}

    result = subprocess.run(
        [sys.executable, "-m", "pytest", "--allow-hosts=127.0.0.1", "--allow-unix-socket", PLUGIN],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )

    assert "1 passed" in result.stdout, result.stdout + result.stderr
