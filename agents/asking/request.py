"""A request as a run sees it, with every default filled in."""

from datetime import date
from typing import Any

from pydantic import BaseModel, Field

from agents.asking.brief import Brief
from agents.asking.decisions import Gate
from agents.asking.depth import Depth
from agents.evidence.records import Filters
from agents.text.language import LANGUAGES

DEFAULT_WORDS = 800
# Under this length a summary and sections would only repeat each other.
SECTIONED_WORDS = 200


class EarlierQuestion(BaseModel):
    """An earlier question of the same conversation, and the report that answered it."""

    question: str
    answer: str


class Request(BaseModel):
    """`words` is None where the question asks for a short format and gives no length.

    `inferred` names those of `words`, `language` and `file_name` that no field gave, and that the
    brief may therefore read anew. `today` is the day of filing, so that prompts stay the same.
    `instructions` are its `template`'s, and `banned` the sources banned in what it follows up.
    An audit checks a person's document, and runs no strategy.
    """

    question: str
    strategy: str
    words: int | None = DEFAULT_WORDS
    bullets: int | None = None
    language: str = "en"
    depth: Depth = "standard"
    sources: list[str] = []
    filters: Filters = Filters()
    file_name: str = ""
    gates: list[Gate] = []
    roles: list[str] = []
    options: dict[str, Any] = {}
    max_tokens: int | None = None
    max_cost: float | None = None
    history: list[EarlierQuestion] = []
    memory: dict[str, Any] = {}
    headings: list[str] = []
    template: str = ""
    instructions: str = ""
    banned: list[str] = []
    inferred: list[str] = []
    is_audit: bool = False
    today: date = Field(default_factory=date.today, exclude=True)

    def adopt(self, brief: Brief) -> None:
        for name, value in brief.shape.items():
            setattr(self, name, value)

    @property
    def is_short(self) -> bool:
        """A short format has no executive summary and no sections."""
        is_small = self.words is None or self.words < SECTIONED_WORDS
        return bool(self.bullets) or (is_small and not self.headings)

    @property
    def standing_instructions(self) -> str:
        """The template's instructions as a prompt gives them, or an empty string."""
        lead = "Standing instructions, which hold unless the request says otherwise:"
        return self.instructions and f"{lead}\n{self.instructions}"

    @property
    def language_name(self) -> str:
        return LANGUAGES[self.language]

    @property
    def expected_words(self) -> int:
        return self.words or (35 * self.bullets if self.bullets else 120)
