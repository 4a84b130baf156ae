import asyncio
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import settings as hypothesis_settings

from agents.testing import ScriptedModel
from tests.support.company import authority, no_network_settings, proxy  # noqa: F401
from tests.support.processes import Server
from tests.support.trials import QUESTION, trial  # noqa: F401
from tests.support.web import Web

PASSWORD = "correct horse battery"

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips_in_ci((yield))


def _no_skips_in_ci(report):
    """CI installs all that the tests need, so there a skip means that something is missing."""
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


def _user(name, **fields):
    @pytest.fixture(name=name)
    def user(db, django_user_model):
        return django_user_model.objects.create_user(
            name, f"{name}@example.org", PASSWORD, **fields
        )

    return user


owner = _user("owner")
reviewer = _user("reviewer")
second_reviewer = _user("second_reviewer")
outsider = _user("outsider")
administrator = _user("administrator", is_staff=True, is_superuser=True)


def _serve(service, monkeypatch):
    with service:
        for name, value in service.settings.items():
            monkeypatch.setenv(name, value)
        yield service


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setattr("agents.web.retry.FIRST_WAIT", 0.005)
    yield from _serve(ScriptedModel(), monkeypatch)


@pytest.fixture
def web(monkeypatch):
    monkeypatch.setattr("agents.web.retry.FIRST_WAIT", 0.005)
    yield from _serve(Web(), monkeypatch)


@pytest.fixture
def run_queued(transactional_db, monkeypatch):
    """Drive every queued report, as a worker would, until it waits or ends."""
    from reports.models import Report
    from reports.runner.workers import ThisWorker

    for pause in ("USUAL_PAUSE", "LONGEST_PAUSE"):
        monkeypatch.setattr(f"reports.runner.writer.{pause}", 0.005)

    async def drive(queued):
        async with ThisWorker().alive() as worker:
            await asyncio.gather(*(worker.drive(*stretch) for stretch in queued))

    def run():
        queued = list(Report.objects.filter(status="queued").values_list("pk", "stretch"))
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, drive(queued)).result()

    return run


@pytest.fixture
def research(run_queued, owner):
    """File a report as `owner`, and return it once it waits or ends."""
    from reports.models import Report
    from reports.workflow.filing import file_report
    from reports.workflow.orders import Order

    def research(question=QUESTION, **order):
        report = file_report(owner, Order(question=question, **order))
        run_queued()
        return Report.objects.get(pk=report.pk)

    return research


@pytest.fixture
def waiting_report(research, model, web):
    return research(words=300)


@pytest.fixture
def finished_report(waiting_report, owner, run_queued):
    from reports.workflow.approvals import decide

    decide(owner, waiting_report.approvals.get(), "approve")
    run_queued()
    waiting_report.refresh_from_db()
    return waiting_report


@pytest.fixture
def server(tmp_path, model, web):
    with Server(tmp_path / "home", model.settings | web.settings) as server:
        yield server
