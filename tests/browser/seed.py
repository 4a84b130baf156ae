"""Fills a running server's database. It runs in `footnote shell`."""

import json

from django.urls import reverse

from agents.asking.brief import Brief, Item
from agents.text.labels import labels_for
from reports.collections.files import add_file
from reports.collections.indexing import index_pending
from reports.models import Comparison, Report, User
from reports.workflow import comments
from tests.reports.pages import samples


def seed(password):
    owner = User.objects.create_superuser("owner", password=password)
    for name in ("reviewer", "second_reviewer"):
        User.objects.create_user(name, password=password)

    report = samples.publish(samples.report_of(owner))
    samples.add_step(report)
    arabic = samples.draft_of("فقدت الركائز بعض الفولاذ.", language="ar", labels=labels_for("ar"))
    arabic = samples.publish(samples.report_of(owner), arabic)
    comparison = Comparison.objects.create(owner=owner, question="Which?", pairs=[], judge_at=None)
    Report.objects.update(comparison=comparison)

    waiting = samples.report_of(owner, strategy="hierarchical")
    samples.log(waiting, "warning", "A source is slow.")
    samples.log(waiting, "section", part=1, heading="Repairs", text="The piles rust. [P1]")
    gates = [
        samples.await_plan(waiting),
        samples.await_tool(waiting),
        samples.await_answer(waiting, ["Dover", "Calais"]),
        samples.await_step(waiting),
    ]
    earlier = samples.add_revision(waiting, "plan", samples.plan_of("An earlier title"))
    gates += samples.await_sign_off(waiting)

    comments.comment(owner, waiting, gates[-1].revision.draft.sentences[0].id, "Since when?")

    items = [
        Item(text="How much steel the piles of each quay have lost", status="answered"),
        Item(text="A comparison table of the repair methods, with their costs", status="partly"),
        Item(text="Who must pay", status="unanswered"),
    ]
    Report.objects.update(brief=Brief(items=items, audience="the board").model_dump())
    report.notes.create(text="The north quay's piles have lost 12 mm.", item=1, passages=[1])
    report.notes.create(text="No contract says who pays.", item=3, kind="gap")

    collection = owner.collections.create(name="Surveys")
    add_file(collection, "survey.txt", samples.PASSAGE.encode())
    add_file(collection, "empty.txt", b"")
    index_pending([collection.pk])

    pages = {gate.kind: reverse("approval", args=[gate.pk]) for gate in gates}
    pages |= {n: reverse(n, args=[report.pk]) for n in ("report", "history", "trajectory", "share")}
    pages |= {name: reverse(name) for name in ("ask", "library", "inbox", "collections")}
    pages |= {
        name: reverse(name) for name in ("account", "settings", "policy", "people", "plugins")
    }
    pages |= {
        "comments": reverse("comments", args=[waiting.pk]),
        "sharing": reverse("share_collection", args=[collection.pk]),
        **{name: reverse(name) for name in ("templates", "new_template", "letterhead")},
        "notes": reverse("notes", args=[report.pk]),
        "arabic": arabic.get_absolute_url(),
        "progress": reverse("progress", args=[waiting.pk]),
        "changes": reverse("plan", args=[waiting.pk, earlier.number]),
        "comparison": reverse("comparison", args=[comparison.pk]),
        "collection": reverse("collection", args=[collection.pk]),
    }
    print(json.dumps(pages))
