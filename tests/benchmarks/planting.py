"""Check a stored report again, as it is or with errors planted in it.

    python tests/benchmarks/planting.py REPORT_ID [--plants FILE] [--print]

It uses the database and the judge that `footnote` would, and changes nothing. `--print` gives the
manuscript to write plants for: JSON Lines of {kind, find, put}, where `find` stands once in it.
An error is caught if the sentence or row that holds it carries a warning. Other warnings are
listed, for a reader to say which of them are on sound sentences.
"""

import argparse
import asyncio
import json
import os
import sys
from collections import Counter
from pathlib import Path

import django

from agents.checks.verifier import Verifier
from agents.evidence.store import Evidence
from agents.llm.model import Model
from agents.paper.draft import Draft
from agents.paper.manuscript import parse_manuscript, write_manuscript


def planted(manuscript, plants, evidence, language):
    """The manuscript with the errors in it, and each plant by the place of its sentence."""

    def texts(markdown):
        blocks = parse_manuscript(markdown, language, evidence.passages)[1]
        return [sentence.text for sentence in Draft(title="", blocks=blocks).sentences]

    places = {}
    for plant in plants:
        if manuscript.count(plant["find"]) != 1:
            sys.exit(f"“{plant['find']}” must stand exactly once in the manuscript.")
        before = texts(manuscript)
        manuscript = manuscript.replace(plant["find"], plant["put"])
        after = texts(manuscript)
        changed = [
            at for at, pair in enumerate(zip(before, after, strict=False)) if len({*pair}) > 1
        ]
        if len(before) != len(after) or len(changed) != 1 or changed[0] in places:
            sys.exit(f"“{plant['put']}” must change one sentence that no other plant changes.")
        places[changed[0]] = plant
    return manuscript, places


async def measure(manuscript, plants, evidence, language, request, config):
    manuscript, places = planted(manuscript, plants, evidence, language)
    judge = Model.standalone(config, "judge") if config.has_model else None
    verifier = Verifier(evidence, language, judge=judge, request=request, keep_words=True)
    draft = await verifier.check(manuscript)
    if verifier.problems:
        sys.exit(" ".join(verifier.problems))
    counts = Counter()
    for at, sentence in enumerate(draft.sentences):
        if at in places:
            outcome = "caught" if sentence.doubtful else "missed"
            print(f"{outcome} ({places[at]['kind']}): {sentence.text}\n    {sentence.reason}")
        elif sentence.doubtful:
            outcome = "other warnings"
            print(f"{sentence.verdict} ({sentence.kind}): {sentence.text}\n    {sentence.reason}")
        else:
            outcome = f"passed {sentence.kind}" if sentence.verdict else "no claim"
        counts[outcome] += 1
    print(f"{len(draft.claims)} claims: {dict(sorted(counts.items()))}")
    return draft


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("report")
    parser.add_argument("--plants", type=Path)
    parser.add_argument("--print", action="store_true")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reports.settings")
    django.setup()
    from reports.configuration.current import current_registry
    from reports.models import Passage, Report

    report = Report.objects.get(pk=options.report)
    draft = report.revisions.filter(kind="draft").latest("number").draft
    if options.print:
        return print(write_manuscript(draft))
    evidence = Evidence(
        (source.as_record() for source in report.sources.all()),
        (passage.as_record() for passage in Passage.objects.filter(source__report=report)),
    )
    lines = options.plants.read_text(encoding="utf-8").splitlines() if options.plants else []
    plants = [json.loads(line) for line in lines if line.strip()]
    config = current_registry().config
    asyncio.run(
        measure(write_manuscript(draft), plants, evidence, draft.language, report.question, config)
    )


if __name__ == "__main__":
    main()
