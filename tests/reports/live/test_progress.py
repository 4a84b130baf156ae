import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reports import signals
from reports.live.credentials import Credential
from reports.live.reading import EVENTS_AT_ONCE, News
from reports.live.watchers import LONGEST_BACKLOG, Watcher
from reports.models import Event, Report, Status
from reports.workflow import approvals
from tests.reports import staging
from tests.support.processes import eventually


def seqs(messages):
    return [message["seq"] for message in messages if "seq" in message]


def stream(report, text, part=0):
    signals.drafting.send(None, report_id=report.pk, part=part, heading="Sites", text=text)


def test_a_socket_replays_what_was_missed_and_then_follows(sockets, owner):
    report = staging.running(owner)
    staging.log(report, "One.", "Two.")
    watching = sockets.open(f"reports/{report.pk}/?after=1", owner)
    assert watching.next() == report.events.get(seq=2).as_json()
    running = {"status": "running", "seconds": 0, "usage": {}, "error": ""}
    assert watching.next() == {"type": "status", "data": running}

    staging.end(report, Status.FAILED, "No evidence.")
    event, status = watching.until(type="status")
    assert (event["seq"], event["type"], status["data"]["error"]) == (3, "failed", "No evidence.")


def test_sockets_that_join_during_a_run_get_each_event_once_and_in_order(sockets, owner):
    report, stored, opened = staging.running(owner), EVENTS_AT_ONCE * 2 + 5, []
    Event.objects.bulk_create(Event(report=report, seq=seq + 1) for seq in range(stored))
    Report.objects.update(last_seq=stored)

    def join():
        for after in (0, stored, 7, stored + 10):
            opened.append((after, sockets.open(f"reports/{report.pk}/?after={after}", owner)))

    def write():
        for _ in range(10):
            staging.log(report, "More.")

    staging.at_once(join, write, write)
    for after, watching in opened:
        assert seqs(watching.until(seq=stored + 20)) == list(range(after + 1, stored + 21))


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 9), st.lists(st.tuples(st.integers(0, 12), st.integers(0, 5))))
def test_no_order_of_reads_doubles_or_skips_an_event(cursor, reads):
    watcher = Watcher(Credential(), 1, None, sees_working=True, cursor=cursor)
    for after, count in [*reads, (0, 20)]:
        events = [json.dumps({"seq": after + n + 1}) for n in range(count)]
        watcher.take(News(after, 20, 1, 1, "{}", "{}", events))
    assert seqs(map(json.loads, watcher.backlog)) == list(range(cursor + 1, 21))


def test_nothing_more_is_queued_for_a_client_that_does_not_read():
    watcher = Watcher(Credential(), 1, None)
    watcher.send(*["{}"] * LONGEST_BACKLOG)
    assert not watcher.is_ready


def test_events_that_nobody_announces_still_arrive(polling, sockets, owner):
    report = staging.running(owner)
    watching = sockets.watch(report, owner)
    Event.objects.create(report=report, seq=1, type="note", message="From a command.")
    Report.objects.update(last_seq=1)
    assert watching.next()["message"] == "From a command."


def test_draft_text_is_coalesced_and_never_replaces_a_finished_section(sockets, owner):
    report = staging.running(owner)
    watching, started = sockets.watch(report, owner), time.monotonic()
    for count in range(1, 301):
        stream(report, "x" * count)
        time.sleep(0.001)
    drafts = watching.until(data={"part": 0, "heading": "Sites", "text": "x" * 300})
    assert len(drafts) <= 1 + 4 * (time.monotonic() - started)

    staging.log(report, "Written.", type="section", part=0)
    watching.until(type="status")
    stream(report, "stale")
    stream(report, "fresh", part=1)
    assert watching.next()["data"]["text"] == "fresh"


@pytest.mark.sqlite  # With Redis, the relay listens on behalf of the other processes.
def test_nothing_listens_to_draft_text_once_the_last_socket_has_gone(sockets, owner):
    watching = sockets.watch(staging.running(owner), owner)
    assert signals.drafting.has_listeners()
    watching.connection.close()
    eventually(lambda: not signals.drafting.has_listeners())


def test_the_inbox_counts_what_waits_for_this_user(sockets, owner, reviewer):
    inbox = sockets.open("inbox/", reviewer)
    assert inbox.next() == {"type": "inbox", "data": {"count": 0}}
    staging.sign_offs(staging.running(owner))
    [approval] = staging.sign_offs(staging.running(owner, legal=reviewer))
    assert inbox.next()["data"] == {"count": 1}
    approvals.decide(reviewer, approval, "approve")
    assert inbox.next()["data"] == {"count": 0}
