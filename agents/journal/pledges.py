"""Calls under way, by owner, so that runs side by side cannot overspend one allowance together."""

import math
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass

from agents.commons import common
from agents.journal.steps import Allowance

# What a call has spent shows in its owner's allowance only once it is stored.
STORING_SECONDS = 1.0


@dataclass
class _Pledge:
    owner: str
    tokens: int
    cost: float
    until: float = math.inf


_pledges: list[_Pledge] = []


@common
async def pledged(owner: str, tokens: int, cost: float, left: Allowance) -> AsyncIterator[bool]:
    """Set this much of what is `left` aside, and say whether the owner's other calls allow it."""
    _pledges[:] = [pledge for pledge in _pledges if pledge.until > time.monotonic()]
    new = _Pledge(owner, tokens, cost)
    wanted = [new, *(pledge for pledge in _pledges if pledge.owner == owner)]
    fits = (left.tokens is None or sum(pledge.tokens for pledge in wanted) <= left.tokens) and (
        left.cost is None or sum(pledge.cost for pledge in wanted) <= left.cost
    )
    if fits:
        _pledges.append(new)
    try:
        yield fits
    finally:
        new.until = time.monotonic() + STORING_SECONDS
