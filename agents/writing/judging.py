"""Letting the judge model choose between two reports."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from agents.concurrency import together
from agents.llm.model import Model
from agents.llm.tokens import estimate_tokens
from agents.writing.prompts import COMPARE


class _Choice(BaseModel):
    reason: str = Field(max_length=240)
    better: Literal["A", "B"]


@dataclass(frozen=True)
class Preference:
    """`winner` is 0 for the first report, 1 for the second, and None for a tie."""

    winner: int | None
    reason: str


async def compare(model: Model, question: str, first: str, second: str) -> Preference:
    """Ask in both orders, because judges favour a position. A disagreement is a tie."""
    share = (model.room(150) - estimate_tokens(COMPARE + question[:1000])) // 2 - 20
    first, second = (text[: len(text) * share // estimate_tokens(text)] for text in (first, second))

    async def ask(a: str, b: str) -> _Choice:
        task = f"Report A:\n{a}\n\nReport B:\n{b}\n\nRequest: {question[:1000]}"
        return await model.structured(_Choice, COMPARE, task, agent="judge", max_tokens=150)

    forward, backward = await together([ask(first, second), ask(second, first)])
    if forward.better == backward.better:
        return Preference(None, "The judge's choice changed with the order of the reports.")
    return Preference(0 if forward.better == "A" else 1, forward.reason)
