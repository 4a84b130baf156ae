"""Whatever people do in whatever order, the record of a report stays true."""

from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from reports.errors import Conflict, NotAllowed
from reports.models import Document, Report, Status
from reports.workflow import approvals, lifecycle, papers, states
from reports.workflow.people import People
from tests.reports import staging

PERSON, BACK = st.integers(0, 3), st.integers(0, 2)
ACTION = st.sampled_from(["approve"] * 6 + ["revise", "edit", "reject"])


class Changes(RuleBasedStateMachine):
    """`run` stands in for the runner, and the other rules for people."""

    def __init__(self, people, endings):
        super().__init__()
        self.people, self.endings = people, endings
        self.savepoint = transaction.savepoint()
        self.owner = people[0]
        self.pk = staging.running(self.owner, legal=people[1], technical=people[2]).pk
        self.decisions, self.history, self.final = {}, [], None
        self.run()

    def teardown(self):
        self.endings.add(self.final)
        transaction.savepoint_rollback(self.savepoint)

    @property
    def report(self):
        return Report.objects.get(pk=self.pk)

    def approval(self, back):
        return list(self.report.approvals.order_by("-pk"))[:3][back % self.report.approvals.count()]

    def refused(self, change, *args):
        before = list(Report.objects.values()), list(self.report.approvals.values())
        with suppress(Conflict, NotAllowed):
            change(*args)
            return False
        assert before == (list(Report.objects.values()), list(self.report.approvals.values()))
        return True

    @precondition(lambda self: self.report.status == Status.QUEUED)
    @rule()
    def run(self):
        revision = papers.latest_draft(self.report)
        if not revision or revision.approvals.filter(action__in=["revise", "edit"]).exists():
            staging.sign_offs(self.report)
        elif self.refused(papers.publish, self.report, revision.number):
            staging.sign_offs(self.report, revision)

    @precondition(lambda self: self.report.status == Status.QUEUED)
    @rule()
    def fail(self):
        states.end(self.report, states.FAIL, "The model is down.")

    @rule(person=PERSON, back=BACK, action=ACTION)
    def decide(self, person, back, action):
        self.attempt(self.people[person], self.approval(back), action)

    @precondition(lambda self: self.report.approvals.filter(status="pending").exists())
    @rule(action=ACTION, then_run=st.booleans())
    def decide_as_assignee(self, action, then_run):
        approval = self.report.approvals.filter(status="pending").first()
        self.attempt(approval.users.get(), approval, action)
        if then_run and self.report.status == Status.QUEUED:
            self.run()

    def attempt(self, user, approval, action):
        may = approval.status == "pending" and user in People.of(approval).members()
        value = "Other words." if action == "edit" else None
        assert self.refused(approvals.decide, user, approval, action, "Why.", value) != may
        if may:
            assert approval.pk not in self.decisions
            self.decisions[approval.pk] = (user.pk, action)

    @rule(person=PERSON, back=BACK, to=PERSON)
    def reassign(self, person, back, to):
        user, approval, heir = self.people[person], self.approval(back), self.people[to]
        may = approval.status == "pending" and user in (self.owner, *approval.users.all())
        assert self.refused(approvals.reassign, user, approval, [heir.username]) != may
        if may:
            assert approval.users.get() == self.report.roles.get(name=approval.role).users.get()
            assert approval.users.get() == heir

    @rule(person=st.integers(0, 1))
    def cancel(self, person):
        may = person == 0 and self.report.is_unfinished
        assert self.refused(lifecycle.cancel, self.people[person], self.report) != may

    @rule(person=st.integers(0, 1))
    def retry(self, person):
        may = person == 0 and self.report.status in (Status.FAILED, Status.CANCELLED)
        assert self.refused(lifecycle.retry, self.people[person], self.report) != may

    @invariant()
    def decisions_and_history_are_never_rewritten(self):
        decided = self.report.approvals.exclude(decided_by=None)
        assert {a.pk: (a.decided_by_id, a.action) for a in decided} == self.decisions
        earlier, self.history = self.history, list(self.report.history.values())
        assert self.history[: len(earlier)] == earlier

    @invariant()
    def only_the_latest_revision_of_an_unfinished_report_waits(self):
        report = self.report
        waiting = set(report.approvals.filter(status="pending").values_list("revision", flat=True))
        assert waiting <= ({papers.latest_draft(report).pk} if report.is_unfinished else set())
        assert waiting or report.status != Status.WAITING

    @invariant()
    def events_have_no_gap(self):
        report = self.report
        assert [*report.events.values_list("seq", flat=True)] == [*range(1, report.last_seq + 1)]

    @invariant()
    def an_end_is_final_and_a_document_has_every_signature(self):
        report, document = self.report, Document.objects.first()
        assert self.final in (None, report.status)
        self.final = report.status if report.status in ("done", "rejected") else None
        assert bool(document) == (report.status == Status.DONE)
        if document:
            assert document.revision == papers.latest_draft(report)
            assert sorted(s["role"] for s in document.sign_offs) == ["legal", "technical"]


@pytest.mark.slow
def test_any_order_of_changes_keeps_the_record_true(owner, reviewer, second_reviewer, outsider):
    people, endings = [owner, reviewer, second_reviewer, outsider], set()
    quick = settings(derandomize=True, max_examples=20, stateful_step_count=14, deadline=None)
    run_state_machine_as_test(lambda: Changes(people, endings), settings=quick)
    assert Status.DONE in endings
