import pytest
from django.urls import reverse
from django.utils import timezone

from reports.collections.files import add_file
from reports.models import Origin, Passage, Report
from reports.workflow import filing
from tests.reports import staging


@pytest.fixture
def collection(owner):
    return owner.collections.create(name="Harbour")


@pytest.fixture
def parent(owner, reviewer, collection, monkeypatch):
    """It cites passage 1, of prices.txt, and has read passage 2, of quays.txt."""
    monkeypatch.setenv("FOOTNOTE_SOURCES", "documents")
    report = staging.stored(owner, "Prices?", "running", {"legal": reviewer}, sources=["documents"])
    report.collections.add(collection)
    for number, name in enumerate(["prices.txt", "quays.txt"], 1):
        add_file(collection, name, name.encode())
        fields = {"url": f"doc:{collection.pk}/{name}", "fetched_at": timezone.now()}
        source = report.sources.create(id=Origin.key(report.pk, number), number=number, **fields)
        source.passages.create(number=number, text=name)
        report.notes.create(text=f"Of {name}", item=number, passages=[number])
    return staging.publish(report)


def inherited(report):
    passages = Passage.objects.filter(source__report=report).values_list("number", flat=True)
    return list(passages), list(report.notes.values_list("text", "item"))


def test_it_starts_with_the_evidence_and_notes_of_the_present_files(parent, owner, collection):
    whole = filing.follow_up(owner, parent, "And next year?")
    assert inherited(whole) == ([1, 2], [("Of prices.txt", 0), ("Of quays.txt", 0)])
    assert "[P1]" in whole.request.history[0].answer

    add_file(collection, "prices.txt", b"Prices have doubled.")
    later = filing.follow_up(owner, parent, "And next year?")
    assert inherited(later) == ([2], [("Of quays.txt", 0)])
    assert "[P1]" not in later.request.history[0].answer


def test_the_page_offers_a_way_on_when_reviewer_and_files_are_gone(
    parent, client, owner, reviewer, second_reviewer, collection
):
    reviewer.is_active = False
    reviewer.save()
    collection.delete()
    other = owner.collections.create(name="Newer")
    client.force_login(owner)
    address, asked = reverse("follow_up", args=[parent.pk]), {"question": "And next year?"}
    page = client.post(address, asked)
    assert page.status_code == 422
    assert all(text in page.text for text in ("And next year?", "Newer", "second_reviewer"))

    client.post(
        address, asked | {"choices": "", "collections": other.pk, "role-0": "second_reviewer"}
    )
    child = Report.objects.get(parent=parent)
    assert child.roles.get(name="legal").users.get() == second_reviewer
    assert (child.collections.get(), inherited(child)) == (other, ([], []))


def test_the_api_takes_other_reviewers(parent, owner, reviewer):
    reviewer.is_active = False
    reviewer.save()
    api, route = staging.Api(owner), f"/reports/{parent.pk}/follow-ups"
    assert api.post(route, question="And then?").json()["field"] == "reviewers"
    assert api.post(route, question="And then?", reviewers={}).status_code == 201
