import pytest

from agents.paper.manuscript import split_sections
from agents.testing import ToolCall
from plugins.strategies.hierarchical import Hierarchical
from plugins.strategies.swarm import Swarm
from tests.support.trials import AUTHOR, headings, offers

both = pytest.mark.parametrize("strategy", [Hierarchical, Swarm])


def payload(run):
    return run.waiting[0]["payload"]


@both
def test_clarify_asks_again_until_the_answer_fits(trial, model, web, strategy):
    model.on("You check a research request", {"ambiguous": True, "question": "Which country?"})
    model.on("Answer: banana", {"evasive": True})

    run = trial(strategy, gates=["clarify"])
    assert (payload(run)["question"], web.queries) == ("Which country?", [])
    run.decide("respond", value="banana")
    assert "banana" in payload(run)["note"]
    run.decide("respond", value="Taiwan")

    assert not run.waiting
    assert "Which country? Taiwan" in model.asked(AUTHOR)[0].text
    assert len(model.asked("You check a research request")) == 1


def test_a_clear_request_passes_the_clarify_gate(trial):
    assert not trial(gates=["clarify"]).waiting


@both
def test_only_the_scout_goes_out_before_the_plan_is_approved_and_the_run_follows_it(
    trial, model, web, strategy
):
    model.on(
        "Change it as the reviewer asks",
        {"title": "Changed", "sections": [{"heading": "H", "queries": ["q"]}]},
    )
    edited = [
        {"heading": "Water", "queries": ["water use"]},
        {"heading": "Fees", "queries": ["licence fees"]},
        {"heading": "Staffing"},
    ]

    run = trial(strategy, f"What about semiconductors? See {web.address}/page/1", gates=["plan"])
    run.decide("revise", "No, think again")
    assert payload(run)["plan"]["title"] == "Changed"
    run.decide("edit", value={"title": "Mine", "sections": edited})
    assert payload(run)["revision"] == 3
    assert {step.agent for step in run.ledger.steps if step.kind == "search"} == {"scout"}
    assert "Semiconductor review 1" in model.asked("You plan")[0].text
    run.decide("approve")

    assert (run.draft.title, headings(run.draft)) == ("Mine", ["Water", "Fees", "Staffing"])
    assert "Staffing Mine" in web.queries
    assert web.queries.count("water use") == web.queries.count("licence fees") == 1


@both
def test_a_tool_call_goes_out_only_after_approval_and_then_once(trial, web, strategy):
    run = trial(strategy, gates=["tools"])
    approved = []
    while run.waiting:
        assert set(web.queries) == set(approved)
        approved += payload(run)["arguments"]["queries"]
        run.decide("approve")

    assert sorted(web.queries) == sorted(set(approved))
    assert run.draft.claims


@both
def test_a_tool_call_can_be_edited_and_the_others_rejected(trial, web, strategy):
    run = trial(strategy, gates=["tools"]).decide("edit", value={"queries": ["wafer yield"]})
    while run.waiting:
        run.decide("reject", "Not that.")

    assert web.queries == ["wafer yield"]
    assert run.draft.claims


@both
def test_a_person_can_answer_in_the_tools_place(trial, web, strategy):
    answer = "Our semiconductor plant in Dresden opened in 2021."
    run = trial(strategy, gates=["tools"]).decide("respond", value=answer)
    while run.waiting:
        run.decide("reject")

    assert not web.queries
    assert (run.draft.claims[-1].text, run.draft.claims[-1].verdict) == (answer, "supported")
    assert run.ledger.evidence.origins[1].title == "Answer from a reviewer"


def test_the_agent_is_told_of_a_rejection(trial, model):
    model.on("Too broad.", ToolCall("search", {"queries": ["narrow"]}), times=1)

    run = trial(Swarm, gates=["tools"]).decide("reject", "Too broad.")

    assert payload(run)["arguments"] == {"queries": ["narrow"]}


@both
def test_a_tool_can_be_allowed_for_the_rest_of_the_run(trial, model, web, strategy):
    task = {"worker": "search", "goal": "Find more.", "queries": ["more"]}
    model.on(offers("transfer_to_writer"), ToolCall("search", {"queries": ["more"]}), times=1)
    model.on("You lead a research team", {"tasks": [task]}, times=1)

    run = trial(strategy, gates=["tools"]).decide("approve", value={"always": True})

    assert not run.waiting
    assert len(web.queries) > 1


@both
def test_changes_to_one_section_leave_the_others_word_for_word(trial, model, web, strategy):
    model.on(
        "a reviewer asks for changes", {"parts": ["(every section)"], "queries": ["export volume"]}
    )
    run = trial(strategy, gates=["draft"], words=500)
    before = dict(split_sections(payload(run)["text"]))

    run.decide("revise", value={"sections": {"Progress": "Add export figures."}})

    after = dict(split_sections(payload(run)["text"]))
    assert [heading for heading in before if before[heading] != after[heading]] == ["Progress"]
    assert "export volume" in web.queries
    assert payload(run)["revision"] == 2
    assert not run.decide("approve").waiting


def test_a_comment_on_wording_starts_no_research_and_can_change_the_length(trial, web):
    run = trial(gates=["draft"], words=500)
    searched = list(web.queries)

    run.decide("revise", "No new technology, just cut it to 300 words.")

    assert web.queries == searched
    assert 270 <= run.draft.words <= 330
    assert not run.draft.notes


@pytest.mark.parametrize(
    ("comment", "parts", "changed"),
    [
        ("Expand Progress.", ["Background"], ["Progress"]),
        ("Leave Progress, and expand the rest.", ["Background"], ["Background"]),
        ("Add 100 words on pricing.", ["Progress"], ["Progress"]),
    ],
)
def test_a_comment_changes_only_the_sections_that_it_means(trial, model, comment, parts, changed):
    model.on("a reviewer asks for changes", {"parts": parts, "queries": ["licence fees"]})
    run = trial(gates=["draft"], words=500)
    before, words = dict(split_sections(payload(run)["text"])), run.draft.words

    after = dict(split_sections(payload(run.decide("revise", comment))["text"]))

    assert [heading for heading in before if before[heading] != after[heading]] == changed
    assert run.draft.words > words


def test_a_revision_that_fails_gives_the_draft_back(trial, model):
    run = trial(gates=["draft"])
    before = payload(run)["text"]
    model.on("Present text", "")

    assert payload(run.decide("revise", "More."))["text"] == before
    assert "comes back unchanged" in run.progress("warning")[0]


@both
def test_a_persons_wording_is_checked_and_marked_but_not_rewritten(trial, strategy):
    run = trial(strategy, gates=["draft"])
    mine = "Every plant closed for good in 1999."

    run.decide("edit", value=f"{payload(run)['text']}\n{mine} [P1]\n")

    *others, added = run.draft.sentences
    assert (added.text, added.by_person, added.doubtful) == (mine, True, True)
    assert not any(sentence.by_person or sentence.doubtful for sentence in others)


@both
def test_roles_wait_side_by_side_and_all_must_approve(trial, strategy):
    run = trial(strategy, gates=["draft"], roles=["legal", "technical"])
    assert {gate["subject"] for gate in run.waiting} == {"legal", "technical"}

    run.waiting.reverse()
    assert len(run.decide("approve").waiting) == 1
    assert not run.decide("approve").waiting


def test_steps_pause_before_each_node_show_the_state_and_run_on(trial, web):
    run, seen = trial(gates=["steps"]), []
    assert (payload(run)["node"], web.queries) == ("supervisor", [])
    while payload(run)["node"] != "editor":
        seen.append((payload(run)["team"], payload(run)["node"]))
        run.decide("approve")

    assert ("research_team", "search") in seen
    assert payload(run)["state"]["plan"]["title"] == "Scripted report"
    assert not run.decide("approve", value={"always": True}).waiting


def test_a_general_comment_beside_a_section_note_reaches_every_section(trial, model):
    run = trial(gates=["draft"], words=500)

    run.decide("revise", "Use plain words.", {"sections": {"Progress": "Add export figures."}})

    wishes = {
        prompt.text.partition("Section: ")[2].split("\n")[0]: prompt.text.partition("Reviewer: ")[2]
        for prompt in model.asked("Present text")
    }
    assert set(wishes) == set(headings(run.draft))
    assert all("Use plain words." in wish for wish in wishes.values())
    assert [name for name, wish in wishes.items() if "export figures" in wish] == ["Progress"]


@pytest.mark.parametrize(("reword", "stays"), [([], True), ([1], False)])
@pytest.mark.parametrize("rewritten", ["We toured the plant in June, see the log.", "Other news."])
def test_a_model_rewrites_a_persons_sentence_only_when_asked(
    trial, model, reword, stays, rewritten
):
    mine = "We toured the ASP.NET plant in May, see https://example.test/log today."
    run = trial(gates=["draft"])
    run.decide("edit", value=f"{payload(run)['text'].rstrip()} {mine}\n")
    model.on("asks for changes", {"parts": ["Progress"], "queries": [], "reword": reword})
    model.on("Present text", f"Plants raised their yield. [P1] {rewritten}")

    run.decide("revise", "Tighten the last section.")

    typed = [sentence.text for sentence in run.draft.sentences if sentence.by_person]
    assert typed == ([mine] if stays else [])
    assert "Plants raised their yield." in payload(run)["text"]
