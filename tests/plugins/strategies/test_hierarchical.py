import json

from agents.testing import Text, ToolCall
from agents.testing.loopback import Response
from plugins.sources.exa import Exa
from plugins.sources.searxng import Searxng
from reports.workflow.papers import download
from tests.support.trials import AUTHOR, SMALL_WINDOW, headings, offers, outline

WHITEPAPER = (
    "Write an 800-word whitepaper on semiconductor development. Open with an executive summary, "
    "include recent patents with links, link every source, and save it as "
    "semiconductor_whitepaper.txt."
)
PATENTS = {
    "US11999001B2": "A patent on a semiconductor gate stack cuts leakage by a ferroelectric layer.",
    "US11999002B2": "A patent on semiconductor packaging bonds chiplets through glass interposers.",
}
RESEARCH, TOP, WRITING = "You lead a research team", "You lead a report", "You lead a writing team"


def serpapi(path):
    if "google_patents" in path:
        results = [
            {
                "patent_id": f"patent/{number}/en",
                "publication_number": number,
                "title": f"Invention {number}",
                "snippet": snippet,
                "assignee": "Example Devices",
                "publication_date": "2026-03-01",
            }
            for number, snippet in PATENTS.items()
        ]
        return Response([json.dumps({"organic_results": results}).encode()])


def test_the_whitepaper_request_is_obeyed_in_full(research, model, web, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_SOURCES", "searxng,patents")
    monkeypatch.setenv("SERPAPI_API_KEY", "serp-secret-key")
    monkeypatch.setenv("FOOTNOTE_PATENTS_URL", f"{web.address}/serpapi")
    web.answer = serpapi
    topics = ["Lithography", "Packaging", "Memory", "Recent patents"]
    outline(model, "Semiconductors", *topics)

    report = research(WHITEPAPER, gates=[])

    file = download(report)
    text, draft = file.content.decode(), report.document.revision.draft
    assert file.file_name == "semiconductor_whitepaper.txt"
    assert headings(draft) == ["Executive summary", *topics]
    assert 720 <= draft.words <= 880
    assert all(f"https://patents.google.com/patent/{number}" in text for number in PATENTS)
    assert "Example Devices" in text
    assert all(claim.verdict == "supported" and claim.passages for claim in draft.claims)
    assert report.revisions.get(kind="manuscript").content["file_name"] == file.file_name
    assert "serp-secret-key" not in json.dumps(
        list(report.steps.values("input", "output", "error"))
    )


def task(worker, goal, *queries):
    return {"worker": worker, "goal": goal, "items": [1], "queries": list(queries)}


def test_a_supervisor_gives_each_worker_its_own_task_and_none_twice(trial, model, web):
    exa = {
        "results": [
            {"url": "https://example.org/a", "title": "A", "text": "Semiconductor fabs grew."}
        ]
    }
    web.answer = lambda path: Response([json.dumps(exa).encode()]) if "/exa" in path else None
    fees, fabs = task("search", "Find fees.", "fees"), task("exa_search", "Find fabs.", "new fabs")
    model.on(RESEARCH, {"tasks": [fees, fabs, fees]}, times=1)
    settings = {"EXA_API_KEY": "exa-secret-key", "FOOTNOTE_EXA_URL": f"{web.address}/exa"}

    run = trial(plugins=[Searxng, Exa], settings=settings)

    assert "Next: search, exa search." in run.progress("route")
    (by_keyword,), (by_meaning,) = model.asked("by keyword. Once"), model.asked("search by meaning")
    assert by_keyword.text.endswith("Find fees.")
    assert by_meaning.text.endswith("Find fabs.")
    assert "Semiconductor fabs grew." in by_meaning.text


def test_a_worker_with_no_source_is_left_out_and_the_progress_says_so(trial, model):
    run = trial()

    assert any(line.startswith("exa_search is left out") for line in run.progress("skipped"))
    assert "exa_search" not in json.dumps(model.asked(RESEARCH)[0].schema)


def test_without_a_key_patents_are_searched_on_the_web_at_google_patents(trial, web):
    trial(question="Which semiconductor patents matter?")

    assert any("site:patents.google.com" in query for query in web.queries)


def test_the_scraper_reads_linked_pages_but_no_address_that_a_model_made_up(trial, model, web):
    link = f'See <a href="{web.address}/semiconductor-annex">the annex</a> for the tables.'
    web.pages = {"/page/1": ("Review", [*web.pages["/page/1"][1], link])}
    annex = b"<html><body><article><p>" + b"The annex lists each semiconductor plant. " * 20
    web.answer = lambda path: Response([annex], "text/html") if "annex" in path else None
    urls = [f"{web.address}/semiconductor-annex", f"{web.address}/invented"]
    model.on(RESEARCH, {"tasks": [task("web_scraper", "Read the annex.", *urls)]}, times=1)

    trial()

    assert f"{urls[0]} the annex" in model.asked(RESEARCH)[0].text
    assert "/semiconductor-annex" in web.fetched
    assert "/invented" not in web.fetched


def asks_for_export_rules(prompt):
    return ToolCall("write_document", {"summary": [], "gap": "What are the export rules?"})


def test_the_editor_sends_one_gap_back_and_then_patches_what_is_written(trial, model, web):
    model.on(offers("write_document"), asks_for_export_rules)
    model.on(TOP, {"next": ["research_team"]})

    run = trial()

    assert "What are the export rules?" in web.queries
    assert run.progress("node").count("research_team started.") == 2
    assert len(model.asked(AUTHOR)) == 1
    assert "No more research is possible" in model.asked("You are the editor")[1].text
    assert run.draft.claims


def test_the_top_supervisor_may_let_a_gap_go(trial, model):
    model.on(offers("write_document"), asks_for_export_rules)
    model.on(TOP, {"next": ["FINISH"]})

    assert trial().progress("node").count("research_team started.") == 1


def test_a_thin_section_is_sent_back_to_its_writer(trial, model):
    model.on("Your section: Background", "The passages hold a few figures.", times=1)
    model.on(WRITING, {"next": ["section_writer"], "gap": "the figures"})

    run = trial(settings=SMALL_WINDOW)

    assert len(model.asked("too thin. the figures")) == 1
    assert "The passages hold a few figures." not in [s.text for s in run.draft.sentences]


def test_a_single_legal_move_costs_no_model_call(trial, model):
    trial()

    assert not model.asked(WRITING)


def test_the_editor_cannot_retype_the_report_or_choose_a_path(trial, model):
    call = {"summary": [], "path": "../../etc/passwd", "content": "Something else entirely."}
    model.on(offers("write_document"), [Text("Here it is."), ToolCall("write_document", call)])

    run = trial(file_name="mine.txt")

    (stored,) = run.ledger.revisions["manuscript"].values()
    written = [e.data["text"] for e in run.ledger.events.values() if e.type == "section"]
    assert stored["file_name"] == "mine.txt"
    assert all(text in stored["text"] for text in written)
    assert "Something else" not in stored["text"]
    assert headings(run.draft)[0] == "Executive summary"


def test_a_quick_report_is_planned_and_noted_from_one_search(trial, model, web):
    model.on("You read a request", {"queries": ["semiconductor yield", "semiconductor cost"]})

    run = trial(depth="quick")

    assert "Next: planner, research team." in run.progress("route")
    assert sorted(web.queries) == ["semiconductor cost", "semiconductor yield"]
    assert len(model.asked("You are a researcher")) == 2
    assert run.ledger.research_notes[0].text in model.asked("Your section: Background")[0].text
