"""The shapes that evidence takes on its way from a search to a citation."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Filters(Record):
    """Where and when evidence may come from."""

    include_domains: tuple[str, ...] = ()
    exclude_domains: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None


class Query(Filters):
    """One search. A source passes on the filters that it can; the engine applies them again."""

    text: str
    language: str = "en"
    limit: int = 5


class Details(Record):
    """Bibliographic facts. `published` is an ISO date, or as much of one as is known."""

    authors: tuple[str, ...] = ()
    published: str = ""
    doi: str = ""
    patent_number: str = ""
    assignee: str = ""


class Segment(Record):
    """A stretch of text, with paragraphs set apart by blank lines, and its page in a PDF.

    `heading` is the path of the headings above it, as in "Backup > SQL dump". A table has a
    `caption`, perhaps empty: its title and unit, which every passage cut from it must carry.
    `ocr` is set if the text was recognised in a picture.
    """

    text: str
    page: int | None = None
    heading: str = ""
    caption: str | None = None
    ocr: bool = False


class Page(Record):
    """The text that was read from a file or an address. `warning` says what was left out.

    `anchors` pairs addresses in `links` with the words that stood for them.
    """

    url: str = ""
    title: str = ""
    parts: tuple[Segment, ...]
    details: Details = Details()
    links: tuple[str, ...] = ()
    anchors: tuple[tuple[str, str], ...] = ()
    warning: str = ""

    @property
    def text(self) -> str:
        return "\n\n".join(part.text for part in self.parts)


class Hit(Record):
    """A search result.

    With `text`, the source has supplied the evidence itself and the address is not fetched.
    A user's own file has an address of the form `doc:COLLECTION-ID/FILE-NAME`.
    """

    url: str
    title: str = ""
    snippet: str = ""
    text: str = ""
    page: int | None = None
    heading: str = ""
    details: Details = Details()


class Chart(Record):
    """Computed numbers to draw. `x` holds labels, or numbers for a scatter chart."""

    type: Literal["bar", "line", "scatter"]
    title: str
    x: tuple[str | float, ...]
    series: dict[str, tuple[float, ...]]
    x_label: str = ""
    y_label: str = ""


class Origin(Record):
    """A page, paper, patent or file that a run has read, numbered within its report."""

    number: int
    url: str
    title: str
    fetched_at: datetime
    details: Details = Details()

    @property
    def is_web(self) -> bool:
        return self.url.startswith(("http://", "https://"))

    @property
    def location(self) -> str:
        """What a reader is shown: the link, or the name of the file."""
        return self.url if self.is_web else self.url.partition("/")[2] or self.url


class Passage(Record):
    """A short stretch of an origin's text. Models and editors cite it as `[P12]`."""

    number: int
    origin: int
    text: str
    page: int | None = None
    heading: str = ""
    chart: Chart | None = None

    @property
    def marker(self) -> str:
        return f"[P{self.number}]"


class Note(Record):
    """A finding of the research. `item` is its place in the checklist, or 0 if it has none.

    A `conflict` is one between sources, or with the request. A `gap` was looked for in vain.
    """

    text: str
    item: int = 0
    passages: tuple[int, ...] = ()
    kind: Literal["finding", "conflict", "gap"] = "finding"
    agent: str = ""
