"""A server with several worker processes."""

import json
import signal
import time
from contextlib import suppress
from itertools import pairwise

import psutil
import pytest
from websockets.sync.client import connect

from agents.errors import ConfigError
from reports.runner.crew import crew_size
from tests.support.desk import Desk
from tests.support.processes import Server, eventually
from tests.support.troubles import is_writing

pytestmark = pytest.mark.sqlite

HOLDERS = "SELECT DISTINCT worker FROM reports_report WHERE status = 'running'"


@pytest.fixture
def start(tmp_path, model, web):
    def start(**settings):
        return Server(
            tmp_path, model.settings | web.settings | {"FOOTNOTE_WORKERS": "2"} | settings
        )

    return start


def occupy_both(desk, **order):
    def both_have_work():
        desk.file(words=100, **order)
        eventually(lambda: not desk.statuses()["queued"])
        return len(desk.server.query(HOLDERS)) == 2

    eventually(both_have_work)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("value", ["0", "-1", "two", "1.5", "65"])
def test_a_bad_number_of_workers_names_its_setting(value, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_WORKERS", value)
    with pytest.raises(ConfigError, match="FOOTNOTE_WORKERS is not valid"):
        crew_size()


@pytest.mark.slow
def test_a_dead_worker_is_replaced_and_none_outlives_its_server(start, model):
    with start(FOOTNOTE_WORKER_TIMEOUT="3600") as server:
        desk, model.hold, (victim, _) = Desk(server), is_writing, server.workers
        occupy_both(desk)
        victim.kill()
        model.release()
        desk.finish()
        assert desk.lost() == desk.doubled() == []

        eventually(lambda: is_gone(victim) and len(server.workers) == 2)
        model.hold = is_writing
        occupy_both(desk)
        family = psutil.Process(server.process.pid).children(recursive=True)
        server.kill(signal.SIGKILL)
        eventually(lambda: all(map(is_gone, family)), 10)
        assert server.output.count("is being replaced") == 1
        assert "Traceback" not in server.output


@pytest.mark.slow
def test_workers_share_the_models_one_place_and_a_stalled_one_gives_it_up(start, model):
    with start(FOOTNOTE_MODEL_CONCURRENCY="1", FOOTNOTE_WORKER_TIMEOUT="3") as server:
        desk, model.hold = Desk(server), lambda prompt: True
        occupy_both(desk)
        eventually(lambda: model.held)
        for worker in server.workers:
            worker.suspend()
        eventually(lambda: server.output.count("stopped answering") == 2)
        assert len(model.calls) <= 2
        model.release()
        desk.finish()
        answered = [call for call in model.calls if call.answered_at]
        assert all(a.answered_at < b.asked_at + 0.05 for a, b in pairwise(answered))
        assert desk.lost() == desk.doubled() == []


@pytest.mark.slow
def test_a_workers_streamed_text_reaches_the_servers_sockets(start, model):
    with start() as server:
        desk, model.hold = Desk(server), is_writing
        respond = model.respond

        def slowly(*request):
            response = respond(*request)
            response.body = (time.sleep(0.03) or piece for piece in response.body)
            return response

        model.respond = slowly
        address = f"ws://127.0.0.1:{server.port}/ws/reports/{desk.file()}/"
        token = {"Authorization": desk.api.headers["Authorization"]}
        with connect(address, additional_headers=token, proxy=None) as socket:
            while json.loads(socket.recv(60))["type"] != "status":
                pass
            model.release()
            while (message := json.loads(socket.recv(60)))["type"] != "draft":
                assert message["type"] != "done"
