"""The manual's examples, installed as one package, are the contract of the five kinds."""

import inspect
import json
import re
import shutil

import pytest

from agents import api
from agents.kit.registry import installed
from agents.testing import ToolCall, Trial, scripted_source
from agents.testing.loopback import Response
from reports.collections.files import add_file
from reports.models import Collection, Passage
from reports.workflow.approvals import decide
from reports.workflow.papers import download

POINTS = {
    "single_pass": "SinglePassStrategy",
    "regional": "Regional",
    "handbook": "Handbook",
    "claims": "Claims",
    "overlap": "Overlap",
    "days": "Days",
    "almanac": "Almanac",
}
PUBLIC_TOOL = """
class Almanac(Days):
    '''Count days at a service.'''
    name = "almanac"
    private = False
"""
RULE = "Staff take 28 days of paid leave in each calendar year."
SPAN = {"start": "2024-01-01", "end": "2024-03-01"}


@pytest.fixture
def plugins(site, examples):
    site.add("examples", "\n".join([*examples, PUBLIC_TOOL]), **POINTS)
    return __import__("examples")


def test_the_tutorial_is_short(examples):
    assert "class SinglePassStrategy" in examples[0]
    assert len(examples[0].splitlines()) <= 40


def test_the_testing_example_passes(plugins):
    plugins.test_an_invented_figure_is_caught()


def test_the_reference_has_every_name(reference):
    sections = re.split(r"## `(?:Run|Paper)`", reference)
    of_api, of_run, _ = (set(re.findall(r"`(\w+)", section)) for section in sections)
    assert set(api.__all__) - of_api == set()
    assigned = re.findall(r"self\.(\w+)", inspect.getsource(api.Run.__init__))
    public = {name for name in {*vars(api.Run), *assigned} if name[0] != "_"}
    assert public - of_run == set()


def test_a_strategy_source_checker_and_exporter_make_a_report_that_outlives_them(
    plugins, site, research, model, web, monkeypatch, client, owner
):
    pages = {"pages": [{"url": f"{web.address}/leave", "title": "Leave", "body": RULE}]}
    web.answer = lambda path: Response([json.dumps(pages).encode()])
    monkeypatch.setenv("HANDBOOK_URL", f"{web.address}/search")
    monkeypatch.setenv("FOOTNOTE_SOURCES", "handbook")
    monkeypatch.setenv("FOOTNOTE_CHECKERS", "overlap")
    seen, opinion = [], plugins.Overlap.opinion
    monkeypatch.setattr(plugins.Overlap, "opinion", lambda s, c: seen.append(c) or opinion(s, c))
    claim = "In each calendar year, staff take 28 days of leave."
    model.on("You write one part", f"{claim} [P1]")

    options = {"angle": "rules"}
    report = research("Paid leave?", strategy="single_pass", options=options, words=50, gates=[])

    assert report.status == "done", report.error
    scouted, *own = web.queries
    assert scouted == "Paid leave?"
    assert own
    assert all(query.startswith("rules ") for query in own)
    assert api.Case(claim, (RULE,)) in seen
    exported = json.loads(download(report, "claims").content)
    assert exported == [{"text": claim, "verdict": "supported"}]

    shutil.rmtree(site.path)
    site.restart()
    assert "single_pass" not in [entry.name for entry in installed()]
    client.force_login(owner)
    for page in ("", "trajectory/", "history/", "download/"):
        assert client.get(f"/reports/{report.pk}/{page}", follow=True).status_code == 200
    assert claim in client.get(f"/reports/{report.pk}/").text
    assert client.get("/reports/").status_code == 200


def test_a_tool_is_offered_gated_and_kept_as_evidence(
    plugins, research, run_queued, model, web, owner
):
    model.on(lambda prompt: prompt.tools, ToolCall("almanac", SPAN), times=1)
    report = research(strategy="react", words=50, gates=["tools"])
    assert {"days", "almanac"} <= next(p for p in model.prompts if p.tools).tools.keys()
    gate = report.approvals.get()
    assert (gate.payload["tool"], gate.payload["arguments"]) == ("almanac", SPAN)
    assert not Passage.objects.exists()
    decide(owner, gate, "approve")
    run_queued()
    assert Passage.objects.get().text == "There are 60 days from 2024-01-01 to 2024-03-01."


def test_a_documents_only_report_gets_only_private_tools(plugins, research, model, web, owner):
    collection = Collection.objects.create(owner=owner, name="Rules")
    add_file(collection, "leave.txt", RULE.encode())
    model.on(lambda prompt: prompt.tools, ToolCall("almanac", SPAN), times=1)
    order = {"sources": ["documents"], "collections": [collection.pk], "gates": [], "words": 50}
    report = research("How much paid leave?", strategy="react", **order)
    assert report.status == "done", report.error
    offered = {name for prompt in model.prompts for name in prompt.tools}
    assert "days" in offered
    assert "almanac" not in offered
    assert not Passage.objects.filter(text__contains="60 days").exists()


def test_a_plugin_asks_and_seeks_permission_through_the_gates(plugins, model):
    source = scripted_source({"Leave": RULE})
    request = {"gates": ["clarify", "tools"], "words": 50}
    trial = Trial(plugins.Regional, "Paid leave?", model=model, plugins=[source], **request).run()
    assert trial.waiting[0]["payload"]["choices"] == ["Europe", "Asia"]
    trial.decide("respond", value="Asia").decide("approve")
    assert trial.waiting[0]["payload"]["arguments"] == {"desk": "Asia"}
    trial.decide("edit", value={"desk": "Pacific"})
    assert "This report is for the Pacific desk." in trial.progress()
    assert trial.draft.claims
