import pytest

from reports.errors import Conflict
from reports.models import Policy
from reports.workflow import lifecycle
from reports.workflow.access import may_reassign
from reports.workflow.filing import file_report
from reports.workflow.orders import Order


def test_an_owner_who_holds_a_required_role_cannot_hand_it_to_a_friend(web, owner):
    report = file_report(owner, Order(question="Tides?"))
    report.roles.create(name="legal", required=True)
    approval = report.approvals.create(kind="draft", role="legal")
    approval.users.add(owner)

    assert not may_reassign(owner, approval)


def test_a_retry_cannot_get_round_a_gate_that_has_become_compulsory(web, owner):
    report = lifecycle.cancel(owner, file_report(owner, Order(question="Tides?", gates=[])))
    Policy.objects.create(required_gates=["draft"])

    with pytest.raises(Conflict, match="Duplicate it"):
        lifecycle.retry(owner, report)
