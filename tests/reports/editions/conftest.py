import pytest

from reports.collections.files import add_file
from reports.models import Report
from reports.workflow import access, approvals, lifecycle
from tests.reports.pages.conftest import visit  # noqa: F401
from tests.reports.staging import Api

QUAY = "The harbour quay was rebuilt in granite and takes ships of 90 metres."
CRANES = "The harbour has 4 cranes on its northern pier."
PILOTS = "Harbour pilots board every ship at the outer buoy."


class Shelf:
    """One published report, with its owner, its reviewer and someone who may only read it."""

    def __init__(self, report, owner, reviewer, sharee, run_queued):
        self.pk, self.path, self.run = report.pk, f"/reports/{report.pk}", run_queued
        self.reviewer, self.sharee = reviewer, sharee
        self.api, self.reader = Api(owner), Api(sharee)
        lifecycle.share(owner, report, [sharee.username])
        if report.is_unfinished:
            self.decide("approve")

    @property
    def report(self):
        return Report.objects.get(pk=self.pk)

    @property
    def approval(self):
        return access.inbox(self.reviewer).get()

    def get(self, part="", **query):
        response = self.api.get(self.path + part, **query)
        assert response.status_code == 200, response.content
        return response.content.decode() if part == "/download" else response.json()

    def post(self, part, **body):
        response = self.api.post(self.path + part, **body)
        assert response.status_code == 200, response.content
        self.run()
        return self.get()

    def correct(self, old, new, reason="A slip."):
        text = self.get(f"/editions/{self.get()['edition']}")["manuscript"]
        assert old in text
        return self.post("/corrections", text=text.replace(old, new), reason=reason)

    def decide(self, action, value=None):
        approvals.decide(self.reviewer, self.approval, action, "Seen.", value)
        self.run()
        return self.get()

    def changes(self):
        return [(c["change"], c["before"], c["after"]) for c in self.get("/changes")["items"]]


@pytest.fixture
def shelve(research, owner, reviewer, second_reviewer, run_queued):
    def shelve(question="What can the harbour handle?", **order):
        order = {"strategy": "digest", "reviewers": {"legal": ["reviewer"]}} | order
        return Shelf(research(question, **order), owner, reviewer, second_reviewer, run_queued)

    return shelve


@pytest.fixture
def store(owner, transactional_db, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_SOURCES", "documents")
    collection = owner.collections.create(name="Harbour")

    def store(*sentences, name="harbour.txt"):
        add_file(collection, name, " ".join(sentences).encode())
        return [collection.pk]

    return store


@pytest.fixture
def shelf(shelve, store):
    """A brief that quotes one file, made with no model."""
    return shelve(collections=store(QUAY, CRANES, PILOTS))
