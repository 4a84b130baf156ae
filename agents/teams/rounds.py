"""One agent that researches a whole request, in rounds that each end with its notes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import ClassVar

from agents.llm.actions import Exchange
from agents.llm.tokens import within
from agents.research.notebook import show_notes
from agents.run import current_run
from agents.teams import prompts
from agents.teams.agent import Turn
from agents.teams.research_team import may_go_on
from agents.teams.tools import (
    NOTHING_NEW,
    TAKE_NOTES,
    has_noted,
    most_turns,
    reading_turn,
    research_turn,
)
from agents.teams.workers import languages_line
from agents.writing.material import paragraphs

# It does the reading that a team shares out, so one round of it holds more than a worker's.
READING_TOKENS = 26_000
NOTES_SHARE, TRIED_SHARE = 0.2, 0.05


class Rounds:
    """Reads an agent's calls from number `start` on, for its policy. It may have `most` rounds.

    Once a round's notes are taken, the agent sees those in place of what it read. That keeps
    its prompts from growing without end.
    """

    instructions: ClassVar[str] = prompts.HOW_TO_RESEARCH

    def __init__(self, history: Sequence[Exchange], start: int = 0, *, most: int) -> None:
        self._history, self._most = history, most
        self._since, self._done = start, 0
        for _, calls in groupby(enumerate(history[start:], start), key=lambda pair: pair[1].turn):
            places, turn = zip(*calls, strict=True)
            if has_noted(turn):
                self._since, self._done = places[-1] + 1, self._done + 1
        self._current = history[self._since :]

    @property
    def are_over(self) -> bool:
        """Whether the last round added nothing, or the depth or the budget allows no more."""
        run = current_run()
        if self._current or not self._done:
            turns = len({call.turn for call in self._current})
            return turns > most_turns() + 1 or bool(run.evidence and run.must_stop_research())
        added_nothing = self._history[self._since - 1].result == NOTHING_NEW
        return added_nothing or self._done >= self._most or not may_go_on(self._done)

    def turn(self, *between: str) -> Turn:
        """What the agent may do now. The tools in `between` are offered between rounds alone."""
        run = current_run()
        if not self._current:
            offered = research_turn(*between)
            turn = replace(offered, tools=[tool for tool in offered.tools if tool != TAKE_NOTES])
        elif run.evidence:
            turn = reading_turn(self._current, most_turns(), READING_TOKENS)
        else:
            turn = research_turn()
        return replace(turn, context=self._context(), since=self._since)

    def _context(self) -> str:
        run = current_run()
        room, earlier = run.fast_model.room(0), self._history[: self._since]
        asked = (
            text for e in earlier for text in e.args.get("queries") or e.args.get("urls") or ()
        )
        tried = within(room * TRIED_SHARE, dict.fromkeys(map(str, asked)))
        return paragraphs(
            run.agreed_plan and run.agreed_plan.describe(),
            show_notes(run.notebook.notes, room * NOTES_SHARE),
            tried and f"Already searched or opened: {'; '.join(tried)}",
            languages_line(run),
        )
