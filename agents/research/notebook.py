"""What research has found so far, and how far that answers the checklist."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from agents.asking.brief import Item, Progress
from agents.evidence.records import Note
from agents.journal.journal import Journal
from agents.journal.ledger import Ledger
from agents.llm.tokens import within
from agents.research.ranking import in_turns
from agents.text.links import ADDRESS, remove_links

KIND_LABELS = {"finding": "", "conflict": "Conflict: ", "gap": "Not found: "}


def _numbers(value: Any) -> list[int]:
    """Models write 12, "P12" and "[P12]" alike."""
    return [int(number) for number in re.findall(r"\d{1,9}", str(value))]


Numbers = Annotated[list[int], BeforeValidator(_numbers)]


class Jotting(BaseModel):
    """A note as a model writes it."""

    item: int = Field(default=0, description="The checklist item that it serves.")
    text: str = Field(max_length=1200)
    passages: Numbers = Field(max_length=12, description="The numbers of its passages: 7 for [P7].")
    kind: Literal["finding", "conflict", "gap"] = "finding"


class ItemStatus(BaseModel):
    """A model's word on one item of the checklist."""

    item: int
    status: Literal["answered", "partly", "unanswered"]


class Notebook:
    def __init__(self, ledger: Ledger, journal: Journal) -> None:
        self._ledger, self._journal = ledger, journal

    @property
    def notes(self) -> list[Note]:
        """All but those that rest on a banned source."""
        notes, banned = self._ledger.research_notes, self._ledger.evidence.banned_passages
        return [note for note in notes if banned.isdisjoint(note.passages)] if banned else notes

    def take(
        self,
        text: str,
        passages: Iterable[int],
        *,
        item: int = 0,
        kind: Literal["finding", "conflict", "gap"] = "finding",
        agent: str = "",
    ) -> Note | None:
        """Store a note. One that rests on no passage is only what a model believes, and goes."""
        known, brief = self._ledger.evidence.passages, self._ledger.brief
        numbers = tuple(number for number in dict.fromkeys(passages) if number in known)
        quoted = {link for number in numbers for link in ADDRESS.findall(known[number].text)}
        text = text if quoted.issuperset(ADDRESS.findall(text)) else remove_links(text)
        note = Note(
            text=self._journal.clean(" ".join(text.split())),
            item=item if brief and 0 < item <= len(brief.items) else 0,
            passages=numbers,
            kind=kind,
            agent=agent[:100],
        )
        if not note.text or not (note.passages or kind == "gap"):
            return None
        if all((old.text, old.passages) != (note.text, note.passages) for old in self.notes):
            self._ledger.add_note(note)
        return note

    @property
    def cited(self) -> set[int]:
        """The passages that notes rest on. A round that adds none has found nothing new."""
        return {number for note in self.notes for number in note.passages}

    def mark(self, statuses: Mapping[int, Progress], agent: str) -> None:
        """Set the status of checklist items, by their numbers."""
        if not (brief := self._ledger.brief) or not statuses:
            return
        items = [
            Item(text=item.text, status=statuses.get(number, item.status))
            for number, item in enumerate(brief.items, 1)
        ]
        if items != brief.items:
            self._ledger.save_brief(brief.model_copy(update={"items": items}))
            answered = sum(item.status == "answered" for item in items)
            message = f"{answered} of {len(items)} items of the checklist are answered."
            self._journal.emit("checklist", message, agent, statuses=[i.status for i in items])


def show_notes(notes: Sequence[Note], tokens: float, first: Sequence[int] = ()) -> str:
    """The notes by item. If not all fit, those on the items in `first` go before the others."""

    def line(note: Note) -> str:
        markers = "".join(f"[P{number}]" for number in note.passages)
        return f"- {KIND_LABELS[note.kind]}{note.text} {markers}".rstrip()

    def by_item(chosen: Iterable[Note]) -> list[list[Note]]:
        ordered = sorted(chosen, key=lambda note: note.item)
        return [list(group) for _, group in groupby(ordered, key=lambda note: note.item)]

    ranked = in_turns(by_item(note for note in notes if note.item in first))
    ranked += in_turns(by_item(note for note in notes if note.item not in first))
    lines = []
    for group in by_item(ranked[: len(within(tokens, map(line, ranked)))]):
        lines += [f"Notes on item {group[0].item}:" if group[0].item else "Notes:"]
        lines += map(line, group)
    return "\n".join(lines)
