"""Every committed data folder opens, reads and finishes with today's code."""

import pytest

from tests.compatibility.generate import FOLDERS, unpack
from tests.support.desk import Desk
from tests.support.processes import Server

pytestmark = pytest.mark.sqlite

ARCHIVES = sorted(FOLDERS.glob("[0-9]*.tar.xz"))


def test_there_is_a_folder_to_open():
    assert ARCHIVES


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
@pytest.mark.slow
def test_the_folder_opens_and_its_runs_finish(archive, tmp_path, model, web):
    unpack(archive, tmp_path)
    server = Server(tmp_path, model.settings | web.settings)
    [(signed,)] = server.query("SELECT text FROM reports_document")

    with server:
        desk = Desk(server)
        reports = desk.get("/reports")["items"]
        assert sorted(report["status"] for report in reports) == ["done", *["waiting"] * 3]
        for report in reports:
            for part in ("events", "history", "approvals"):
                assert desk.get(f"/reports/{report['id']}/{part}")["count"]
            desk.api.get(f"/reports/{report['id']}/trajectory").raise_for_status()

        finished = next(report["id"] for report in reports if report["status"] == "done")
        assert desk.api.get(f"/reports/{finished}/download").text == signed
        assert desk.report(finished)["edition"] == 1
        assert desk.api.get(f"/reports/{finished}/download?edition=1").text == signed
        assert desk.api.get(f"/reports/{finished}/download?format=md").raise_for_status().text
        assert all(claim["passages"] for claim in desk.report(finished)["claims"])

        gates = {(approval["kind"], approval["role"]) for approval in desk.pending()}
        assert gates == {("draft", "legal"), ("draft", "technical"), ("plan", ""), ("tools", "")}
        # Approving a plan must resume its run, not plan anew.
        plans = "SELECT id FROM reports_revision WHERE kind = 'plan'"
        planned = server.query(plans)

        collection = next(c for c in desk.get("/collections")["items"] if "Plant" in c["name"])
        searched = desk.file(strategy="digest", collections=[collection["id"]])
        desk.finish()

        assert desk.lost() == desk.doubled() == []
        assert server.query(plans) == planned
        assert any("review-2" in str(source) for source in desk.report(searched)["sources"])
