"""Adding charts, and the code behind computed evidence, to a finished manuscript."""

import re
from collections.abc import Sequence

from agents.analysis.coder import programs
from agents.evidence.records import Passage
from agents.evidence.store import bm25
from agents.paper.manuscript import escape_markdown, manuscript_title, split_sections
from agents.run import current_run
from agents.writing.drafting import join_sections

# A name that needs no translation.
CODE_HEADING = "Python"


def illustrate(manuscript: str, passages: Sequence[int], *, most: int = 3, under: str = "") -> str:
    """Place the first charts among `passages`, each `under` a heading or where it fits best.

    Every program that gave evidence is listed at the end. A list of bullets stays as it is.
    """
    run = current_run()
    if run.request.bullets:
        return manuscript
    sections = split_sections(manuscript)
    body = [i for i, (heading, _) in enumerate(sections) if heading != run.labels["summary"]]
    places = [i for i in body if under and sections[i][0] == escape_markdown(under)] or body or [0]
    charts: dict[tuple[object, ...], tuple[str, Passage]] = {}
    for passage in (run.evidence.passages[number] for number in passages):
        if chart := passage.chart:
            # A program may draw what the profile has drawn, in another order.
            values = sorted(round(v, 6) for series in chart.series.values() for v in series)
            charts.setdefault((chart.type, *values), (chart.title, passage))
    for title, passage in list(charts.values())[:most]:
        scores = bm25(f"{title} {passage.text}", (" ".join(sections[i]) for i in places))
        place = places[scores.index(max(scores))]
        heading, text = sections[place]
        sections[place] = heading, f"{text}\n\n![{escape_markdown(title)}](P{passage.number})"
    ran = [step for step in programs(run.journal) if "name" in step.output]
    listing = "\n\n".join(_fenced(f"# {s.output['name']}\n{s.input['code']}") for s in ran)
    sections.append(("" if run.request.is_short else CODE_HEADING, listing))
    return join_sections(manuscript_title(manuscript), sections)


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    return f"{fence}\n{code.rstrip()}\n{fence}"
