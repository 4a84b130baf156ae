"""Whatever people do in whatever order: nothing leaks, no typed text changes, nothing is stuck."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

import pytest
from django.contrib.auth.models import Group
from django.db import transaction
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from agents.paper.draft import Draft
from agents.paper.manuscript import parse_manuscript
from reports.errors import Conflict, Invalid, NotAllowed
from reports.models import Collection, Origin, Passage, Report, Status, User
from reports.workflow import access, approvals, comments, filing, grants, lifecycle, logbook, papers
from reports.workflow.orders import Order
from tests.reports import staging

NAMES = ["ana", "ben", "cleo", "dev"]
GROUP, MEMBERS = "group:Counsel", {"cleo"}
SECRET = "Zanzibar"
PERSON, PARTY, PICK = st.sampled_from(NAMES), st.sampled_from([*NAMES, GROUP]), st.integers(0, 5)
WORDS = [
    "WHO",
    "ASP.NET",
    "(P3)",
    "https://example.test/x",
    "R&D",
    "5<6",
    "naïve",
    "東京",
    "O'Neil",
]
TYPED = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(
    lambda words: f"We saw {' '.join(words)} today."
)


@dataclass
class Known:
    """What the test itself knows of a report, apart from what Footnote stores."""

    owner: str
    question: str
    shared: set = field(default_factory=set)
    # The role's people now, and those of each approval by its id.
    assigned: dict = field(default_factory=dict)
    comments: list = field(default_factory=list)
    # Those who were given the collection that holds the secret.
    granted: set = field(default_factory=set)
    collection: object = None


class Office(RuleBasedStateMachine):
    def __init__(self, met):
        super().__init__()
        self.met, self.savepoint = met, transaction.savepoint()
        users = {name: User.objects.create(username=name) for name in NAMES}
        self.administrator = User.objects.create(username="root", is_superuser=True)
        Group.objects.create(name="Counsel").user_set.set(users[name] for name in MEMBERS)
        self.tokens = {name: staging.Api(user) for name, user in users.items()}
        self.members, self.inactive, self.known = set(MEMBERS), set(), {}

    def teardown(self):
        try:
            for pk in self.known:
                for name in NAMES:
                    self.read(name, pk, ["", "/events"])
        finally:
            transaction.savepoint_rollback(self.savepoint)

    def user(self, name):
        return User.objects.get(username=name)

    def report(self, pick):
        return Report.objects.get(pk=list(self.known)[pick % len(self.known)])

    def people_in(self, parties):
        return (set(parties) | (self.members if GROUP in parties else set())) - {GROUP}

    def may_open_files(self, name, pk):
        known = self.known[pk]
        exists = Collection.objects.filter(pk=known.collection).exists()
        return exists and name in self.people_in(known.granted)

    def readers(self, pk):
        known = self.known[pk]
        return (
            self.people_in({known.owner, *known.shared, *known.assigned.values()}) - self.inactive
        )

    @initialize(owner=PERSON, reviewer=PARTY, question=TYPED)
    def begin(self, owner, reviewer, question):
        self.file(owner, reviewer, question)

    @rule(owner=PERSON, reviewer=PARTY, question=TYPED)
    def file(self, owner, reviewer, question):
        if owner in self.inactive:
            return
        files = self.user(owner).collections.create(name="Staff")
        order = Order(question=question, collections=[files.pk], reviewers={"legal": [reviewer]})
        with suppress(Invalid):
            report = filing.file_report(self.user(owner), order)
            self.known[report.pk] = Known(
                owner, question, assigned={"role": reviewer}, collection=files.pk
            )
            staging.add_evidence(report)
            pay = {"url": f"doc:{files.pk}/pay.txt", "title": SECRET, "fetched_at": timezone.now()}
            source = report.sources.create(id=Origin.key(report.pk, 2), number=2, **pay)
            source.passages.create(number=2, text=SECRET)
            self.work(report)

    def work(self, report, revision=None):
        """Stands in for a run, whose working is full of the private file."""
        staging.log(report, SECRET, type="thought")
        report.steps.create(kind="model", input=SECRET, started_at=timezone.now(), seconds=1)
        known = self.known[report.pk]
        for approval in staging.sign_offs(report, revision):
            known.assigned[approval.pk] = known.assigned["role"]

    @rule(pick=PICK, action=st.sampled_from(["approve", "revise", "edit", "reject"]), text=TYPED)
    def decide(self, pick, action, text):
        report = self.report(pick)
        known, approval = self.known[report.pk], report.approvals.last()
        may = self.people_in({known.assigned[approval.pk]}) - self.inactive
        for name in sorted(NAMES, key=lambda name: name in may):
            value = f"{approval.payload['text']}\n\n{text}" if action == "edit" else None
            with suppress(NotAllowed, Conflict):
                approvals.decide(self.user(name), approval, action, text, value)
                assert name in may
                known.comments.append(text)
                self.met[action] += 1
                return self.carry_out(report, approval.revision, action, value, text)

    def carry_out(self, report, revision, action, value, text):
        if action == "approve":
            papers.publish(logbook.locked(report.pk), revision.number)
        elif action == "revise":
            self.work(report)
        elif action == "edit":
            title, blocks = parse_manuscript(
                value, "en", {1}, previous=revision.draft, by_person=True
            )
            draft = Draft(title=title, blocks=blocks)
            assert text in " ".join(sentence.text for sentence in draft.sentences)
            self.work(report, staging.add_revision(report, "draft", draft))

    @rule(pick=PICK, parties=st.sets(PARTY, max_size=2))
    def share(self, pick, parties):
        report = self.report(pick)
        with suppress(Invalid, NotAllowed):
            lifecycle.share(report.owner, report, sorted(parties))
            self.known[report.pk].shared = parties

    @rule(pick=PICK, use=st.sets(PARTY, max_size=2), manage=st.sets(PARTY, max_size=1))
    def share_the_collection(self, pick, use, manage):
        report = self.report(pick)
        known = self.known[report.pk]
        with suppress(Invalid):
            for files in report.collections.all():
                grants.share(report.owner, files, sorted(use), sorted(manage))
                known.granted = use | manage
                self.met["grant"] += 1
                for name in set(NAMES) - self.inactive:
                    may = name in self.people_in({known.owner, *manage})
                    assert (files in access.managed_collections(self.user(name))) == may
                    self.read(name, report.pk, ["", "/events"])

    @rule(pick=PICK, name=PERSON, question=TYPED)
    def publish_share_and_follow_up(self, pick, name, question):
        self.decide(pick, "approve", question)
        self.share(pick, {name})
        report = self.report(pick)
        known = self.known[report.pk]
        for asker in sorted(set(NAMES) - self.inactive - {known.owner}):
            answer = self.tokens[asker].post(f"/reports/{report.pk}/follow-ups", question=question)
            may = asker in self.people_in(known.shared) and report.status == Status.DONE
            assert (answer.status_code == 201) == may
            if may:
                child = Report.objects.get(pk=answer.json()["id"])
                inherited = Passage.objects.filter(source__report=child).values_list("text")
                assert SECRET not in str([child.parameters, *inherited, *child.sources.values()])
                assert child.collections.exists() == self.may_open_files(asker, report.pk)
                assert child.question == question
                assert child not in access.visible_reports(report.owner)
                child.delete()
                self.met["follow up"] += 1

    @rule(pick=PICK, name=PERSON, text=TYPED)
    def comment(self, pick, name, text):
        report = self.report(pick)
        sentence = papers.latest_draft(report).draft.sentences[0].id
        path = f"/reports/{report.pk}/comments"
        answer = self.tokens[name].post(path, sentence=sentence, text=text)
        assert (answer.status_code == 201) == (name in self.readers(report.pk))
        if answer.status_code == 201:
            assert answer.json()["comments"][0]["text"] == text
            comments.resolve(self.user(name), report.comments.last())

    @rule(name=PERSON)
    def deactivate_or_reactivate(self, name):
        user = self.user(name)
        user.is_active = not user.is_active
        user.save()
        self.inactive ^= {name}
        assert self.tokens[name].get("/reports").status_code == 401
        if user.is_active:
            self.tokens[name] = staging.Api(user)

    @rule()
    def delete_the_group(self):
        Group.objects.all().delete()
        self.members = set()

    @rule(name=PERSON)
    def delete_collections(self, name):
        self.user(name).collections.all().delete()

    @rule(pick=PICK)
    def delete_a_report(self, pick):
        report = self.report(pick)
        if len(self.known) > 1 and report.owner.is_active:
            lifecycle.delete(report.owner, report)
            del self.known[report.pk]
            assert (
                self.tokens[report.owner.username].get(f"/reports/{report.pk}").status_code == 404
            )

    @rule(heir=PERSON)
    def rescue(self, heir):
        if (approval := access.stranded_approvals().first()) and heir not in self.inactive:
            approvals.reassign(self.administrator, approval, [heir])
            self.known[approval.report_id].assigned |= {"role": heir, approval.pk: heir}
            self.met["rescue"] += 1

    @rule(name=PERSON, pick=PICK)
    def look(self, name, pick):
        self.read(
            name, self.report(pick).pk, ["", "/events", "/trajectory", "/history", "/approvals"]
        )

    def read(self, name, pk, routes):
        may = name in self.readers(pk)
        responses = [
            self.tokens[name].get(f"/reports/{pk}{r}") for r in routes[: None if may else 1]
        ]
        assert {response.status_code == 200 for response in responses} == {may}
        assert any(SECRET in r.text for r in responses) == (
            may and (name == self.known[pk].owner or self.may_open_files(name, pk))
        )

    @invariant()
    def typed_text_is_unchanged(self):
        for report in Report.objects.all():
            known, said = self.known[report.pk], report.history.exclude(approval=None)
            assert report.question == known.question
            assert [e.comment for e in said if e.action != "reassigned"] == known.comments

    @invariant()
    def what_waits_has_someone_to_act_or_is_listed_as_stranded(self):
        stranded = list(access.stranded_approvals())
        for report in Report.objects.filter(status=Status.WAITING):
            approval = report.approvals.get(status="pending")
            party = self.known[report.pk].assigned[approval.pk]
            assert bool(self.people_in({party}) - self.inactive) != (approval in stranded)


@pytest.mark.slow
def test_nothing_leaks_nothing_typed_changes_and_nothing_is_stuck(db, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_SOURCES", "documents")
    met = Counter()
    quick = settings(derandomize=True, max_examples=10, stateful_step_count=20, deadline=None)
    run_state_machine_as_test(lambda: Office(met), settings=quick)
    assert {"approve", "grant", "follow up"} < met.keys(), "The sequences must get that far."
