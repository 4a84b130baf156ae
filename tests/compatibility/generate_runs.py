"""Write a data folder with a run stopped at every place where this release can stop one.

    python -m tests.compatibility.generate_runs

It goes to folders/runs-VERSION.tar.xz, with the plugin that `footnote newplugin` writes.
The folder of a published release is never made again.
"""

import tempfile
import time
import tomllib
from pathlib import Path

from agents.testing import ToolCall
from reports.cli import version
from tests.compatibility.generate import pack
from tests.support.desk import QUESTION, Desk
from tests.support.processes import Server, eventually
from tests.support.troubles import BilledModel
from tests.support.web import Web

PLUGIN = "frozen"
STRATEGIES = ("hierarchical", "swarm", "supervisor", "react", "tree_of_thoughts", "analyst")
STRATEGIES += ("digest", PLUGIN)
GATES = ("clarify", "plan", "tools", "draft")
MOST_BYTES = 700_000
# The model hangs on requests that say so, until their server is killed.
KILLED = "How is semiconductor packaging going?"
ANSWER, EVASION = "The last ten years.", "Who knows?"
SALES = "month,region,revenue\n" + "".join(
    f"2024-{n % 6 + 1:02}-15,{region},{100 + 37 * n}\n"
    for n, region in enumerate(["North", "South", "West"] * 4)
)


def install_plugin(home):
    """Make the scaffolded package importable, with its entry point. Return the setting for it."""
    folder = home / PLUGIN
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    info = folder / f"{project['name'].replace('-', '_')}-{project['version']}.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    target = project["entry-points"]["footnote.plugins"][PLUGIN]
    (info / "entry_points.txt").write_text(f"[footnote.plugins]\n{PLUGIN} = {target}\n")
    return folder


def start_with_plugin(home, settings):
    server = Server(home, settings, cold=True)
    server.environment["PYTHONPATH"] = f"{install_plugin(home)}:{Path(__file__).parents[2]}"
    return server


class Filler:
    def __init__(self, desk):
        self.desk = desk
        self.tables = desk.post("/collections", name="Sales")["id"]
        files = {"file": ("sales.csv", SALES.encode())}
        desk.api.post(f"/collections/{self.tables}/files", files=files).raise_for_status()

    def file(self, strategy, gates, question=QUESTION):
        tables = [self.tables] if strategy == "analyst" else []
        return self.desk.file(question, strategy=strategy, gates=gates, collections=tables)

    def open_gates(self, report):
        """Wait until the run rests."""
        eventually(lambda: self.desk.report(report)["status"] not in ("queued", "running"), 120)
        return self.desk.get(f"/reports/{report}/approvals", status="pending")["items"]

    def decide(self, approval, answer=ANSWER):
        asks = approval["kind"] == "clarify"
        decision = {"action": "respond", "value": answer} if asks else {"action": "approve"}
        self.desk.post(f"/approvals/{approval['id']}/decision", **decision)

    def stop_everywhere(self, strategy, gates):
        """Leave one run at each place where a run with these gates waits."""
        scout, stops = self.file(strategy, gates), 0
        while waiting := self.open_gates(scout):
            stops += 1
            for approval in waiting:
                self.decide(approval)
        self.desk.api.delete(f"/reports/{scout}").raise_for_status()
        runs = [self.file(strategy, gates) for _ in range(stops)]
        while runs := runs[1:]:
            for report in runs:
                for approval in self.open_gates(report):
                    self.decide(approval)

    def stop_in_clarifying(self):
        """One run is asked a second time, and another is a follow-up."""
        self.decide(self.open_gates(self.file("swarm", ["clarify"]))[0], EVASION)
        parent = self.file("swarm", ["clarify"])
        self.decide(self.open_gates(parent)[0])
        self.desk.wait(parent)
        self.desk.post(f"/reports/{parent}/follow-ups", question="And what about memory?")

    def stop_in_mid_call(self, model):
        """Two runs hang in their research, and one just after its question was answered."""
        signs = ("Sources read", "Answer: Since 2020.")
        model.hold = lambda prompt: (
            any(sign in prompt.text for sign in signs) or (KILLED in prompt.text and prompt.called)
        )
        answered = self.file("react", ["clarify"])
        self.decide(self.open_gates(answered)[0], "Since 2020.")
        for strategy in ("hierarchical", "swarm"):
            self.file(strategy, [], KILLED)
        eventually(lambda: len(model.held) >= 3)
        # What the runs have done so far is stored in batches.
        time.sleep(3)


def main():
    with tempfile.TemporaryDirectory() as folder, BilledModel() as model, Web() as web:
        home = Path(folder)
        model.on(f"Answer: {EVASION}", {"evasive": True})
        code = ToolCall("run_python", {"code": "print('There are', len(rows), 'sales.')"})
        model.on(lambda prompt: "run_python" in prompt.tools and not prompt.called, code)
        assert Server(home, {}, cold=True).command("newplugin", PLUGIN).returncode == 0
        plugin = [path for path in sorted((home / PLUGIN).rglob("*")) if path.is_file()]
        with start_with_plugin(home, model.settings | web.settings) as server:
            filler = Filler(Desk(server))
            for strategy in STRATEGIES:
                filler.stop_everywhere(strategy, list(GATES))
                filler.stop_everywhere(strategy, ["steps"])
            filler.stop_in_clarifying()
            eventually(lambda: not filler.desk.statuses().keys() & {"queued", "running"})
            filler.stop_in_mid_call(model)
        pack(server, f"runs-{version()}", MOST_BYTES, plugin)


if __name__ == "__main__":
    main()
