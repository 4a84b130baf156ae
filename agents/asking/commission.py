"""What was asked for, as every step of research and writing is told it."""

from dataclasses import dataclass
from datetime import date

from agents.asking.brief import Brief
from agents.asking.request import Request
from agents.text.words import CHARACTERS_PER_WORD


@dataclass(frozen=True)
class Commission:
    """`question` includes any clarification, and `labels` are the report's fixed words."""

    question: str
    request: Request
    brief: Brief
    today: date
    labels: dict[str, str]

    @property
    def language(self) -> str:
        return self.request.language

    def describe(self) -> str:
        """The lines with which a step's task begins."""
        brief, earlier = self.brief, [turn.question[:300] for turn in self.request.history]
        lines = [
            f"Today is {self.today.isoformat()}.",
            earlier and f"Earlier questions: {' / '.join(earlier)}",
            f"Request: {self.question}",
            self.request.standing_instructions,
            brief.audience and f"Readers: {brief.audience}",
            brief.form and f"Wishes on form: {'; '.join(brief.form)}",
            brief.headings and f"Its headings: {'; '.join(brief.headings)}",
            brief.items and "Checklist:",
            *(f"{number}. {item.text}" for number, item in enumerate(brief.items, 1)),
        ]
        return "\n".join(str(line) for line in lines if line)

    @property
    def earlier_report(self) -> str:
        """The report that a follow-up follows, or an empty string."""
        history = self.request.history
        return f"The earlier report:\n{history[-1].answer}" if history else ""

    def length(self, words: int) -> str:
        """A length as the report's language measures it."""
        characters = CHARACTERS_PER_WORD.get(self.language)
        return f"{round(words * characters)} characters" if characters else f"{words} words"
