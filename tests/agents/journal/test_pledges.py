import pickle
from types import SimpleNamespace

from agents.journal.pledges import pledged
from agents.journal.steps import Allowance
from agents.web.queues import fair_queue, spaced


async def test_calls_under_way_and_just_ended_count_against_their_owner_alone(monkeypatch):
    clock, left = [0.0], Allowance(tokens=100, cost=1.0)
    monkeypatch.setattr("agents.journal.pledges._pledges", [])
    monkeypatch.setattr("agents.journal.pledges.time", SimpleNamespace(monotonic=lambda: clock[0]))

    async def fits(owner, tokens, cost):
        async with pledged(owner, tokens, cost, left) as fits:
            return fits

    async with pledged("ann", 60, 0.6, left):
        assert not await fits("ann", 60, 0)
        assert not await fits("ann", 1, 0.6)
        assert await fits("bob", 60, 0.6)
    assert not await fits("ann", 60, 0)
    clock[0] += 2
    assert await fits("ann", 60, 0)


async def test_every_limit_can_be_kept_by_another_process(monkeypatch):
    sent = []
    monkeypatch.setattr("agents.commons._keeper", lambda *call: sent.append(pickle.dumps(call)))
    pledged("ann", 1, 0, Allowance())
    spaced("example.org", 0)
    fair_queue("model", 1).slot("ann")
    monkeypatch.undo()

    assert len(sent) == 3
    for limit, *args in map(pickle.loads, sent):
        async with limit(*args):
            pass
