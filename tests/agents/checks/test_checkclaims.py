import asyncio
import json
import os
import sys

import pytest

from agents.checks.cases import read_claims
from agents.errors import FootnoteError

EVIDENCE = "The plant employs 1,200 people."
CLAIMS = [EVIDENCE, "The plant has 1.2 thousand people.", "The plant does not employ 1,200 people."]


async def checkclaims(folder, *arguments, **settings):
    file = folder / "claims.jsonl"
    lines = (json.dumps({"claim": claim, "evidence": EVIDENCE}) for claim in CLAIMS)
    file.write_text("\n".join(lines), encoding="utf-16")
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith(("OPENAI", "DJANGO", "DATA"))
    }
    process = await asyncio.create_subprocess_exec(
        *[sys.executable, "-c", "from reports.cli import main; main()", "checkclaims", file],
        *arguments,
        env=inherited | settings | {"FOOTNOTE_HOME": str(folder), "FOOTNOTE_SOURCES": "documents"},
        cwd=folder,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    out, errors = await process.communicate()
    return process.returncode, list(map(json.loads, out.splitlines())), errors.decode()


async def test_verdicts_come_in_order_with_scores(bench, tmp_path):
    status, results, _ = await checkclaims(tmp_path, OPENAI_BASE_URL=bench.address)
    assert (status, bench.judged) == (0, [CLAIMS[1]])
    assert results == [
        {"verdict": "supported", "score": 1},
        {"verdict": "supported", "score": 1},
        {"verdict": "contradicted", "score": 0},
    ]


async def test_an_unknown_checker_is_refused_with_the_choices(tmp_path):
    status, results, errors = await checkclaims(tmp_path, "--checker", "oracle")
    assert (status, results) == (1, [])
    assert "entailment" in errors


@pytest.mark.parametrize(
    "line", ["{", "[]", '{"claim": "A."}', '{"claim": "", "evidence": "B."}', '{"evidence": [1]}']
)
def test_a_bad_line_is_named(line):
    with pytest.raises(FootnoteError, match=r"^Line 3 "):
        read_claims(['{"claim": "A.", "evidence": ["B.", "C."]}', "", line])
