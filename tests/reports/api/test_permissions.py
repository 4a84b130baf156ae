"""Every route as owner, reviewer, outsider, administrator and anonymous."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test.client import MULTIPART_CONTENT

from agents.paper.draft import Sentence
from reports.api.urls import api
from reports.collections.files import add_file
from reports.models import Comparison, Status
from reports.workflow import comments
from tests.reports import staging
from tests.reports.staging import Api

DOUBTED = Sentence(text="More will follow.")
REPORT, APPROVAL = "/reports/{report_id}", "/approvals/{approval_id}"
COLLECTION, COMPARISON = "/collections/{collection_id}", "/comparisons/{comparison_id}"
OF_PUBLISHED = ("corrections", "refresh", "withdraw", "schedule")
QUESTION = {"question": "How large is tidal power?"}

# The body, and the answers to the owner, the reviewer and anyone else with an account.
MATRIX = {
    ("POST", "/reports"): (QUESTION, 201, 201, 201),
    ("POST", "/audits"): ({"text": "Tides turn twice a day."}, 201, 201, 201),
    ("GET", "/reports"): ("", 200, 200, 200),
    ("GET", REPORT): ("", 200, 200, 404),
    ("PATCH", REPORT): ({"title": "Tides"}, 200, 403, 404),
    ("DELETE", REPORT): ("", 204, 403, 404),
    ("GET", f"{REPORT}/download"): ("", 200, 200, 404),
    ("POST", f"{REPORT}/cancel"): ("", 200, 403, 404),
    ("POST", f"{REPORT}/retry"): ("", 200, 403, 404),
    ("POST", f"{REPORT}/follow-ups"): (QUESTION, 201, 403, 404),
    ("GET", f"{REPORT}/editions"): ("", 200, 200, 404),
    ("GET", REPORT + "/editions/{number}"): ("", 200, 200, 404),
    ("GET", f"{REPORT}/changes"): ("", 200, 200, 404),
    ("POST", f"{REPORT}/corrections"): ({"text": "Tides rise.", "reason": "Short."}, 200, 403, 404),
    ("POST", f"{REPORT}/refresh"): ("", 200, 403, 404),
    ("POST", f"{REPORT}/withdraw"): ({"reason": "Wrong."}, 200, 403, 404),
    ("GET", f"{REPORT}/schedule"): ("", 200, 403, 404),
    ("PUT", f"{REPORT}/schedule"): ({"every": "weekly"}, 200, 403, 404),
    ("DELETE", f"{REPORT}/schedule"): ("", 204, 403, 404),
    ("GET", f"{REPORT}/sharing"): ("", 200, 403, 404),
    ("PUT", f"{REPORT}/sharing"): ({"names": ["outsider"]}, 200, 403, 404),
    ("GET", f"{REPORT}/events"): ("", 200, 200, 404),
    ("GET", f"{REPORT}/history"): ("", 200, 200, 404),
    ("GET", f"{REPORT}/trajectory"): ("", 200, 200, 404),
    ("GET", f"{REPORT}/notes"): ("", 200, 403, 404),
    ("GET", f"{REPORT}/approvals"): ("", 200, 200, 404),
    ("GET", "/approvals"): ("", 200, 200, 200),
    ("GET", APPROVAL): ("", 200, 200, 404),
    ("POST", f"{APPROVAL}/decision"): ({"action": "approve"}, 403, 200, 404),
    ("POST", f"{APPROVAL}/amend"): ({"verify": {DOUBTED.id: "Seen."}}, 403, 200, 404),
    ("POST", f"{APPROVAL}/reassign"): ({"names": ["outsider"]}, 200, 200, 404),
    ("POST", f"{APPROVAL}/ban"): ({"sources": [staging.URL]}, 403, 200, 404),
    ("GET", f"{REPORT}/sentences"): ("", 200, 200, 404),
    ("GET", f"{REPORT}/comments"): ("", 200, 200, 404),
    ("POST", f"{REPORT}/comments"): ({"sentence": DOUBTED.id, "text": "Why?"}, 201, 201, 404),
    ("POST", "/comments/{comment_id}/replies"): ({"text": "Because."}, 201, 201, 404),
    ("PATCH", "/comments/{comment_id}"): ({"resolved": True}, 200, 200, 404),
    ("GET", "/templates"): ("", 200, 200, 200),
    ("POST", "/templates"): ({"name": "Brief"}, 201, 201, 201),
    ("PUT", "/templates/{template_id}"): ({"name": "Brief"}, 200, 404, 404),
    ("DELETE", "/templates/{template_id}"): ("", 204, 404, 404),
    ("GET", "/letterhead"): ("", 200, 200, 200),
    ("PUT", "/letterhead"): ({"name": "Tides Ltd"}, 403, 403, 403),
    ("GET", "/stranded-approvals"): ("", 403, 403, 403),
    ("POST", "/stranded-approvals/{approval_id}/reassign"): ({"names": ["owner"]}, 403, 403, 403),
    ("GET", f"{COLLECTION}/sharing"): ("", 200, 404, 404),
    ("PUT", f"{COLLECTION}/sharing"): ({"use": ["outsider"]}, 200, 404, 404),
    ("GET", f"{COLLECTION}/history"): ("", 200, 404, 404),
    ("GET", "/strategies"): ("", 200, 200, 200),
    ("POST", "/collections"): ({"name": "Notes"}, 201, 201, 201),
    ("GET", "/collections"): ("", 200, 200, 200),
    ("GET", COLLECTION): ("", 200, 404, 404),
    ("PATCH", COLLECTION): ({"name": "Notes"}, 200, 404, 404),
    ("GET", f"{COLLECTION}/search"): ("", 200, 404, 404),
    ("DELETE", COLLECTION): ("", 204, 404, 404),
    ("GET", f"{COLLECTION}/files"): ("", 200, 404, 404),
    ("POST", f"{COLLECTION}/files"): (None, 201, 404, 404),
    ("DELETE", COLLECTION + "/files/{file_id}"): ("", 204, 404, 404),
    ("POST", "/comparisons"): (QUESTION | {"strategies": ["digest", "swarm"]}, 201, 201, 201),
    ("GET", "/comparisons"): ("", 200, 200, 200),
    ("GET", COMPARISON): ("", 200, 404, 404),
    ("POST", f"{COMPARISON}/retry"): ("", 200, 404, 404),
}


def test_the_matrix_covers_every_route():
    paths = api.get_openapi_schema(path_prefix="/")["paths"]
    assert {(method.upper(), path) for path in paths for method in paths[path]} == set(MATRIX)


@pytest.mark.parametrize(("method", "path"), MATRIX)
def test_a_route_answers_each_person_by_their_rights(
    method, path, owner, reviewer, outsider, administrator, configured
):
    report = staging.running(owner, legal=reviewer)
    if path.endswith(("download", "follow-ups", "{number}", *OF_PUBLISHED)):
        staging.publish(report)
    else:
        staging.sign_offs(report)
    if path == f"{REPORT}/retry":
        staging.end(report, Status.FAILED)
    collection = owner.collections.create(name="Papers")
    ids = {
        "report_id": report.pk,
        "number": 1,
        "approval_id": report.approvals.get().pk,
        "comment_id": comments.comment(owner, report, DOUBTED.id, "When?").pk,
        "template_id": owner.templates.create(name="Memo", key="memo").pk,
        "collection_id": collection.pk,
        "file_id": add_file(collection, "a.txt", b"Tides rise.").pk,
        "comparison_id": Comparison.objects.create(owner=owner, error="No judge.").pk,
    }
    body, *expected, other = MATRIX[method, path]

    def answer(user):
        upload = ({"file": SimpleUploadedFile("b.txt", b"Tides fall.")}, MULTIPART_CONTENT)
        with transaction.atomic():
            response = Api(user)(
                method, path.format(**ids), *([body] if body is not None else upload)
            )
            transaction.set_rollback(True)
        if user not in (owner, reviewer):
            assert str(report.pk).encode() not in response.content
            assert str(collection.pk).encode() not in response.content
            assert str(ids["comparison_id"]).encode() not in response.content
        return response.status_code

    people = (owner, reviewer, outsider, administrator, None)
    # The approval is not stranded, so an administrator finds none to reassign.
    allowed = other if other != 403 else 404 if path.endswith("reassign") else 200
    assert list(map(answer, people)) == [*expected, other, allowed, 401]


def test_a_login_cookie_does_not_open_the_api(client, owner):
    client.force_login(owner)
    response = client.get("/api/v1/reports")
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert "footnote token" in response.json()["detail"]


def test_a_revoked_token_stops_working(owner):
    caller = Api(owner)
    owner.tokens.all().delete()
    assert caller.get("/reports").status_code == 401


def test_sharing_gives_and_takes_away_reading(owner, outsider):
    report = staging.publish(staging.running(owner))
    outsider.groups.create(name="board")
    path, reader = f"/reports/{report.pk}", Api(outsider)

    shared = Api(owner)("PUT", f"{path}/sharing", {"names": ["board"]})
    assert shared.json() == {"names": ["group:board"]}
    assert reader.get(f"{path}/download").status_code == 200
    assert reader("DELETE", path).status_code == 403

    Api(owner)("PUT", f"{path}/sharing", {"names": []})
    assert reader.get(path).status_code == 404
