"""Correcting and withdrawing a published report."""

import pytest

from reports.models import RequiredRole
from tests.reports.editions.conftest import PILOTS, QUAY


def test_a_correction_is_checked_and_signed_and_the_first_edition_stays(shelf, visit):
    first = {format: shelf.get("/download", format=format) for format in ("txt", "md")}
    wrong = QUAY.replace("90", "120")

    waiting = shelf.correct(QUAY, wrong, "The quay was extended.")
    assert (waiting["status"], waiting["edition"], waiting["text"]) == ("waiting", 1, first["txt"])
    assert shelf.changes() == [("changed", QUAY, wrong)]
    assert shelf.get("/changes")["items"][0]["verdict"] != "supported"
    assert "120 metres" not in str(shelf.reader.get(shelf.path).json()["claims"])
    assert shelf.reader.get(f"{shelf.path}/changes").json()["count"] == 0
    assert shelf.reader.get("/reports", q="120").json()["count"] == 0
    page = visit(f"{shelf.path}/", shelf.sharee).text
    assert "90 metres" in page
    assert "120 metres" not in page
    assert "harbour" in visit("/reports/?status=done", shelf.sharee).text
    review = visit(f"/approvals/{shelf.approval.pk}/", shelf.reviewer).text
    assert "1 change since edition 1" in review
    assert "The quay was extended." in review

    second = shelf.decide("approve")
    assert (second["status"], second["edition"]) == ("done", 2)
    assert "Edition 2: “The quay was extended.”" in " ".join(second["text"].split())
    assert shelf.reader.get("/reports", q="120").json()["count"] == 1
    assert first == {f: shelf.get("/download", format=f, edition=1) for f in first}
    listed = shelf.get("/editions")["items"]
    assert [(e["number"], e["kind"], e["sign_offs"][0]["name"]) for e in listed] == [
        (2, "correction", "reviewer"),
        (1, "first", "reviewer"),
    ]
    assert "Edition 2 replaces it" in visit(f"{shelf.path}/editions/1/", shelf.sharee).text
    assert "submitted a correction" in visit(f"{shelf.path}/history/", shelf.sharee).text
    assert shelf.api.get(f"{shelf.path}/download", edition=3).status_code == 422
    assert shelf.api("DELETE", shelf.path).status_code == 204


def test_a_correction_that_comes_to_nothing_leaves_the_report_as_it_was(shelf, visit):
    before = shelf.get()
    for outcome in ("rejected", "cancelled"):
        shelf.correct("granite", "basalt")
        assert shelf.api.post(f"{shelf.path}/refresh").status_code == 409
        after = shelf.decide("reject") if outcome == "rejected" else shelf.post("/cancel")
        assert after.pop("reissue")["outcome"] == outcome
        assert after | {"reissue": None, "seconds": before["seconds"]} == before
    assert "basalt" in visit(f"{shelf.path}/correct/").all("//textarea")[0]
    shelf.correct("granite", "slate")
    assert "keeps private" not in visit(f"/approvals/{shelf.approval.pk}/", shelf.reviewer).text
    shelf.decide("edit", shelf.approval.payload["text"].replace("slate", "flint"))
    assert "flint" in shelf.decide("approve")["text"]


def test_a_sign_off_that_the_site_now_requires_holds_for_the_next_edition(shelve, store, reviewer):
    shelf = shelve(collections=store(QUAY, PILOTS), reviewers={}, gates=[])
    assert shelf.correct("granite", "basalt")["edition"] == 2
    RequiredRole.objects.create(name="legal").users.add(reviewer)
    assert shelf.correct("basalt", "slate")["status"] == "waiting"
    assert shelf.decide("approve")["edition"] == 3


def test_a_bad_correction_is_refused_with_the_way_out(shelf):
    edition = shelf.get("/editions/1")
    for text, reason, advice in [
        (edition["manuscript"], "None.", "the same as in edition 1"),
        (edition["text"].replace("90", "95"), "A slip.", "manuscript instead"),
        ("# Only a title", "A slip.", "some body text"),
        ("New words.", " ", "Give a reason"),
    ]:
        response = shelf.api.post(f"{shelf.path}/corrections", text=text, reason=reason)
        assert response.status_code == 422
        assert advice in response.content.decode()
    assert shelf.get()["reissue"] is None


@pytest.mark.parametrize("reason", ["The survey was <b>wrong</b>."])
def test_every_reader_sees_why_a_report_is_withdrawn(shelf, visit, reason):
    signed = shelf.get("/download")
    shelf.api("PUT", f"{shelf.path}/schedule", {"every": "weekly"})
    shelf.correct("granite", "basalt")

    assert visit(f"{shelf.path}/withdraw/").submit(reason=reason).status == 302
    seen = shelf.reader.get(shelf.path).json()
    assert (seen["status"], seen["withdrawn"]["reason"]) == ("done", reason)
    for page in ("", "editions/", "editions/1/", "history/", "drafts/1/"):
        assert reason in visit(f"{shelf.path}/{page}", shelf.sharee).text
    assert "Withdrawn" in visit("/reports/", shelf.sharee).text
    assert reason in shelf.get("/download").splitlines()[0]
    assert "withdrawn on" in shelf.get("/download", format="html")
    assert shelf.get("/download", edition=1) == signed
    assert shelf.get("/schedule")["every"] is None
    for part, body in [("refresh", {}), ("withdraw", {"reason": "Again."})]:
        assert shelf.api.post(f"{shelf.path}/{part}", **body).status_code == 409

    shelf.correct("granite", "slate")
    assert shelf.get()["withdrawn"]
    assert shelf.decide("approve")["withdrawn"] is None
