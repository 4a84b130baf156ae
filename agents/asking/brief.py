"""What a request asks for, read out of its wording."""

from typing import Any, Literal

from pydantic import BaseModel

Progress = Literal["open", "answered", "partly", "unanswered"]


class Item(BaseModel):
    """One thing that the report must deliver."""

    text: str
    status: Progress = "open"


class Brief(BaseModel):
    """`items` is the checklist. Notes, prompts and plans name an item by its place, from 1.

    `headings` is the user's own outline, and `form` their other wishes about the form, such as
    "no bullet points". `queries` are the searches that research begins with.
    """

    words: int | None = None
    bullets: int | None = None
    language: str = "en"
    file_name: str = ""
    audience: str = ""
    headings: list[str] = []
    form: list[str] = []
    queries: list[str] = []
    items: list[Item] = []

    @property
    def shape(self) -> dict[str, Any]:
        """The fields that a request takes over from its brief."""
        return self.model_dump(include={"words", "bullets", "language", "file_name", "headings"})
