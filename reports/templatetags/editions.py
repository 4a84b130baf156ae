"""Where a published report stands, and what a draft changes in it."""

from typing import Any

from django import template

from reports.models import Reissue, Report, Revision, User
from reports.pages.display.diff import word_diff
from reports.workflow import access, changes

register = template.Library()

NAMES = {"unsupported": "No longer supported"}


@register.inclusion_tag("pages/editions/standing.html")
def standing(report: Report, user: User) -> dict[str, Any]:
    """The work on the next edition is shown to those who take part in it."""
    is_owner = access.may_manage(user, report)
    last = report.reissues.defer("text").last() if is_owner else None
    is_news = last and last.outcome not in (Reissue.Outcome.OPEN, Reissue.Outcome.PUBLISHED)
    under_way = report.open_reissue
    return {
        "report": report,
        "under_way": under_way,
        "approval": under_way and access.inbox(user).filter(report=report).only("pk").first(),
        "is_owner": is_owner,
        "ended": last if is_news else None,
    }


@register.inclusion_tag("pages/editions/changes.html")
def edition_changes(revision: Revision, is_open: bool = True) -> dict[str, Any]:
    rows = []
    for found in changes.changes_in(revision):
        change = found.change
        before, after = (s.text if s else "" for s in (change.before, change.after))
        name = NAMES.get(change.kind, change.kind.capitalize())
        rows.append({"name": name, "pieces": word_diff(before, after), **vars(found)})
    return {"earlier": changes.edition_before(revision), "rows": rows, "is_open": is_open}
