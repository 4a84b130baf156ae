"""Processes with homes of their own, which share only PostgreSQL and Redis."""

import shutil
import signal
import subprocess
import time
from contextlib import ExitStack

import pytest

from tests.support.databases import NO_SERVERS, has_servers, shared_servers, unreachable
from tests.support.desk import EVERY_GATE, Desk
from tests.support.processes import Process, Server, eventually, free_port
from tests.support.troubles import is_writing

pytestmark = [pytest.mark.servers, pytest.mark.skipif(not has_servers(), reason=NO_SERVERS)]

HOLDERS = "SELECT DISTINCT worker FROM reports_report WHERE status = 'running'"
IMPATIENT = {"FOOTNOTE_WORKER_TIMEOUT": "4"}


@pytest.fixture
def machine(tmp_path, model, web):
    """Start one more process of the same site."""
    with shared_servers() as shared, ExitStack() as running:

        def machine(kind=Server, wait=True, **own):
            home = tmp_path / f"machine{len(list(tmp_path.iterdir()))}"
            process = kind(home, model.settings | web.settings | shared | own)
            running.callback(process.kill)
            return process.start(wait)

        yield machine


def start_writing(desk, model):
    model.hold = is_writing
    report = desk.file()
    eventually(lambda: model.held and len(desk.paid_in_vain(model)) == len(model.held))
    return report


def assert_sound(desk, model):
    assert desk.lost() == desk.doubled() == []
    assert all(call.is_held for call in desk.paid_in_vain(model))


def test_processes_that_start_at_once_share_the_work(machine, model):
    processes = [machine(kind, wait=False) for kind in (Server, Server, Process)]
    for process in processes:
        process.await_ready()
    desk, model.hold = Desk(processes[0]), lambda prompt: True

    def all_have_work():
        desk.file(strategy="swarm", words=100)
        return len(desk.server.query(HOLDERS)) == 3

    eventually(all_have_work, pause=0.3)
    desk.file(**EVERY_GATE)
    model.release()
    desk.at(processes[1]).finish()
    assert desk.lost() == desk.doubled() == desk.paid_in_vain(model) == []
    processes[2].stop()
    assert processes[2].process.returncode == 0
    assert "Traceback" not in "".join(process.output for process in processes)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_another_worker_takes_the_runs_of_a_server_that_dies_or_stalls(how, machine, model):
    desk = Desk(machine(**IMPATIENT))
    start_writing(desk, model)
    machine(Process, **IMPATIENT)
    assert desk.server.query("SELECT stretch FROM reports_report") == [(1,)]

    desk.server.process.send_signal(how)
    eventually(lambda: desk.server.query("SELECT stretch FROM reports_report") != [(1,)])
    model.release()
    eventually(lambda: desk.statuses()["done"])
    assert_sound(desk, model)


def test_a_stalled_worker_that_wakes_writes_nothing(machine, model):
    stalled = machine(**IMPATIENT)
    desk = Desk(stalled)
    report = start_writing(desk, model)
    other, theirs = machine(**IMPATIENT), model.held

    (worker,) = stalled.workers
    worker.suspend()
    stalled.process.send_signal(signal.SIGSTOP)
    eventually(lambda: len(model.held) > len(theirs) and len(other.query(HOLDERS)) == 1)
    # The stalled one wakes to finished answers, while its replacement is still waiting for its own.
    model.hold = lambda prompt: is_writing(prompt) and all(prompt is not c.prompt for c in theirs)
    eventually(lambda: all(call.answered_at for call in theirs))
    stalled.process.send_signal(signal.SIGCONT)
    worker.resume()
    desk.wait(desk.file(strategy="digest"))
    model.release()

    desk.wait(report)
    assert_sound(desk, model)
    assert all(call in desk.paid_in_vain(model) for call in theirs)


@pytest.mark.skipif(not shutil.which("redis-server"), reason="Install redis-server.")
def test_runs_go_on_when_redis_goes_away(machine, model, tmp_path):
    port = str(free_port())
    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as redis:
        try:
            desk = Desk(machine(REDIS_URL=f"redis://127.0.0.1:{port}/0"))
            start_writing(desk, model)
        finally:
            redis.kill()
    model.release()
    desk.file(gates=["draft"])
    desk.finish()
    assert desk.lost() == desk.paid_in_vain(model) == []
    assert "Redis does not answer" in desk.server.output


def test_a_run_outlasts_a_restart_of_postgresql(machine, model):
    desk = Desk(machine())
    start_writing(desk, model)
    with unreachable(desk.server.environment["DATABASE_URL"]):
        model.release()
        eventually(lambda: not model.held)
        time.sleep(1)

    desk.finish()
    desk.wait(desk.file())
    assert desk.lost() == desk.doubled() == desk.paid_in_vain(model) == []


def test_fifty_runs_hold_no_connections(machine, model):
    desk, model.hold = Desk(machine()), is_writing
    for _ in range(50):
        desk.file(strategy="swarm", words=100)
    eventually(lambda: len(model.held) >= 50, 240)
    connections = "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database()"
    assert desk.server.query(connections)[0][0] < 35
    model.release()
    desk.finish()
    assert desk.lost() == desk.paid_in_vain(model) == []
    assert desk.server.query("SELECT DISTINCT stretch FROM reports_report") == [(1,)]


def test_a_backup_from_mid_run_finishes_elsewhere(machine, model, web, tmp_path):
    desk, backup = Desk(machine()), tmp_path / "footnote.backup"
    desk.wait(desk.file(gates=["plan"]), "waiting")
    start_writing(desk, model)
    assert desk.server.command("backup", backup).returncode == 0
    desk.server.kill()
    model.release()

    elsewhere = Server(tmp_path / "elsewhere", model.settings | web.settings)
    assert elsewhere.command("restore", backup).returncode == 0
    with elsewhere:
        desk.at(elsewhere).finish()
    assert_sound(desk, model)
