import pytest

from reports.models import Policy
from reports.workflow import approvals, lifecycle
from tests.reports.pages import samples

BUTTONS = "//button[@name='action']/@value"


@pytest.fixture
def report(owner):
    return samples.report_of(owner)


@pytest.fixture
def review(visit):
    return lambda approval, *user: visit(f"/approvals/{approval.pk}/", *user)


def decided(approval):
    approval.refresh_from_db()
    return approval.action, approval.value


def test_doubtful_claims_come_first_and_worst_first(review, report):
    page = review(*samples.await_sign_off(report))
    doubtful = page.all("//ul[@class='doubtful']//a")
    assert doubtful == ["Repairs will be cheap.", "Both quays were surveyed in March."]
    assert page.text.index("The south quay is sound.") < page.text.index(samples.CLAIM)


def test_an_untouched_form_approves(review, report):
    [approval] = samples.await_sign_off(report)
    page = review(approval).submit(action="approve", comment="Good.")
    assert (decided(approval), approval.comment) == (("approve", None), "Good.")
    assert page.location == report.get_absolute_url()


def test_changes_can_be_asked_for_single_sections(review, report):
    [approval] = samples.await_sign_off(report)
    review(approval).submit(action="revise", section__1="Add the cost.")
    assert decided(approval) == ("revise", {"sections": {"Repairs": "Add the cost."}})


def test_the_text_can_be_edited(review, report):
    [approval] = samples.await_sign_off(report)
    assert "text is as it was" in review(approval).submit(action="edit").text
    review(approval).submit(action="edit", text="# Quays\r\n\r\nThey rust. [P1]")
    assert decided(approval) == ("edit", "# Quays\n\nThey rust. [P1]")


@pytest.mark.parametrize("typed", [{"text": "# Quays\n\nThey rust."}, {"section__0": "They rust."}])
def test_approving_never_discards_typed_changes(review, report, typed):
    [approval] = samples.await_sign_off(report)
    page = review(approval).submit(action="approve", **typed)
    assert (page.status, decided(approval)) == (422, ("", None))
    assert any("They rust." in text for text in page.all("//details[@open]//textarea"))


def test_buttons_follow_the_permission_and_refusals_are_explained(review, report, reviewer):
    [approval] = samples.await_sign_off(report, can_revise=False)
    Policy.objects.create(allow_self_approval=False)
    page = review(approval)
    assert page.all(BUTTONS) == ["amend", "amend", "ban", "edit", "reject", "reassign"]
    assert "without a model" in page.text
    assert "your own report" in page.text
    report.shared_users.add(reviewer)
    assert review(approval, reviewer).all(BUTTONS) == []


@pytest.mark.parametrize("action", ["revise", "approve"])
def test_the_loser_of_a_race_is_told_and_keeps_their_words(review, report, reviewer, action):
    [approval] = samples.await_sign_off(report)
    approval.users.add(reviewer)
    page = review(approval)
    approvals.decide(reviewer, approval, "approve")
    lost = page.submit(action=action, comment="Too long.", section__1="Add the cost.")
    assert lost.status == 409
    assert "Approved by reviewer" in lost.text
    assert lost.all("//textarea[@readonly]") == ["Too long.", "Add the cost."]


def test_a_decision_on_a_cancelled_run_keeps_the_edited_plan(review, report, owner):
    page = review(samples.await_plan(report))
    lifecycle.cancel(owner, report)
    moved = page.client.post(page.all("//@hx-post")[0], {"arrange": "add"}, HTTP_HX_REQUEST="true")
    assert moved.status_code == 204
    lost = page.submit(action="edit", sections__0__heading="West")
    assert "is cancelled" in lost.text
    assert lost.all("//textarea[@readonly]") == ["West North survey South South survey"]


def test_each_reviewer_gets_a_diff_from_what_they_last_saw(
    review, owner, reviewer, second_reviewer
):
    report = samples.report_of(owner, roles={"legal": reviewer, "technical": second_reviewer})
    legal, technical = samples.await_sign_off(report, samples.draft_of("It lost 12 mm."))
    review(legal, reviewer).submit(action="approve")
    review(technical, second_reviewer).submit(action="revise", comment="Check it.")
    _, technical = samples.await_sign_off(report, samples.draft_of("It lost 13 mm."))
    review(technical, second_reviewer).submit(action="revise", comment="Again.")
    legal, technical = samples.await_sign_off(report, samples.draft_of("It lost 14 mm."))

    page = review(legal, reviewer)
    assert page.all("//del | //ins") == ["12", "14"]
    assert "legal reviewer: approved revision 1 Void" in page.text
    assert review(technical, second_reviewer).all("//del | //ins") == ["13", "14"]


def test_a_reviewer_goes_back_to_the_inbox_while_more_waits(review, owner, reviewer):
    first, second = (
        samples.await_sign_off(samples.report_of(owner, roles={"legal": reviewer}))[0]
        for _ in range(2)
    )
    assert review(first, reviewer).submit(action="approve").location == "/inbox/"
    last = review(second, reviewer).submit(action="approve")
    assert last.location == second.report.get_absolute_url()


def test_reassigning(review, report, reviewer):
    [approval] = samples.await_sign_off(report)
    assert "Nobody could approve" in review(approval).submit(action="reassign").text
    review(approval).submit(action="reassign", names=["reviewer"])
    assert approval.users.get() == reviewer


def test_a_plan_is_rearranged_and_then_saved(review, report):
    approval = samples.await_plan(report)
    page = review(approval).submit(arrange="add", title="Quays")
    page = page.submit(arrange="up 2", sections__2__heading="West", sections__2__queries="a\r\nb")
    page = page.submit(arrange="remove 0").submit(arrange="down 0").submit(arrange="up 99")
    assert page.submit(action="approve").status == 422
    assert page.submit(approach="1").status == 422
    assert decided(approval) == ("", None)

    page.submit(action="edit")
    _, plan = decided(approval)
    assert plan["title"] == "Quays"
    assert [(section["heading"], section["queries"]) for section in plan["sections"]] == [
        ("South", ["South survey"]),
        ("West", ["a", "b"]),
    ]


def test_an_untouched_plan_is_approved_or_swapped_for_another_approach(review, report):
    first, second = samples.await_plan(report), samples.await_plan(report)
    review(first).submit(action="approve")
    review(second).submit(approach="2")
    assert decided(first) == ("approve", None)
    assert decided(second)[1]["title"] == "By year"


@pytest.mark.parametrize(
    ("sent", "decision"),
    [
        ({"action": "approve"}, ("approve", None)),
        ({"action": "always"}, ("approve", {"always": True})),
        ({"action": "edit", "argument__queries": "a\r\nb"}, ("edit", {"queries": ["a", "b"]})),
        (
            {"action": "edit", "argument__limit": "2"},
            ("edit", {"queries": ["quay survey"], "limit": 2}),
        ),
        ({"action": "respond", "answer": "It is sound."}, ("respond", "It is sound.")),
        ({"action": "reject"}, ("reject", None)),
        ({"action": "approve", "argument__limit": "2"}, ("", None)),
        ({"action": "edit", "argument__limit": "many"}, ("", None)),
        ({"action": "shrug"}, ("", None)),
    ],
)
def test_a_tool_call(review, report, sent, decision):
    approval = samples.await_tool(report)
    page = review(approval).submit(**sent)
    assert decided(approval) == decision
    assert page.status == (302 if decision[0] else 422)


def test_a_question_is_asked_again_until_the_answer_fits(review, report):
    approval = samples.await_answer(report, ["Dover", "Calais"])
    refused = review(approval).submit(action="respond")
    assert refused.status == 422
    assert refused.all("//input[@name='answer']/@value") == ["Dover", "Calais"]
    refused.submit(action="respond", answer="Calais")
    assert decided(approval) == ("respond", "Calais")


def test_a_step_shows_the_state_and_can_run_on(review, report):
    approval = samples.await_step(report, {"queries": ["quay survey"]})
    page = review(approval)
    assert page.all("//pre") == ["queries: - quay survey"]
    page.submit(action="always")
    assert decided(approval) == ("approve", {"always": True})
