"""The checklist, the research notes and the depth, on pages and in the API."""

import pytest
from django.urls import reverse

from agents.asking.brief import Brief, Item
from reports.accounts.tokens import issue
from reports.models import Report
from tests.conftest import PASSWORD
from tests.reports.pages import samples
from tests.reports.pages.conftest import Visit

ITEMS = [
    Item(text="Loss of <b>steel</b>", status="answered"),
    Item(text="Cost of repairs", status="partly"),
    Item(text="Who pays", status="unanswered"),
]
SHOWN = ["Loss of <b>steel</b> Answered", "Cost of repairs Partly answered", "Who pays Unanswered"]
ENTRIES = "//section[contains(@class, 'checklist')]//li"


@pytest.fixture
def report(owner, reviewer):
    report = samples.report_of(owner)
    report.brief = Brief(items=ITEMS).model_dump()
    report.save()
    report.shared_users.add(reviewer)
    samples.add_evidence(report)
    report.notes.create(text="The piles rust.", item=1, passages=[1])
    report.notes.create(text="No tender was found.", item=9, kind="gap")
    return report


@pytest.fixture
def get(client):
    def get(path, user):
        token = issue(user, "test")
        return client.get(f"/api/v1{path}", headers={"Authorization": f"Bearer {token}"})

    return get


def test_the_checklist_is_beside_the_plan_the_run_the_draft_and_the_report(visit, report):
    plan = samples.await_plan(report)
    assert visit(reverse("approval", args=[plan.pk])).all(ENTRIES) == SHOWN
    assert visit(reverse("progress", args=[report.pk])).all(ENTRIES) == SHOWN
    [draft] = samples.await_sign_off(report)
    assert visit(reverse("approval", args=[draft.pk])).all(ENTRIES) == SHOWN
    assert visit(samples.publish(report).get_absolute_url()).all(ENTRIES) == SHOWN


@pytest.mark.parametrize("type", ["checklist", "notes"])
def test_the_live_page_follows_the_checklist_and_the_notes(visit, report, type):
    seen = Report.objects.get().last_seq
    samples.log(report, type)

    news = visit(reverse("updates", args=[report.pk, seen]))

    assert news.all(ENTRIES) == SHOWN
    assert "2 research notes" in news.text


def test_the_checklist_of_a_run_on_private_files_is_its_owners(visit, get, report, owner, reviewer):
    address = f"/reports/{report.pk}"
    assert len(get(address, reviewer).json()["brief"]["items"]) == 3
    report.collections.add(owner.collections.create(name="Pay"))

    assert get(address, owner).json()["brief"]["items"] == [item.model_dump() for item in ITEMS]
    assert get(address, reviewer).json()["brief"]["items"] == []
    assert visit(reverse("progress", args=[report.pk]), reviewer).all(ENTRIES) == []


def test_the_owner_reads_the_notes_with_their_passages(visit, get, report, owner):
    page = visit(reverse("notes", args=[report.pk]))
    first, second = get(f"/reports/{report.pk}/notes", owner).json()["items"]

    assert page.all("//main//h2") == [*SHOWN, "Other notes"]
    assert page.all("//ul[@class='notes']/li/p") == [first["text"], f"Not found {second['text']}"]
    assert page.all("//blockquote") == [first["passages"][0]["text"]] == [samples.PASSAGE]


def test_nobody_else_reads_the_notes(visit, get, report, reviewer, outsider, administrator):
    for user, status in ((reviewer, 403), (outsider, 404), (administrator, 404)):
        assert visit(reverse("notes", args=[report.pk]), user).status == status
        assert get(f"/reports/{report.pk}/notes", user).status_code == status
    assert "research note" not in visit(reverse("progress", args=[report.pk]), reviewer).text


def test_an_outline_can_be_pasted_at_the_plan_gate(visit, report):
    gate = samples.await_plan(report)

    visit(reverse("approval", args=[gate.pk])).submit(headings="1. West\n2. North", action="edit")

    gate.refresh_from_db()
    sections = [(s["heading"], s["queries"]) for s in gate.value["sections"]]
    assert sections == [("West", []), ("North", ["North survey"])]


def test_each_depth_shows_its_likely_cost_and_a_copy_keeps_it(visit, model, web, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_PRICES", '{"scripted": [2, 2]}')
    page = visit("/")
    assert "About 3 to 8 min, $0.20 to $0.60" in page.text

    page.submit(question="Are the quays safe?", depth="deep")

    report = Report.objects.get()
    assert report.request.depth == "deep"
    assert visit(f"/?from={report.pk}").all("//input[@name='depth'][@checked]/@value") == ["deep"]


def test_the_forecast_follows_the_sites_own_reports(visit, owner, model):
    for _ in range(5):
        samples.report_of(owner, status="done", strategy="swarm", depth="quick")
    Report.objects.update(seconds=1200, usage={"input_tokens": 8000, "output_tokens": 1000})

    assert "About 20 min, 9,000 tokens" in visit("/").text


@pytest.mark.parametrize(("name", "kept"), [("owner", "Are the quays safe?"), ("reviewer", "")])
def test_a_question_outlives_its_login_for_its_asker_alone(visit, client, reviewer, name, kept):
    page = visit("/")
    client.logout()
    login = page.submit(question="Are the quays safe?", words="500").location

    answer = client.post(login, {"username": name, "password": PASSWORD}, follow=True)

    page = Visit(client, answer)
    assert page.all("//textarea[@name='question']") == [kept]
    assert page.all("//input[@name='words']/@value") == (["500"] if kept else [])
    assert not Report.objects.exists()
