import pytest

from reports.fulltext import matching
from reports.models import Report
from tests.reports import staging


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("sites", 2),
        ("WHO", 1),
        ("who", 1),
        ("WHO kits", 1),
        ("who ordered kits", 2),
        ("THE KITS", 2),
    ],
)
def test_search_finds_headings_and_acronyms(query, found, owner):
    staging.write_draft(staging.running(owner), "The WHO ordered kits.")
    staging.write_draft(staging.running(owner), "Those who ordered kits waited.")
    assert matching(Report.objects.all(), query).count() == found
