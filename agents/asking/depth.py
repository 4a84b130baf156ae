"""How much research each depth buys."""

from dataclasses import dataclass
from typing import Literal

Depth = Literal["quick", "standard", "deep"]


@dataclass(frozen=True)
class Effort:
    """Research ends at the first of `rounds` and `research_tokens`, if the checklist is still open.

    `tasks` bounds the workers of one round, and `turns` one worker's model calls on its task.
    """

    rounds: int
    tasks: int
    turns: int
    research_tokens: int


EFFORTS: dict[Depth, Effort] = {
    "quick": Effort(rounds=1, tasks=3, turns=1, research_tokens=40_000),
    "standard": Effort(rounds=3, tasks=4, turns=4, research_tokens=150_000),
    # Its tokens run out before its rounds do, which only keep the graph within its steps.
    "deep": Effort(rounds=12, tasks=6, turns=6, research_tokens=1_200_000),
}
