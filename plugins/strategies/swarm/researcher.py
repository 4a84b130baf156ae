"""The researcher reads and takes notes, round by round. Its turn always ends with the writer."""

from dataclasses import replace
from typing import Any

from agents.api import Exchange, Rounds, Turn, build_agent, current_run, research_tools

from . import prompts
from .handoffs import TO_RESEARCHER, TO_WRITER, Handoff, handoff

HAND_OVER: tuple[str, dict[str, Any]] = (TO_WRITER, {})


def researcher() -> Any:
    hand_over = handoff("researcher", "writer", "Hand over when the notes are enough.", Handoff)
    return build_agent(
        "researcher", prompts.RESEARCHER, [*research_tools("researcher"), hand_over], policy
    )


def policy(history: list[Exchange]) -> Turn:
    run = current_run()
    asked = [at for at, exchange in enumerate(history) if exchange.name == TO_RESEARCHER]
    start = asked[-1] + 1 if asked else 0
    wish = history[start - 1].args.get("request") if asked else ""
    if not history:
        return Turn(otherwise=("search", {"queries": run.opening_queries}))
    rounds = Rounds(history, start, most=1 if wish and run.evidence else run.effort.rounds)
    if rounds.are_over:
        return Turn(otherwise=HAND_OVER)
    if wish and start == len(history):
        turn = replace(rounds.turn(), otherwise=("search", {"queries": [wish]}))
    else:
        turn = replace(rounds.turn(TO_WRITER), otherwise=HAND_OVER)
    return replace(turn, context=f"{turn.context}\n\nThe writer needs: {wish}") if wish else turn
