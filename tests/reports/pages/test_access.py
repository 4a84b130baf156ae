"""Every route, as the owner, a reviewer, an outsider and nobody."""

import pytest
from django.db import transaction
from django.urls import URLResolver, reverse

from reports.collections.files import add_file
from reports.models import Comparison, Report
from reports.pages.urls import urlpatterns
from tests.reports.pages import samples

EVERYONE, READERS, OWNER, PRIVATE = (
    (200, 200, 200),
    (200, 200, 404),
    (200, 403, 404),
    (200, 404, 404),
)
OWNER_CHANGES, PRIVATE_CHANGES = (302, 403, 404), (302, 404, 404)

# Route, method, its arguments, and the status for the owner, the reviewer and the outsider.
MATRIX = [
    ("ask", "get", "", EVERYONE),
    ("ask", "post", "", (422, 422, 422)),
    ("audit", "get", "", EVERYONE),
    ("audit", "post", "", (422, 422, 422)),
    ("library", "get", "", EVERYONE),
    ("inbox", "get", "", EVERYONE),
    ("report", "get", "report", READERS),
    ("download", "get", "report", READERS),
    ("comments", "get", "report", READERS),
    ("comments", "post", "report", (422, 422, 404)),
    ("save_as_template", "get", "report", READERS),
    ("save_as_template", "post", "report", (422, 422, 404)),
    ("templates", "get", "", EVERYONE),
    ("new_template", "get", "", EVERYONE),
    ("new_template", "post", "", (422, 422, 422)),
    ("template", "get", "template", PRIVATE),
    ("template", "post", "template", (422, 404, 404)),
    ("delete_template", "post", "template", PRIVATE_CHANGES),
    ("history", "get", "report", READERS),
    ("draft", "get", "report one", READERS),
    ("plan", "get", "report one", READERS),
    ("progress", "get", "report", READERS),
    ("updates", "get", "report one", READERS),
    ("trajectory", "get", "report", READERS),
    ("trajectory_export", "get", "report", READERS),
    ("step", "get", "report step", READERS),
    ("notes", "get", "report", OWNER),
    ("follow_up", "get", "report", OWNER),
    ("follow_up", "post", "report", (422, 403, 404)),
    ("rename", "get", "report", OWNER),
    ("rename", "post", "report", OWNER_CHANGES),
    ("share", "get", "report", OWNER),
    ("share", "post", "report", OWNER_CHANGES),
    ("delete", "get", "report", OWNER),
    ("delete", "post", "report", OWNER_CHANGES),
    ("editions", "get", "report", READERS),
    ("editions", "post", "report", (422, 403, 404)),
    ("edition", "get", "report one", READERS),
    ("correct", "get", "report", OWNER),
    ("correct", "post", "report", (422, 403, 404)),
    ("refresh", "post", "report", OWNER_CHANGES),
    ("withdraw", "get", "report", OWNER),
    ("withdraw", "post", "report", (422, 403, 404)),
    ("cancel", "post", "report", OWNER_CHANGES),
    ("retry", "post", "report", OWNER_CHANGES),
    ("approval", "get", "approval", READERS),
    ("approval", "post", "approval", (403, 302, 404)),
    ("comparison", "get", "comparison", PRIVATE),
    ("judge_again", "post", "comparison", PRIVATE_CHANGES),
    ("collections", "get", "", EVERYONE),
    ("collections", "post", "", (422, 422, 422)),
    ("collection", "get", "collection", PRIVATE),
    ("collection", "post", "collection", (422, 404, 404)),
    ("rename_collection", "get", "collection", PRIVATE),
    ("rename_collection", "post", "collection", (422, 404, 404)),
    ("share_collection", "get", "collection", PRIVATE),
    ("share_collection", "post", "collection", PRIVATE_CHANGES),
    ("file", "get", "collection file", PRIVATE),
    ("delete_collection", "get", "collection", PRIVATE),
    ("delete_collection", "post", "collection", PRIVATE_CHANGES),
    ("delete_file", "post", "collection file", PRIVATE_CHANGES),
]


def names_in(patterns):
    for pattern in patterns:
        is_nested = isinstance(pattern, URLResolver)
        yield from names_in(pattern.url_patterns) if is_nested else [pattern.name]


def test_the_matrix_covers_every_route():
    assert set(names_in(urlpatterns)) == {name for name, *_ in MATRIX}


@pytest.fixture
def things(owner, reviewer):
    report = samples.report_of(owner, roles={"legal": reviewer})
    samples.add_revision(report, "plan", samples.plan_of())
    samples.publish(report)
    comparison = Comparison.objects.create(owner=owner, question="Which?")
    Report.objects.update(comparison=comparison)
    [approval] = samples.await_sign_off(samples.report_of(owner, roles={"legal": reviewer}))
    collection = owner.collections.create(name="Surveys")
    return {
        "report": report.pk,
        "one": 1,
        "step": samples.add_step(report).pk,
        "approval": approval.pk,
        "comparison": comparison.pk,
        "collection": collection.pk,
        "template": owner.templates.create(name="Survey", key="survey").pk,
        "file": add_file(collection, "survey.txt", b"Sound.").pk,
    }


@pytest.mark.parametrize("role", ["owner", "reviewer", "outsider", "anonymous"])
def test_each_route_answers_by_the_one_rule(role, client, things, request):
    if role != "anonymous":
        client.force_login(request.getfixturevalue(role))
    answers, expected = {}, {}
    for name, method, arguments, statuses in MATRIX:
        address = reverse(name, args=[things[key] for key in arguments.split()])
        with transaction.atomic():
            response = getattr(client, method)(address, {"title": "New", "action": "approve"})
            transaction.set_rollback(True)
        to_login = response.get("Location", "").startswith(reverse("login"))
        answers[name, method] = "login" if to_login else response.status_code
        by_role = dict(zip(["owner", "reviewer", "outsider"], statuses, strict=True))
        expected[name, method] = by_role.get(role, "login")
    assert answers == expected


def test_an_outsider_finds_nothing_in_the_lists_or_by_duplicating(visit, things, outsider):
    for address in ("/", "/reports/", "/reports/?q=quays", "/inbox/", "/collections/"):
        text = visit(address, outsider).text
        assert "state of the quays" not in text
        assert "Surveys" not in text
    assert visit(f"/?from={things['report']}", outsider).status == 404


def test_a_step_is_reached_only_through_its_own_report(visit, things, outsider):
    own = samples.report_of(outsider)
    assert visit(reverse("step", args=[own.pk, things["step"]]), outsider).status == 404
