"""All that one user can read of a report, by every route."""

import io
import zipfile

from django.test import Client
from django.urls import reverse

from tests.reports.staging import Api

PAGES = ("report", "progress", "history", "notes", "comments", "trajectory", "trajectory_export")
ROUTES = (
    "",
    "/events",
    "/history",
    "/notes",
    "/approvals",
    "/trajectory",
    "/download",
    "/comments",
    "/sentences",
)


def through_the_api(api, report):
    paths = [f"/reports/{report.pk}{route}" for route in ROUTES]
    paths += [f"/approvals/{pk}" for pk in report.approvals.values_list("pk", flat=True)]
    return {path: api.get(path).content.decode() for path in ["/reports", "/approvals", *paths]}


def all_that_is_shown(user, report):
    """The text of each page, API route, export and admin page, by its address."""
    client, api = Client(), Api(user)
    client.force_login(user)
    pages = [reverse(name, args=[report.pk]) for name in PAGES] + ["/reports/", "/inbox/"]
    pages += [reverse("updates", args=[report.pk, 0]), f"/?from={report.pk}"]
    pages += [reverse("step", args=[report.pk, step.pk]) for step in report.steps.reverse()[:3]]
    pages += [reverse("approval", args=[approval.pk]) for approval in report.approvals.all()]
    numbered = report.revisions.exclude(kind="manuscript")
    pages += [reverse(revision.kind, args=[report.pk, revision.number]) for revision in numbered]
    if user.is_staff:
        rows = [report, *report.revisions.all(), *report.approvals.all(), *report.history.all()]
        pages += [f"/admin/reports/{row._meta.model_name}/{row.pk}/change/" for row in rows]
    shown = {page: client.get(page).content.decode() for page in pages}
    is_draft = "false" if report.editions.exists() else "true"
    pack = api.get(f"/reports/{report.pk}/download", format="zip", draft=is_draft)
    if pack.status_code == 200:
        with zipfile.ZipFile(io.BytesIO(pack.content)) as files:
            shown |= {name: files.read(name).decode() for name in files.namelist()}
    return shown | through_the_api(api, report)


def places_showing(secret, user, report):
    return [place for place, text in all_that_is_shown(user, report).items() if secret in text]
