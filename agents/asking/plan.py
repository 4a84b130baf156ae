"""What a run means to research and write, as a reviewer sees it at the plan gate."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

OneLine = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=400)]
Role = Literal["evidence", "judgment", "summary"]


class Section(BaseModel):
    """A heading, what it `covers`, and the searches that should find its evidence.

    `items` are the checklist's numbers, and `words` is its length beside the other sections'.
    A `judgment` and a `summary` are written once the sections of `evidence` can be read.
    """

    heading: OneLine
    queries: list[OneLine] = Field(default=[], max_length=10)
    covers: str = Field(default="", max_length=2000)
    items: list[int] = []
    passages: list[int] = []
    words: int = Field(default=0, ge=0)
    role: Role = "evidence"


class Approach(BaseModel):
    """One of several ways to take on the question."""

    title: str
    audience: str
    angle: str
    outline: list[str]
    rationale: str


class Plan(BaseModel):
    """`chosen` is an index into `approaches`. `agreed` is set once a person has approved it.

    `answer` is what the report is to conclude, once research has shown that.
    """

    title: OneLine
    sections: list[Section] = Field(min_length=1, max_length=40)
    approaches: list[Approach] = []
    chosen: int | None = None
    reason: str = ""
    agreed: bool = False
    answer: str = ""

    @property
    def queries(self) -> list[str]:
        return list(dict.fromkeys(query for s in self.sections for query in self.queries_of(s)))

    def queries_of(self, section: Section) -> list[str]:
        """A section of evidence that has no queries is searched for by its heading."""
        is_bare = not section.queries and section.role == "evidence"
        return [f"{section.heading} {self.title}"] if is_bare else section.queries

    def describe(self) -> str:
        """The outline, for a prompt."""
        lines = [f"Outline of “{self.title}”:"]
        lines += [f"- {s.heading}: {s.covers}".rstrip(": ") for s in self.sections]
        return "\n".join([*lines, f"The report concludes: {self.answer}"] if self.answer else lines)

    @classmethod
    def choosing(cls, approaches: list[Approach], index: int, reason: str) -> "Plan":
        """The plan that takes the approach at `index`."""
        approach = approaches[index]
        sections = [
            Section(heading=point, queries=[f"{point} {approach.title}"])
            for point in dict.fromkeys(approach.outline)
        ]
        return cls(
            title=approach.title,
            sections=sections,
            approaches=approaches,
            chosen=index,
            reason=reason,
        )
