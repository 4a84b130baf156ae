"""What the run of a later edition takes from the report's records, and what it leaves to them."""

from typing import Any

from django.db.models import QuerySet

from agents.asking import reissue as engine
from agents.asking.request import Request
from agents.evidence.store import Evidence
from reports.models import File, Origin, Passage, Reissue, Report
from reports.workflow.editions import published

# The first searches of a report are its broadest.
MOST_QUERIES = 12


def request_for(report: Report) -> Request:
    if not (reissue := report.open_reissue):
        return report.request
    return report.request.model_copy(update={"today": reissue.created_at.date(), **reissue.budget})


def evidence_of(sources: QuerySet[Origin]) -> Evidence:
    passages = Passage.objects.filter(source__in=sources).select_related("source")
    return Evidence((s.as_record() for s in sources), (p.as_record() for p in passages))


def evidence_for(report: Report, reissue: Reissue | None) -> Evidence:
    """A refresh reads everything anew, under new numbers, so old editions keep their passages."""
    if reissue is None:
        return evidence_of(report.sources.all())
    sources = report.sources.filter(number__gt=reissue.before["source"])
    if reissue.kind == Reissue.Kind.CORRECTION:
        sources |= report.sources.filter(is_current=True)
    evidence = evidence_of(sources)
    evidence.last_origin = max(evidence.last_origin, reissue.before["source"])
    evidence.last_passage = max(evidence.last_passage, reissue.before["passage"])
    return evidence


def briefing(report: Report, reissue: Reissue) -> engine.Reissue:
    revision = published(report).revision.number
    if reissue.kind == Reissue.Kind.CORRECTION:
        return engine.Reissue(reissue.key, revision, reissue.text)
    steps = report.steps.filter(pk__lte=reissue.before["step"], error="")
    queries = steps.filter(kind="search").values_list("input", flat=True)
    programs = steps.filter(kind="tool", name="run_python").values_list("input", flat=True)
    last = report.reissues.filter(kind=reissue.kind, outcome=Reissue.Outcome.PUBLISHED).last()
    files = File.objects.filter(
        collection__reports=report, created_at__gt=(last or report).created_at
    )
    return engine.Reissue(
        reissue.key,
        revision,
        earlier=evidence_of(report.sources.filter(is_current=True)),
        queries=list(dict.fromkeys(query["text"] for query in queries if query))[:MOST_QUERIES],
        programs=list(dict.fromkeys(program["code"] for program in programs if program)),
        new_files={f"doc:{pk}/{name}" for pk, name in files.values_list("collection", "name")},
    )


def usage_with(before: dict[str, Any], usage: dict[str, Any]) -> dict[str, Any]:
    """A budget holds for one edition, and the report shows what all of them have used."""
    total = dict(before)
    for name, amount in usage.items():
        if isinstance(amount, dict):
            total[name] = usage_with(before.get(name, {}), amount)
        else:
            earlier = before.get(name, 0)
            total[name] = None if None in (earlier, amount) else round(earlier + amount, 8)
    return total
