import pytest

from agents.api import Code, DataTable, Figure, FootnoteError, Heading
from agents.testing import ToolCall, Trial
from agents.text.labels import ENGLISH
from plugins.strategies.analyst import Analyst
from reports.collections.files import add_file
from reports.models import Collection

QUESTION = "Which region brings in the most revenue?"
ROWS = [
    {"date": f"2024-{n % 6 + 1:02}-15", "region": region, "revenue": 100 + 37 * n, "units": n + 3}
    for n, region in enumerate(["North", "South", "West"] * 4)
]
CODE = """best = max(rows, key=lambda r: r['revenue'])
## A comment that holds 777 and ```
print('The largest single sale was', best['revenue'], 'in the region', best['region'])
print('Profit grew by 64 percent over the year.')
chart('line', 'Revenue of each sale', [r['date'] for r in rows], [r['revenue'] for r in rows])"""
STEPS = ["The data", "Patterns", "Conclusions"]


def analysis(model, *programs, **request):
    for code in programs:
        model.on(lambda prompt: prompt.tools, ToolCall("run_python", {"code": code}), times=1)
    model.on(lambda prompt: prompt.tools, "That answers it.")
    trial = Trial(Analyst, QUESTION, model=model, **{"words": 300} | request)
    trial.ledger.data_tables = [DataTable(name="sales.csv", columns=list(ROWS[0]), rows=ROWS)]
    return trial


def blocks(trial, kind):
    return [block for block in trial.draft.blocks if isinstance(block, kind)]


def evidence(trial):
    return " ".join(passage.text for passage in trial.ledger.evidence.passages.values())


def test_it_runs_code_and_then_describes_finds_patterns_and_concludes(model):
    trial = analysis(model, CODE).run()
    assert [h.text for h in blocks(trial, Heading)] == ["Executive summary", *STEPS, "Python"]
    done = [m for m in trial.progress() if m.startswith(("Ran ", "Wrote "))]
    assert done[:4] == ["Ran program 1.", *(f"Wrote “{step}”." for step in STEPS)]
    claim = next(c for c in trial.draft.claims if "largest single sale was 507" in c.text)
    assert claim.verdict == "supported"
    assert [code.text.strip() for code in blocks(trial, Code)] == [f"# Program 1\n{CODE}"]
    drawn = next(f.chart for f in blocks(trial, Figure) if f.chart.title == "Revenue of each sale")
    assert list(*drawn.series.values()) == [row["revenue"] for row in ROWS]
    assert ENGLISH["no_code"] not in trial.draft.notes


def test_a_number_that_only_stands_in_the_code_supports_nothing(model):
    trial = analysis(model, CODE)
    typed = "Profit grew by 64 percent over the year."
    model.on("Your section: Patterns", lambda prompt: f"{typed} {prompt.passages[0][0]}")
    trial.run()
    assert "Profit" not in evidence(trial)
    assert "777" not in evidence(trial)
    assert model.asked("Not evidence, since it is not all computed")
    claims = [c for c in trial.draft.claims + trial.draft.dropped if c.text == typed]
    assert claims
    assert all(claim.doubtful for claim in claims)


def test_a_traceback_goes_back_to_the_agent_which_mends_its_code(model):
    trial = analysis(model, "print(rows[0]['sales'])", f"```python\n{CODE}\n```").run()
    assert model.asked("KeyError")
    assert "largest single sale was 507" in evidence(trial)
    assert len(blocks(trial, Code)) == 1


@pytest.mark.parametrize("programs", [[], ["import pandas", "for", "print(42)", CODE]])
def test_without_working_code_the_profile_carries_the_report_and_it_says_so(model, programs):
    trial = analysis(model, *programs).run()
    assert [h.text for h in blocks(trial, Heading)] == ["Executive summary", *STEPS]
    assert ENGLISH["no_code"] in trial.draft.notes
    assert ENGLISH["no_code"] in trial.progress()
    assert any("highest total revenue is West, at 1362" in c.text for c in trial.draft.claims)
    assert not any(claim.doubtful for claim in trial.draft.claims)
    assert blocks(trial, Figure)


def test_code_waits_at_the_tools_gate_and_the_reviewers_version_runs(model):
    trial = analysis(model, CODE, gates=["tools"]).run()
    assert trial.waiting[0]["payload"]["arguments"] == {"code": CODE}
    assert "largest single" not in evidence(trial)
    edited = "print('The count of all sales is', len(rows))"
    trial.decide("edit", value={"code": edited})
    assert "count of all sales is 12" in evidence(trial)
    assert edited in blocks(trial, Code)[0].text


def test_an_agreed_plan_gives_the_title_and_the_headings(model):
    trial = analysis(model, CODE, gates=["plan"]).run()
    assert [s["heading"] for s in trial.waiting[0]["payload"]["plan"]["sections"]] == STEPS
    headings = ["Our table", "By region", "Units by month", "Verdict"]
    plan = {"title": "Sales", "sections": [{"heading": heading} for heading in headings]}
    trial.decide("edit", value=plan)
    if trial.waiting:
        trial.decide("approve")
    assert trial.draft.title == "Sales"
    assert [h.text for h in blocks(trial, Heading)] == [*headings, "Python"]
    assert model.asked("Cover: Our table; By region")


@pytest.mark.parametrize("shape", [{"words": 60}, {"words": None, "bullets": 3}])
def test_a_short_format_has_no_sections(model, shape):
    trial = analysis(model, CODE, **shape).run()
    assert not blocks(trial, Heading)
    assert "507" in trial.draft.claims[0].text


def test_no_table_is_a_clear_failure(model):
    with pytest.raises(FootnoteError, match="hold no table"):
        Trial(Analyst, QUESTION, model=model).run()
    assert len(model.prompts) == 1, "Only the request was read."


@pytest.mark.parametrize(
    ("dates", "status"),
    [(("2024-01-02", "2024-03-04"), "done"), (("01/02/2024", "03/04/2024"), "failed")],
)
def test_an_upload_is_analysed_or_its_ambiguity_named(research, owner, model, web, dates, status):
    collection = Collection.objects.create(owner=owner, name="Sales")
    add_file(collection, "sales.csv", "sold,revenue\n{},10\n{},30\n".format(*dates).encode())
    report = research(QUESTION, strategy="analyst", collections=[collection.pk], gates=[])
    assert report.status == status, report.error
    if status == "done":
        assert "rose from 10 in 2024-01 to 30 in 2024-03" in report.document.text
    else:
        assert "sold" in report.error
        assert "01/02/2024" in report.error
    assert not web.queries


def test_summary_rows_are_named_in_the_report_and_open_to_the_code(model):
    trial = analysis(model, "print('The stated total is', summaries['sales.csv'][0]['revenue'])")
    total = {"date": None, "region": "All regions", "revenue": 3642, "units": 102}
    trial.ledger.data_tables[0].summaries = [total]
    trial.run()
    assert "The stated total is 3642" in evidence(trial)
    assert any(note.endswith("totals and rankings: All regions") for note in trial.draft.notes)
