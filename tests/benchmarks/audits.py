"""Audit a document with errors planted in it.

    python tests/benchmarks/audits.py FILE PLANTS [options of footnote audit]

FILE is Markdown or text. PLANTS is JSON Lines of {kind, find, put}, where `find` stands once in it.
It runs `footnote audit`, with the database and the judge that that would use. An error is caught
if the claim that holds it carries a warning. Other warnings are listed, for a reader to say which
of them are on sound sentences.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from agents.audit.layout import Layout
from agents.config import Config
from agents.reading.submission import Submission, read_document


def planted(file, plants):
    """The text with the errors in it, and each plant by the words of its sentence."""

    def sentences(text):
        document = read_document(text.encode(), file.name, Config.load({}))
        layout = Layout(Submission(document), "en")
        return [(a.written.text, a.targets) for a in layout.assertions]

    text, holders = file.read_text(encoding="utf-8"), {}
    for plant in plants:
        if text.count(plant["find"]) != 1:
            sys.exit(f"“{plant['find']}” must stand exactly once in {file.name}.")
        before, text = sentences(text), text.replace(plant["find"], plant["put"])
        changed = [new[0] for new in sentences(text) if new not in before]
        if len(changed) != 1 or any(old not in dict(sentences(text)) for old in holders):
            sys.exit(f"“{plant['put']}” must change one sentence that no other plant changes.")
        holders[changed[0]] = plant
    return text, holders


def main(file, plants, *options):
    lines = Path(plants).read_text(encoding="utf-8").splitlines()
    text, holders = planted(Path(file), [json.loads(line) for line in lines if line.strip()])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, Path(file).name)
        path.write_text(text, encoding="utf-8")
        command = [Path(sys.executable).with_name("footnote"), "audit", path, "--json", *options]
        report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    counts = Counter()
    for claim in report["claims"]:
        plant, is_marked = holders.pop(claim["text"], None), claim["outcome"] != "supported"
        result = ("caught" if is_marked else "missed") if plant else "other warnings"
        counts[result if plant or is_marked else "passed"] += 1
        if plant or is_marked:
            print(f"{result} ({plant['kind'] if plant else claim['kind']}): {claim['text']}")
            print(f"    {claim['outcome']}: {claim['reason']}")
    counts["missed"] += len(holders)
    print(f"{len(report['claims'])} claims: {dict(sorted(counts.items()))}; {report['usage']}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
