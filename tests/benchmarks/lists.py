"""How fast the API's lists answer with 10,000 stored reports.

Usage: python -m tests.benchmarks.lists

The newest 200 are published, each with 20 sources and 40 claims that cite two passages. The
others hold only their row, with search terms, and an approval. Calls go through Django's test
client, so the times leave out the network.
"""

import os
import statistics
import time

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.db import connection, transaction  # noqa: E402
from django.test.utils import CaptureQueriesContext, setup_test_environment  # noqa: E402
from django.utils import timezone  # noqa: E402

from agents.paper.draft import Draft, Paragraph, Sentence  # noqa: E402
from reports.models import Approval, Origin, Passage, Report, User  # noqa: E402
from reports.workflow import papers  # noqa: E402
from tests.reports.staging import Api  # noqa: E402

REPORTS, PUBLISHED = 10_000, 200
SENTENCE = "The barrage turns with the tide twice a day and feeds the grid of the whole region. "
PATHS = (
    *("/reports", "/reports?limit=50", "/reports?status=done", "/reports?q=barrage"),
    *("/reports?q=tide&offset=9000", "/approvals?status=pending"),
)


@transaction.atomic
def fill(owner):
    terms = "tide " + " ".join(f"term{number}" for number in range(300))
    reports = Report.objects.bulk_create(
        Report(owner=owner, question="Tides?", strategy="digest", parameters={}, terms=terms)
        for _ in range(REPORTS)
    )
    owner.approvals.add(
        *Approval.objects.bulk_create(
            Approval(report=report, kind="clarify", payload={"question": SENTENCE})
            for report in reports
        )
    )
    claims = [Sentence(text=SENTENCE, passages=[n, n + 40], verdict="supported") for n in range(40)]
    draft = Draft(title="Tides", blocks=[Paragraph(sentences=claims)]).model_dump(mode="json")
    for report in reports[-PUBLISHED:]:
        sources = Origin.objects.bulk_create(
            Origin(
                Origin.key(report.pk, n),
                report.pk,
                n,
                f"https://tides.example/{n}",
                "Tides",
                {},
                timezone.now(),
            )
            for n in range(20)
        )
        Passage.objects.bulk_create(
            Passage(source=sources[n % 20], number=n, text=SENTENCE * 7) for n in range(80)
        )
        papers.save_revision(report, "draft", "key", draft, "")
        papers.publish(report, 1)


def main():
    setup_test_environment()
    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    try:
        owner = User.objects.create_user("owner")
        fill(owner)
        caller = Api(owner)
        for path in PATHS:
            times = []
            for _ in range(11):
                with CaptureQueriesContext(connection) as queries:
                    started = time.perf_counter()
                    response = caller.get(path)
                    times.append(time.perf_counter() - started)
            print(
                f"{path}: median {statistics.median(times) * 1000:.0f} ms, {len(queries)} queries, "
                f"{len(response.json()['items'])} items, {len(response.content) // 1000} kB"
            )
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)


if __name__ == "__main__":
    main()
