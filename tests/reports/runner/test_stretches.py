"""Retries, cancels and decisions that meet a run, driven in this process."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.apps import apps

from agents.testing import Failure
from agents.testing.loopback import Response
from reports.database.threads import borrowed_connection, in_database
from reports.models import Checkpoint, Event, Origin, Passage, Report, Step
from reports.runner import stretch
from reports.workflow import lifecycle, states
from reports.workflow.approvals import decide
from reports.workflow.filing import file_report
from reports.workflow.orders import Order
from tests.support.desk import QUESTION
from tests.support.processes import eventually
from tests.support.troubles import is_writing

pytestmark = pytest.mark.usefixtures("model", "web")

ROLES = {"legal": ["owner"], "technical": ["owner"]}


@pytest.fixture
def writing(owner, model, run_queued):
    """Hold a run while it writes its sections. It goes on, if it may, when the block ends."""

    @contextmanager
    def writing():
        model.hold = is_writing
        report = file_report(owner, Order(question=QUESTION, words=300, gates=[]))
        with ThreadPoolExecutor(1) as thread:
            run = thread.submit(run_queued)
            try:
                eventually(lambda: model.held)
                yield report
            finally:
                model.release()
            run.result()

    return writing


def status_of(report):
    return Report.objects.get(pk=report.pk).status


def test_a_failed_run_retries_without_paying_again(research, owner, model, web, run_queued):
    model.on(lambda prompt: "write_document" in prompt.tools, Failure(401), times=1)
    report = research(words=300, gates=[])
    assert report.status == "failed"
    paid, traffic = len(model.prompts), (len(web.queries), len(web.fetched))
    assert any(map(is_writing, model.prompts))

    lifecycle.retry(owner, report)
    run_queued()

    assert status_of(report) == "done"
    assert "write_document" in model.prompts[paid].tools
    assert not any(map(is_writing, model.prompts[paid:]))
    assert (len(web.queries), len(web.fetched)) == traffic


@pytest.mark.parametrize("strategy", ["hierarchical", "swarm", "digest"])
def test_a_run_that_found_nothing_searches_again(strategy, research, owner, web, run_queued):
    web.answer = lambda path: Response([b'{"results": []}'])
    report = research(words=300, gates=[], strategy=strategy)
    assert "found no results" in report.error
    asked, web.queries, web.answer = set(web.queries), [], lambda path: None

    lifecycle.retry(owner, report)
    run_queued()

    assert status_of(report) == "done"
    assert asked & set(web.queries)


def test_cancel_stops_the_traffic_and_a_retry_finishes(writing, owner, model, web, run_queued):
    with writing() as report:
        lifecycle.cancel(owner, report)
        eventually(lambda: not any(call.is_open for call in model.calls))
        calls, queries = len(model.calls), len(web.queries)
    assert len(model.calls) == calls
    assert report.events.last().type == status_of(report) == "cancelled"

    lifecycle.retry(owner, report)
    run_queued()
    assert status_of(report) == "done"
    assert len(web.queries) == queries


def test_cancel_and_retry_at_a_gate_reopen_only_what_was_open(research, owner, model, run_queued):
    report = research(words=300, reviewers=ROLES)
    decide(owner, report.approvals.get(role="legal"), "approve")
    lifecycle.cancel(owner, report)
    calls = len(model.calls)

    lifecycle.retry(owner, report)
    run_queued()

    statuses = sorted(report.approvals.values_list("role", "status"))
    assert statuses == [("legal", "approved"), ("technical", "pending")]
    decide(owner, report.approvals.get(role="technical"), "approve")
    run_queued()
    assert status_of(report) == "done"
    assert len(model.calls) == calls


def test_deleting_in_mid_run_leaves_nothing(writing, owner):
    tables = (Report, Origin, Passage, Checkpoint, Step, Event)
    with writing() as report:
        eventually(lambda: all(table.objects.exists() for table in tables))
        lifecycle.delete(owner, report)
    assert [table for table in tables if table.objects.exists()] == []


def test_a_worker_whose_lease_has_gone_writes_nothing(writing, model, monkeypatch):
    # Unwatched, the run learns of its loss only by being refused.
    monkeypatch.setattr("reports.runner.workers.LEASE_CHECK", 600)

    def stored():
        tables = (report.events, report.steps, report.checkpoints, report.revisions)
        return [table.count() for table in tables], list(Report.objects.values())

    with writing() as report:
        Report.objects.update(lease="another", worker="another")
        before = stored()
    assert all(call.answered_at for call in model.calls if call.is_held)
    assert stored() == before


def test_a_decision_that_lands_in_a_stretch_is_taken_up(research, owner, run_queued, monkeypatch):
    report = research(words=300, reviewers=ROLES)
    advance, late = stretch.advance, [report.approvals.get(role="technical")]

    async def overtaken(*arguments):
        outcome = await advance(*arguments)
        if late:
            await in_database(decide, owner, late.pop(), "approve")
        return outcome

    monkeypatch.setattr(stretch, "advance", overtaken)
    decide(owner, report.approvals.get(role="legal"), "approve")
    run_queued()

    report.refresh_from_db()
    assert (report.status, report.stretch) == ("done", 2)
    assert len(report.document.sign_offs) == 2


def test_a_resume_that_is_repeated_does_not_answer_the_next_gate(research, owner, run_queued):
    report = research(words=300, gates=["plan", "draft"])
    decide(owner, report.approvals.get(), "approve")
    run_queued()
    events = report.events.count()

    states.requeue(Report.objects.get(), states.RESUME)
    run_queued()

    statuses = list(report.approvals.values_list("kind", "status"))
    assert statuses == [("plan", "approved"), ("draft", "pending")]
    assert (status_of(report), report.events.count()) == ("waiting", events)


def test_one_of_many_workers_gets_a_stretch(owner, transactional_db):
    report = file_report(owner, Order(question=QUESTION))

    def attempt(number):
        with borrowed_connection():
            return bool(stretch.claim(report.pk, 1, f"worker{number}", f"lease{number}"))

    with ThreadPoolExecutor(6) as workers:
        assert Counter(workers.map(attempt, range(6)))[True] == 1
    states.requeue(Report.objects.get(), states.RECOVER)
    assert not attempt(7)


@pytest.mark.parametrize("strategy", ["hierarchical", "swarm"])
def test_service_keys_are_in_no_table(
    strategy, research, owner, model, web, run_queued, monkeypatch
):
    key = "sk-not-for-any-table"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    for _, paragraphs in web.pages.values():
        paragraphs[0] = f"The semiconductor foundry printed {key} on a wafer. {paragraphs[0]}"
    model.on(is_writing, Failure(401, f"Incorrect API key provided: {key}"), times=1)
    model.on(is_writing, f"The foundry printed {key} on a wafer. [P1]", times=1)

    def assert_clean():
        assert report.checkpoints.exists()
        tables = apps.get_app_config("reports").get_models()
        for table in tables:
            for row in table._base_manager.values_list():
                assert key not in str([bytes(v) if isinstance(v, memoryview) else v for v in row])

    report = research(words=300, strategy=strategy)
    assert report.status == "failed"
    assert_clean()
    lifecycle.retry(owner, report)
    run_queued()
    assert status_of(report) == "waiting"
    assert Passage.objects.filter(text__contains="[redacted]").exists()
    assert_clean()
