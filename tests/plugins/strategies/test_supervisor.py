from plugins.strategies.supervisor import Supervised


def test_the_research_team_alone_gives_a_cited_note(trial):
    run = trial(Supervised)

    started = {event.data["node"] for event in run.ledger.events.values() if event.type == "node"}
    own = {"research_team", "research_supervisor", "search", "write_note"}
    assert started == {"brief", *own, "polish", "check"}
    assert 270 <= run.draft.words <= 330
    assert {claim.verdict for claim in run.draft.claims} == {"supported"}
