from agents.testing import ToolCall
from plugins.strategies.swarm import Swarm
from reports.workflow.filing import follow_up
from reports.workflow.papers import download
from tests.support.trials import AUTHOR, offers

FINTECH = (
    "What are the current licensing options for a small fintech startup in Switzerland? "
    "Use authoritative sources, and give three bullet points with references."
)
RULES = {
    "Sandbox": "The sandbox lets a fintech startup in Switzerland take small deposits unlicensed.",
    "Licence": "The fintech licence in Switzerland covers deposits that are never invested.",
    "Membership": "A payment startup in Switzerland joins a self-regulatory body for licensing.",
    "Banking": "A full banking licence in Switzerland is needed by a startup that lends deposits.",
}
RESEARCHER, WRITER = "You are the researcher", "You are the writer"


def test_three_bullets_means_exactly_three_cited_bullets(research, model, web):
    filler = [
        f"It is the rule called {name}, and its full wording is set out in an ordinance. " * 4
        for name in RULES
    ]
    web.pages = {
        f"/{n}": (n, [rule, more]) for (n, rule), more in zip(RULES.items(), filler, strict=True)
    }

    report = research(FINTECH, strategy="swarm", gates=[])

    text = download(report).content.decode()
    bullets = [line for line in text.splitlines() if line.startswith("- ")]
    assert len(bullets) == 3
    assert all(
        line.endswith("]") and line[2:].rpartition(" [")[0] in RULES.values() for line in bullets
    )
    assert "Executive summary" not in text
    assert [block.kind for block in report.document.revision.draft.blocks] == ["bullets"]
    assert text.count(web.address) == 3


def test_the_draft_is_the_writers_even_if_the_researcher_answers(trial, model, web):
    model.on(RESEARCHER, "Semiconductors are wonderful, and that is my final answer.")

    run = trial(Swarm)

    assert web.queries
    assert run.progress("handoff") == ["The researcher hands over to the writer."]
    assert not any("wonderful" in sentence.text for sentence in run.draft.sentences)


def test_the_writer_hands_back_with_a_request_and_handoffs_are_capped(trial, model, web):
    model.on(WRITER, ToolCall("transfer_to_researcher", {"request": "figures for 2024"}))
    model.on(RESEARCHER, ToolCall("transfer_to_writer"))

    run = trial(Swarm, options={"hand_backs": 2})

    assert len(run.progress("handoff")) == 5
    assert "figures for 2024" in web.queries
    assert run.draft.claims


def test_a_handoff_beside_another_call_is_dropped_and_loses_no_result(trial, model, web):
    both = [ToolCall("transfer_to_writer"), ToolCall("search", {"queries": ["wafer yield"]})]
    model.on(offers("transfer_to_writer"), both, times=1)

    run = trial(Swarm)

    assert "wafer yield" in web.queries
    assert ["search"] in [prompt.called for prompt in model.asked("Already searched")]
    assert len(run.progress("handoff")) == 1


def test_in_a_follow_up_the_writer_carries_on_with_the_same_evidence(
    research, run_queued, model, web, owner
):
    first = research(strategy="swarm", gates=[], words=300)
    web.queries.clear()
    model.prompts.clear()
    model.on("You rewrite a follow-up", {"question": "How is semiconductor memory going?"})

    second = follow_up(owner, first, "And what about memory? Give two bullets.")
    run_queued()

    second.refresh_from_db()
    assert second.status == "done"
    assert not web.queries
    assert not model.asked(RESEARCHER)
    assert first.question in model.asked("bullet points")[0].text
    assert [claim.verdict for claim in second.document.revision.claims.all()] == ["supported"] * 2


def test_a_follow_up_on_something_new_is_researched_at_the_same_length(
    research, run_queued, model, web, owner
):
    first = research(strategy="swarm", gates=[], words=300)
    model.on(RESEARCHER, "Nothing to add.")

    second = follow_up(owner, first, "And what about Germany?")
    run_queued()

    assert "Germany" in web.queries[-1]
    assert second.request.words == 300


def test_what_the_writer_misses_once_it_has_written_is_researched_and_patched_in(trial, model, web):
    gap = {"summary": [], "gap": "What are the export rules?"}
    model.on("You are the editor", gap)

    run = trial(Swarm)

    assert run.progress("handoff")[1].endswith("researcher. What are the export rules?")
    assert model.asked("The writer needs: What are the export rules?")
    assert len(model.asked(AUTHOR)) == 1
    assert len(model.asked("You are the editor")) == 2


def test_once_it_has_taken_notes_the_researcher_sees_those_and_not_the_passages(trial, model):
    run = trial(Swarm)

    reading, after = model.asked(RESEARCHER)
    assert reading.passages
    assert not after.passages
    assert all(note.text in after.text for note in run.ledger.research_notes)
