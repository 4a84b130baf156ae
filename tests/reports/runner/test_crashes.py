"""Real processes that are killed, stopped and started again."""

import signal

import pytest

from reports.runner.dispatcher import MOST_RECOVERIES, RUNS_PER_PROCESS, SUSPECT_AFTER
from tests.benchmarks import faults
from tests.support.desk import QUESTION, Desk
from tests.support.processes import eventually
from tests.support.troubles import is_writing

# These processes have their own SQLite files, whichever database the suite has.
pytestmark = pytest.mark.sqlite

STOPS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT)


def hold_when_stored(desk, model, start):
    """Start a run, and return once it is writing and all its answered calls are stored."""
    model.hold, before = is_writing, len(desk.paid_in_vain(model))
    started = start()
    eventually(lambda: model.held and len(desk.paid_in_vain(model)) - before == len(model.held))
    return started


def assert_only_held_calls_were_paid_twice(desk, model):
    assert desk.lost() == desk.doubled() == []
    in_vain = desk.paid_in_vain(model)
    assert in_vain
    assert [call for call in in_vain if not is_writing(call.prompt)] == []


@pytest.mark.slow
def test_the_server_carries_on_however_it_was_stopped(desk, server, model):
    for how in STOPS:
        report = hold_when_stored(desk, model, desk.file)
        server.kill(how)
        if how != signal.SIGKILL:
            assert server.process.returncode == 0
            assert desk.statuses()["queued"] == 1
        model.release()
        paid = len(model.calls)
        server.start()
        desk.wait(report)
        assert is_writing(model.calls[paid].prompt)
    assert_only_held_calls_were_paid_twice(desk, model)
    assert "Traceback" not in server.output


@pytest.mark.slow
def test_a_command_keeps_its_run_beside_a_server_until_it_is_stopped(desk, server, model):
    log = server.home / "research.log"
    arguments = ["research", QUESTION, "--words", "300"]
    holders = (
        "SELECT worker, stretch FROM reports_report WHERE status = 'running' ORDER BY created_at"
    )
    servers_own = hold_when_stored(desk, model, desk.file)

    commands = []
    try:
        for _ in STOPS:
            commands.append(server.launch(arguments, log, log))
        eventually(lambda: len(model.held) >= 4 and len(server.query(holders)) == 4)
        writing = "SELECT DISTINCT report_id FROM reports_event WHERE agent = 'author'"
        eventually(lambda: len(server.query(writing)) == 4)
        # Filing a report makes the server sweep.
        desk.wait(desk.file(strategy="digest", gates=["plan"]), "waiting")
        workers, stretches = zip(*server.query(holders), strict=True)
        assert (len(set(workers)), set(stretches)) == (4, {1})
        for command, how in zip(commands, STOPS, strict=True):
            command.send_signal(how)
        assert [command.wait(30) for command in commands] == [-9, -15, 130]
    finally:
        for command in commands:
            command.kill()

    assert "`footnote start` carries it on" in log.read_text()
    assert "Traceback" not in log.read_text()
    model.release()
    desk.finish()
    assert desk.lost() == desk.doubled() == []
    assert all(is_writing(call.prompt) for call in desk.paid_in_vain(model))
    assert server.query("SELECT stretch FROM reports_report ORDER BY created_at")[0] == (1,)
    assert desk.report(servers_own)["status"] == "done"


@pytest.mark.slow
def test_a_crash_between_decision_and_resume_neither_loses_nor_reuses_it(desk, server):
    report = desk.file(gates=["plan", "draft"])
    desk.wait(report, "waiting")
    server.kill()
    decide = (
        "from reports.workflow.approvals import decide;"
        "decide(User.objects.get(), Approval.objects.get(), 'approve')"
    )
    assert server.command("shell", "-c", decide).returncode == 0

    server.start()
    desk.wait(report, "waiting")
    gates = server.query("SELECT kind, status FROM reports_approval ORDER BY id")
    assert gates == [("plan", "approved"), ("draft", "pending")]


@pytest.mark.slow
def test_a_run_that_keeps_killing_its_process_fails_alone(desk, server, model):
    def is_deadly(prompt):
        return "deadly" in prompt.text

    model.hold = lambda prompt: True
    deadly, bystander = desk.file("Which deadly gases do foundries use?"), desk.file()
    eventually(lambda: desk.statuses()["running"] == 2)
    server.kill()
    # Both have been through most of their crashes together.
    server.query(f"UPDATE reports_report SET recoveries = {MOST_RECOVERIES - 2}")
    assert SUSPECT_AFTER < MOST_RECOVERIES - 2
    model.hold = is_deadly
    eventually(lambda: not model.held)

    server.start()
    eventually(lambda: model.held)
    assert desk.statuses()["running"] == 1
    server.kill()
    server.query(f"UPDATE reports_report SET recoveries = {MOST_RECOVERIES - 1} WHERE lease != ''")

    server.start()
    assert f"stopped {MOST_RECOVERIES} times" in desk.wait(deadly, "failed")["error"]
    desk.wait(bystander)


@pytest.mark.slow
def test_a_backlog_does_not_keep_another_users_report_from_starting(desk, server, model):
    model.hold = lambda prompt: True
    for _ in range(RUNS_PER_PROCESS + 1):
        desk.file(strategy="swarm")
    eventually(lambda: model.held)

    other = Desk(server, "reviewer")
    other.wait(other.file(strategy="digest", gates=["plan"]), "waiting")
    assert desk.statuses()["queued"]


@pytest.mark.slow
def test_random_kills_lose_and_double_nothing():
    figures = faults.kills(count=4)
    assert figures["reports"]
    assert figures["lost"] == figures["doubled"] == []


@pytest.mark.slow
def test_runs_finish_while_a_fifth_of_all_calls_fail():
    figures = faults.flaky(count=6)
    assert set(figures["model calls"] | figures["search and page calls"]) > {"ok"}
    assert (figures["finished"], figures["doubled"]) == (6, [])
