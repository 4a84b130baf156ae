"""A refresh in a real server: killed on its way, and started by its schedule."""

import signal
import threading

import pytest

from agents.testing.replies import obedient
from tests.reports.editions.conftest import CRANES, PILOTS, QUAY
from tests.reports.editions.test_refreshing import MORE_CRANES, is_update
from tests.support.desk import Desk
from tests.support.processes import Process, eventually

pytestmark = pytest.mark.slow


def test_a_kill_repeats_no_finished_call_and_downtime_is_caught_up_once(server, model, web):
    web.pages = {"/quay": ("Quay", [f"{QUAY} {CRANES}", f"{PILOTS} Visitors may walk the wall."])}
    desk = Desk(server)
    report = desk.file("What can the harbour handle?", strategy="react", words=150)
    desk.wait(report)
    desk.api.put(f"/reports/{report}/schedule", json={"every": "weekly"}).raise_for_status()

    web.pages["/quay"][1][0] = f"{QUAY} {MORE_CRANES}"
    released = threading.Event()
    model.on(is_update, lambda prompt: released.wait(60) and obedient(prompt))
    desk.post(f"/reports/{report}/refresh")
    eventually(lambda: any(map(is_update, model.prompts)))
    eventually(lambda: desk.report(report)["usage"]["calls"] == len(model.prompts) - 1)
    server.kill(signal.SIGKILL)
    released.set()
    paid, traffic = len(model.prompts), (len(web.fetched), len(web.queries))
    server.start()
    assert desk.wait(report)["edition"] == 2
    assert is_update(model.prompts[paid])
    assert (len(web.fetched), len(web.queries)) == traffic

    with Process(server.home, model.settings | web.settings):
        server.query("UPDATE reports_schedule SET due_at = '2020-01-01 00:00:00'")
        scheduled = "SELECT outcome FROM reports_reissue WHERE author_id IS NULL"
        eventually(lambda: ("unchanged",) in server.query(scheduled), 120, 0.5)
        assert server.query(scheduled) == [("unchanged",)]
    assert "Traceback" not in server.output
