"""What writing starts from, and how much of it one prompt holds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from agents.asking.commission import Commission
from agents.evidence.records import Note
from agents.evidence.store import Evidence
from agents.llm.model import Model
from agents.llm.tokens import within
from agents.research.notebook import show_notes

MARKER = re.compile(r"\[P(\d{1,9})\]")
# The shares of a prompt that go to passages and to notes. The rest is for the task and the reply.
PASSAGES_SHARE, NOTES_SHARE = 0.4, 0.2
# More passages than this distract a writer more than they help.
MOST_PASSAGE_TOKENS = 10_000


@dataclass(frozen=True)
class Material:
    """`tokens` is what the budget allows for one prompt."""

    model: Model
    commission: Commission
    evidence: Evidence
    notes: Sequence[Note]
    tokens: int

    @property
    def room(self) -> int:
        return min(self.model.room(0), self.tokens)

    def excerpts(self, numbers: Iterable[int], most: int = MOST_PASSAGE_TOKENS) -> list[str]:
        """The first of these passages, whole, as many as there is room for."""
        texts = (self.evidence.excerpt(self.evidence.passages[n]) for n in dict.fromkeys(numbers))
        return within(min(self.room * PASSAGES_SHARE, most), texts, at_least=1)

    def show_notes(self, first: Sequence[int] = (), share: float = NOTES_SHARE) -> str:
        return show_notes(self.notes, self.room * share, first)

    def cited_in(self, text: str) -> list[int]:
        return cited_in(text, self.evidence)

    def excerpt_of(self, text: str, share: float) -> str:
        """As many of a text's first paragraphs as fit in this share of a prompt."""
        return "\n\n".join(within(self.room * share, text.split("\n\n")))

    @property
    def earlier_report(self) -> str:
        return self.excerpt_of(self.commission.earlier_report, NOTES_SHARE)


def cited_in(text: str, evidence: Evidence) -> list[int]:
    numbers = dict.fromkeys(map(int, MARKER.findall(text)))
    return [number for number in numbers if number in evidence.passages]


def paragraphs(*texts: object) -> str:
    """The parts of a task, less the empty ones."""
    return "\n\n".join(str(text) for text in texts if text)
