"""The engine's one way to the database."""

from typing import TYPE_CHECKING, Any, Protocol

from agents.asking.brief import Brief
from agents.asking.decisions import Decision
from agents.asking.reissue import Reissue
from agents.evidence.records import Hit, Note, Origin, Passage
from agents.evidence.store import Evidence
from agents.journal.steps import Allowance, Event, Step
from agents.paper.draft import Draft
from agents.web.pace import Paces

if TYPE_CHECKING:
    from agents.reading.submission import Submission
    from agents.reading.tables import DataTable


class Ledger(Protocol):
    """Stores what one run produces, in the order given. The attributes hold what it has so far.

    Methods that are not coroutines queue their write and return at once.
    """

    owner: str
    evidence: Evidence
    brief: Brief | None
    research_notes: list[Note]
    steps: list[Step]
    notes: list[dict[str, Any]]
    decisions: dict[str, Decision]
    document_languages: list[str]
    seconds: float
    reissue: Reissue | None

    def add_event(self, event: Event) -> None:
        """Store an event, unless one with its key is stored already."""

    def add_step(self, step: Step, usage: dict[str, Any]) -> None: ...

    def add_evidence(self, origin: Origin, passages: list[Passage]) -> None: ...

    def save_brief(self, brief: Brief) -> None:
        """Store the brief in place of the one before."""

    def add_note(self, note: Note) -> None: ...

    def stream(self, part: int, heading: str, text: str) -> None:
        """Show a part of the draft as far as it is written. Nothing is stored."""

    async def flush(self) -> None:
        """Wait until all that is queued so far is stored."""

    async def save_revision(
        self, kind: str, key: str, content: dict[str, Any], edit: str = ""
    ) -> int:
        """Return the revision's number. `edit` is the gate at which a person wrote it."""

    async def load_draft(self, number: int) -> Draft: ...

    async def hidden_from(self, decision: str) -> set[int] | None:
        """The passages that whoever made the decision with this key may not read.

        None if they may see all that the run draws on: its files, and a follow-up's parent.
        """

    @property
    def paces(self) -> Paces: ...

    async def allowance(self) -> Allowance:
        """What the owner may still spend."""

    async def search_documents(self, text: str, limit: int) -> list[Hit]: ...

    async def read_document(self, url: str) -> list[Hit]:
        """Every passage of one of the report's own files, in order."""

    async def submission(self) -> "Submission":
        """The document that an audit is of."""

    async def tables(self) -> "list[DataTable]": ...
