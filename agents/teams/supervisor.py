"""A supervisor's choice among the moves that code allows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from agents.errors import BadReply
from agents.journal.journal import place
from agents.journal.steps import Step, fingerprint
from agents.run import current_run
from agents.teams import prompts

FINISH = "FINISH"
NO_GAP = {"none", "no", "nothing", "empty", "null", "n/a", "no gap"}


@dataclass(frozen=True)
class Route:
    """`next` is never empty, and holds FINISH only on its own. `gap` is what is missing."""

    next: list[str]
    gap: str = ""


async def supervise(
    name: str,
    role: str,
    moves: Mapping[str, str],
    briefing: str,
    *,
    default: Sequence[str] = (),
    several: bool = True,
    needs_gap: Sequence[str] = (),
) -> Route:
    """Choose among `moves`, a mapping of names to what they do.

    A single legal move is taken without a model call. If the model gives no usable answer, or
    the budget is low, the moves in `default` are taken, or else the first. They are also taken
    if it sends work back, by a move in `needs_gap`, without saying what is missing.
    """
    run = current_run()
    route = Route(list(default) or list(moves)[:1])
    if len(moves) > 1 and not run.budget.is_low:
        try:
            chosen = await _ask(name, role, moves, briefing, several)
            route = chosen if chosen.gap or set(chosen.next).isdisjoint(needs_gap) else route
        except BadReply as error:
            run.emit("fallback", f"{name} takes its default route. {error}", name)
    record_route(name, list(moves), route)
    return route


def record_route(name: str, moves: list[str], route: Route) -> None:
    """Show a supervisor's choice in the progress and in the trajectory."""
    run, ends = current_run(), route.next == [FINISH]
    names = ", ".join(route.next).replace("_", " ")
    message = "The team's work is finished." if ends else f"Next: {names}."
    gap = f" Missing: {route.gap}" if route.gap and not ends else ""
    run.emit("route", message + gap, name, next=route.next)
    choice, key = {"next": route.next, "gap": route.gap}, fingerprint("route", place(), name)
    run.journal.record(Step("route", name, name, moves, choice, key=key))


async def _ask(
    name: str, role: str, moves: Mapping[str, str], briefing: str, several: bool
) -> Route:
    instructions = prompts.ROUTE.format(
        role=role,
        moves="\n".join(f"- {move}: {purpose}" for move, purpose in moves.items()),
        choice="the moves to make now, side by side" if several else "the one move to make now",
    )
    most = len(moves.keys() - {FINISH}) if several else 1
    reply: Any = await current_run().fast_model.structured(
        _schema(tuple(moves), most), instructions, briefing, agent=name, max_tokens=250
    )
    chosen = list(dict.fromkeys(reply.next))
    gap = "" if reply.gap.strip(" .").casefold() in NO_GAP else reply.gap.strip()
    return Route([move for move in chosen if move != FINISH] or [FINISH], gap)


@cache
def _schema(moves: tuple[str, ...], most: int) -> type[BaseModel]:
    move: Any = Literal[moves]
    return create_model(
        "Route",
        next=(list[move], Field(min_length=1, max_length=most)),
        gap=(str, Field(default="", max_length=300)),
    )
