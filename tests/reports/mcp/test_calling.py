"""Reports that draw on an MCP server, through the real runner."""

import pytest

from agents.testing import ToolCall
from reports.api.schemas import report_json
from reports.errors import Invalid
from reports.models import McpTool, Report, Step, StoredSetting
from reports.workflow import access, filing, lifecycle, privacy
from reports.workflow.approvals import decide
from tests.support.mcp_servers import TOKEN
from tests.support.processes import free_port

SEARCH, FACTS, TICKET = (f"mcp:wiki.{t}" for t in ("search_pages", "site_facts", "open_ticket"))
slow = pytest.mark.slow


@pytest.fixture
def ask(research, model, connected):
    usual = {"words": 100, "depth": "quick", "gates": [], "strategy": "react"}
    return lambda *sources, **order: research(sources=list(sources), **usual | order)


def calls(model, tool, *arguments):
    for each in arguments:
        name = f"mcp_wiki__{tool}"
        model.on(lambda prompt, name=name: name in prompt.tools, ToolCall(name, each), times=1)


def pending(report):
    return report.approvals.get(status="pending")


@pytest.mark.parametrize(
    ("strategy", "depth", "tool"),
    [
        ("hierarchical", "quick", FACTS),
        ("digest", "quick", SEARCH),
        *(
            pytest.param(strategy, depth, tool, marks=slow)
            for strategy, depth in [
                *(("hierarchical", depth) for depth in ("standard", "deep")),
                *((name, "quick") for name in ("swarm", "react", "supervisor", "tree_of_thoughts")),
            ]
            for tool in (SEARCH, FACTS)
        ),
    ],
)
def test_a_server_alone_gives_a_cited_report(ask, owner, strategy, depth, tool):
    report = ask(tool, strategy=strategy, depth=depth)
    assert report.status == "done", report.error
    found = report_json(report, owner)
    assert "41,300" in found["text"]
    assert "MCP server wiki" in found["text"]
    assert {p["url"][:9] for claim in found["claims"] for p in claim["passages"]} == {"mcp:wiki:"}


def test_results_are_private_and_follow_ups_keep_them_only_with_the_server(
    ask, owner, reviewer, web, monkeypatch
):
    monkeypatch.setenv("FOOTNOTE_SOURCES", "searxng mcp:wiki")
    report = ask(SEARCH, strategy="digest", words=50)
    lifecycle.share(owner, report, ["reviewer"])
    assert not access.may_see_working(reviewer, report)
    assert access.private_sources(reviewer).filter(report=report).count() == 2
    assert privacy.hidden_passages(owner, report) == set()
    assert filing.follow_up(owner, report, "And the costs?").sources.count() == 2
    assert not filing.follow_up(owner, report, "And the costs?", sources=["searxng"]).sources.all()


@slow
def test_a_server_is_never_used_unasked(ask, connected, model, web, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_SOURCES", "searxng mcp:wiki")
    model.on(lambda p: p.tools, ToolCall("mcp_wiki__site_facts", {"site": "Heron"}), times=1)
    report = ask()
    assert (report.status, report.request.sources) == ("done", ["searxng"])
    assert not any(name.startswith("mcp") for prompt in model.prompts for name in prompt.tools)
    assert connected.calls == []


def test_only_the_chosen_people_can_name_a_tool(ask, owner, reviewer):
    McpTool.objects.exclude(name="site_facts").update(audience="chosen")
    McpTool.objects.get(name="open_ticket").users.add(reviewer)
    McpTool.objects.get(name="search_pages").groups.add(owner.groups.create(name="analysts"))
    with pytest.raises(Invalid, match=r"no source called 'mcp:wiki\.open_ticket'"):
        ask(TICKET)
    with pytest.raises(Invalid, match="Only a model can call"):
        ask(FACTS, strategy="digest")
    assert ask("mcp:wiki", strategy="digest").request.sources == [SEARCH, FACTS]


def test_the_tools_gate_comes_first_and_a_tool_can_be_withdrawn_meanwhile(
    ask, connected, model, owner, run_queued
):
    calls(model, "site_facts", {"site": "Heron"})
    report = ask(FACTS, gates=["tools"])
    assert pending(report).payload["arguments"] == {"site": "Heron"}
    McpTool.objects.update(audience="nobody")
    decide(owner, pending(report), "approve")
    run_queued()
    assert connected.calls == []
    assert FACTS in Report.objects.get().error


def test_a_tool_that_may_write_is_approved_each_time(ask, connected, model, owner, run_queued):
    calls(model, "open_ticket", {"subject": 4}, {"subject": "One"}, {"subject": "Two"})
    report = ask(TICKET, depth="standard")
    assert pending(report).payload["arguments"] == {"subject": "One"}
    with pytest.raises(Invalid, match="each call needs approval"):
        decide(owner, pending(report), "approve", value={"always": True})
    assert connected.calls == []
    decide(owner, pending(report), "edit", value={"subject": "First"})
    run_queued()
    decide(owner, pending(report), "reject")
    run_queued()
    assert connected.called("open_ticket") == ["First"]
    assert Report.objects.get().status == "done"


def test_always_for_a_reading_tool_ends_when_it_may_write(ask, connected, model, owner, run_queued):
    calls(model, "site_facts", {"site": "Heron"})
    report = ask(FACTS, gates=["tools"])
    decide(owner, pending(report), "approve", value={"always": True})
    McpTool.objects.update(read_only=False)
    run_queued()
    assert pending(report).payload["once"]
    assert connected.calls == []


def test_a_call_that_a_crash_cut_off_is_not_repeated(
    ask, connected, model, owner, run_queued, monkeypatch
):
    calls(model, "open_ticket", {"subject": "One"})
    report = ask(TICKET, SEARCH)

    async def ask_and_die(self, source, call, may_repeat=True):
        await call()
        raise RuntimeError("The process ends here.")

    decide(owner, pending(report), "approve")
    with monkeypatch.context() as patch:
        patch.setattr("agents.research.sources.Sources.ask", ask_and_die)
        run_queued()
    lifecycle.retry(owner, Report.objects.get(status="failed"))
    run_queued()
    assert connected.called("open_ticket") == ["One"]
    assert report.events.filter(type="warning", message__contains="It is not repeated").exists()
    assert Report.objects.get().status == "done"


def test_a_refusal_reaches_the_agent_without_the_token(ask, model):
    calls(model, "site_facts", {"site": "nowhere"}, {"site": "Heron"})
    assert ask(FACTS).status == "done"
    assert model.asked("No such site. You sent [redacted].")
    assert TOKEN not in str(list(Step.objects.values())) + str([p.text for p in model.prompts])


@pytest.mark.parametrize(
    ("part", "value", "said"),
    [
        ("URL", f"http://127.0.0.1:{free_port()}/mcp", "server wiki could not be reached"),
        ("TOKEN", "a-wrong-token", "server wiki refused access (HTTP 401). Check its token."),
    ],
    ids=["down", "token"],
)
def test_a_server_that_fails_is_named(ask, part, value, said):
    StoredSetting.objects.filter(name=f"FOOTNOTE_MCP_WIKI_{part}").update(value=value)
    report = ask(SEARCH, strategy="digest")
    assert report.status == "failed"
    assert said in report.error


@slow
def test_a_slow_server_is_given_up(ask, connected, monkeypatch):
    connected.delay = 30
    monkeypatch.setenv("FOOTNOTE_SOURCE_TIMEOUT", "0.3")
    report = ask(SEARCH, strategy="hierarchical", depth="deep")
    assert report.status == "failed"
    assert f"{SEARCH}: It did not answer within 0.3 s" in report.error
    assert len(connected.calls) <= 2


def test_a_tool_that_is_no_longer_read_only_is_not_called(ask, connected):
    McpTool.objects.filter(name="open_ticket").update(read_only=True, searches=True)
    assert "no longer marks open_ticket as read-only" in ask(TICKET, strategy="digest").error
    assert connected.calls == []
