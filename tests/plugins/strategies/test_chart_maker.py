from agents.api import Code, DataTable, Figure
from agents.errors import UnreadableFile
from agents.testing import ToolCall, Trial, scripted_source
from plugins.strategies.hierarchical import Hierarchical
from tests.support.web import article

PAGES = {f"Review {n}": "\n\n".join(article(n)) for n in (1, 2)}
ROWS = [{"plant": "Coast", "wafers": 40}, {"plant": "Inland", "wafers": 25}]
TABLE = DataTable(name="output.csv", columns=["plant", "wafers"], rows=ROWS)
CODE = "chart('bar', 'Wafers made', [r['plant'] for r in rows], [r['wafers'] for r in rows])"


def report(model, *tables):
    question = "How is semiconductor development going?"
    trial = Trial(Hierarchical, question, model=model, plugins=[scripted_source(PAGES)], words=300)
    trial.ledger.data_tables = list(tables)
    return trial


def charts(trial):
    return [block.chart for block in trial.draft.blocks if isinstance(block, Figure)]


def test_it_draws_from_the_tables_and_shows_its_code(model):
    model.on(lambda p: "run_python" in p.tools, ToolCall("run_python", {"code": CODE}), times=1)
    trial = report(model, TABLE).run()
    [chart] = charts(trial)
    assert (chart.x, chart.series) == (("Coast", "Inland"), {"Wafers made": (40, 25)})
    assert any(isinstance(block, Code) and CODE in block.text for block in trial.draft.blocks)


def test_broken_code_gives_way_to_a_chart_from_the_profile(model):
    trial = report(model, TABLE).run()
    assert [chart.title for chart in charts(trial)] == ["Wafers by plant"]
    assert any("drew nothing" in message for message in trial.progress("fallback"))


def test_the_supervisor_may_do_without_it(model):
    model.on("- chart_maker:", {"next": ["editor"]})
    assert not charts(report(model, TABLE).run())


def test_without_tables_it_is_left_out_and_no_model_hears_of_it(model):
    trial = report(model).run()
    assert "The chart maker is left out: the report has no tables." in trial.progress()
    assert not model.asked("chart")


def test_an_ambiguous_table_does_not_fail_the_report(model):
    async def tables():
        raise UnreadableFile("The dates can be read in two ways.")

    trial = report(model)
    trial.ledger.tables = tables
    assert trial.run().draft.claims
    assert "The chart maker is left out: The dates can be read in two ways." in trial.progress()
