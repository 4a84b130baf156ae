"""How much research each depth buys."""

from dataclasses import dataclass
from typing import Literal

Depth = Literal["quick", "standard", "deep"]


@dataclass(frozen=True)
class Effort:
    """`rounds` is None where only the checklist and the budget end the research.

    `turns` bounds one worker's tool calls on one task, and `tasks` the workers of one round.
    `research_tokens` is what research may spend before writing begins.
    """

    rounds: int | None
    tasks: int
    turns: int
    research_tokens: int


EFFORTS: dict[Depth, Effort] = {
    "quick": Effort(rounds=1, tasks=3, turns=1, research_tokens=40_000),
    "standard": Effort(rounds=3, tasks=4, turns=4, research_tokens=200_000),
    "deep": Effort(rounds=None, tasks=6, turns=7, research_tokens=1_200_000),
}
