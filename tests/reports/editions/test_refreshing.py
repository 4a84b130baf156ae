"""Refreshing a published report, with and without a model."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from agents.testing.loopback import Response
from agents.testing.replies import Failure
from reports.models import Notification, Schedule
from reports.workflow import schedules
from tests.reports.editions.conftest import CRANES, PILOTS, QUAY

MORE_CRANES = CRANES.replace("4", "6")
FERRY = "A ferry terminal opened beside the harbour in May."
SHIPS = "Tankers reach the harbour only at high water."


@pytest.fixture
def pages(web):
    web.pages = {"/quay": ("Quay", [f"{QUAY} {CRANES}"] * 1), "/pilots": ("Pilots", [PILOTS])}
    for _, paragraphs in web.pages.values():
        paragraphs.append("Visitors may walk along the sea wall on dry days, and children go free.")
    return web.pages


def is_update(prompt):
    return "updates" in (prompt.schema or {}).get("properties", {})


def marker(prompt, words):
    return re.search(rf"(\[P\d+\]) \([^\n]*{re.escape(words)}", prompt.text)[1]


def number(prompt, words):
    return int(re.search(rf"^(\d+)\b.*{re.escape(words)}", prompt.text, re.M)[1])


def test_a_brief_follows_its_replaced_file(shelf, store):
    first = shelf.get("/download", format="md")
    store(QUAY, MORE_CRANES, FERRY)

    assert shelf.post("/refresh")["status"] == "waiting"
    assert sorted(shelf.changes(), key=str) == [
        ("added", None, FERRY),
        ("changed", CRANES, MORE_CRANES),
        ("removed", PILOTS, None),
    ]
    changed = next(c for c in shelf.get("/changes")["items"] if c["change"] == "changed")
    assert CRANES in changed["before_passages"][0]["text"]
    assert MORE_CRANES in changed["after_passages"][0]["text"]
    second = shelf.decide("approve")
    assert {claim["verdict"] for claim in second["claims"]} == {"supported"}
    assert len(second["sources"]) == 1
    assert shelf.get("/download", format="md", edition=1) == first
    assert shelf.post("/refresh")["reissue"]["outcome"] == "unchanged"
    assert shelf.correct("granite", "basalt")["status"] == "waiting"
    assert [kind for kind, *_ in shelf.changes()] == ["changed"]


def test_pages_are_really_read_again_and_one_that_is_down_is_no_change(shelve, web, pages):
    shelf = shelve()
    sources, web.fetched, web.queries = shelf.report.sources.count(), [], []
    same = shelf.post("/refresh")
    assert (same["status"], same["edition"]) == ("done", 1)
    assert same["reissue"]["message"].startswith("Nothing has changed, so")
    assert sorted(web.fetched) == ["/pilots", "/quay"]
    assert web.queries
    assert shelf.report.sources.count() == sources

    web.answer = lambda path: path == "/pilots" and Response([b"Later"], "text/plain", 503)
    assert "/pilots could not be read" in shelf.post("/refresh")["reissue"]["message"]
    pages["/quay"][1][0] = f"{QUAY} {MORE_CRANES}"
    waiting = shelf.post("/refresh")
    assert shelf.changes() == [("changed", CRANES, MORE_CRANES)]
    assert any("/pilots could not be read again" in note for note in waiting["notes"])
    shelf.decide("approve")

    web.answer = lambda path: Response([b"Later"], "text/plain", 503)
    failed = shelf.post("/refresh")
    assert (failed["status"], failed["edition"], failed["error"]) == ("done", 2, "")
    assert failed["reissue"]["outcome"] == "failed"


def test_a_model_changes_only_what_is_outdated(shelve, model, web, pages, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_MAX_MODEL_CALLS", "12")
    shelf = shelve(strategy="react", words=150)
    first, calls = shelf.get(), len(model.prompts)
    assert {QUAY, CRANES} <= {claim["text"] for claim in first["claims"]}
    # The same words, in another order and cut into other paragraphs.
    pages["/quay"][1][:1] = [CRANES, QUAY]
    assert shelf.post("/refresh")["reissue"]["outcome"] == "unchanged"
    assert len(model.prompts) == calls

    def patches(prompt):
        cited = marker(prompt, now)
        return {
            "updates": [
                {"sentence": number(prompt, old), "text": f"{now} {cited}"},
                {"sentence": number(prompt, QUAY), "text": f"The quay is of gold. {cited}"},
            ],
            "additions": [{"after": 1, "text": f"Submarines dock in secret caves. {cited}"}],
        }

    model.on(is_update, patches)
    now = CRANES
    for edition in range(2, 5):
        old, now = now, CRANES.replace("4", str(edition * 10))
        pages["/quay"][1][0] = now
        assert shelf.post("/refresh")["status"] == "waiting"
        assert set(shelf.changes()) == {("changed", old, now)}
        assert shelf.decide("approve")["edition"] == edition
    assert shelf.get()["usage"]["calls"] == len(model.prompts) > 12

    pages["/quay"][1][0] = SHIPS
    model.on(lambda prompt: True, Failure(401, "No key."))
    failed = shelf.post("/refresh")
    assert (failed["status"], failed["edition"]) == ("done", 4)
    assert failed["reissue"]["outcome"] == "failed"


def test_a_claim_that_nothing_replaces_stays_marked(shelve, model, store):
    shelf = shelve(strategy="react", words=150, collections=store(QUAY, CRANES, PILOTS))
    model.on(is_update, {"updates": []})
    store(QUAY, PILOTS)
    shelf.post("/refresh")
    assert set(shelf.changes()) == {("unsupported", CRANES, CRANES)}


def test_what_was_computed_from_a_table_is_computed_again(shelve, model, store):
    table = "pier,ships\nNorth,{}\nSouth,20\nEast,35\n"
    files = store(table.format(10), name="piers.csv")
    shelf = shelve("How many ships use each pier?", strategy="analyst", collections=files)
    assert shelf.post("/refresh")["reissue"]["outcome"] == "unchanged"
    model.on(is_update, {"updates": []})
    store(table.format(700), name="piers.csv")
    assert shelf.post("/refresh")["status"] == "waiting"
    now = [p["text"] for c in shelf.get("/changes")["items"] for p in c["after_passages"]]
    assert any("755" in text or "700" in text for text in now)


def test_a_schedule_catches_up_once_and_tells_only_of_news(shelf, store, settings, visit):
    settings.MAIL_IS_SET_UP = True
    page = visit(f"{shelf.path}/editions/")
    assert page.client.post(f"{shelf.path}/editions/", {"every": "weekly"}).status_code == 302

    def tick(weeks_missed):
        then = timezone.now() - timedelta(weeks=weeks_missed)
        Schedule.objects.update(since=then - timedelta(weeks=1), due_at=then)
        for _ in range(2):
            schedules.start_due()
            shelf.run()

    tick(5)
    assert [reissue.outcome for reissue in shelf.report.reissues.all()] == ["unchanged"]
    assert timezone.now() < Schedule.objects.get().due_at <= timezone.now() + timedelta(weeks=1)
    assert not Notification.objects.exists()

    store(QUAY, MORE_CRANES, PILOTS)
    tick(1)
    tick(1)
    assert shelf.decide("approve")["edition"] == 2
    assert shelf.report.reissues.count() == 2
    told = Notification.objects.order_by("created_at").values_list("event", "recipient__username")
    assert list(told) == [("approval.opened", "reviewer"), ("report.done", "owner")]


def test_a_scheduled_refresh_keeps_to_its_budget(shelve, model, store, settings):
    shelf = shelve(strategy="react", words=150, collections=store(QUAY, CRANES, PILOTS))
    settings.MAIL_IS_SET_UP, calls = True, len(model.prompts)
    rhythm = {"every": "monthly", "max_tokens": 50}
    assert shelf.api("PUT", f"{shelf.path}/schedule", rhythm).json()["max_tokens"] == 50
    store(QUAY, MORE_CRANES, PILOTS)
    Schedule.objects.update(due_at=timezone.now())
    schedules.start_due()
    shelf.run()
    assert "budget of 50 tokens" in shelf.get()["reissue"]["message"]
    assert "budget" not in shelf.reader.get(shelf.path).json()["reissue"]["message"]
    assert len(model.prompts) == calls
    assert Notification.objects.get().event == "edition.failed"


@given(
    st.datetimes(datetime(2020, 1, 1), datetime(2030, 1, 1), timezones=st.just(UTC)),
    st.integers(0, 900),
    st.sampled_from([("weekly", 7), ("monthly", 31), ("quarterly", 92)]),
)
def test_the_next_refresh_is_within_one_period(since, days, rhythm):
    now, (every, longest) = since + timedelta(days=days), rhythm
    due = schedules.next_after(now, since, every)
    assert now < due <= now + timedelta(days=longest)
    is_last_of_month = (due + timedelta(days=1)).day == 1
    assert every == "weekly" or due.day == since.day or is_last_of_month
