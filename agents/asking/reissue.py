"""What a run is told when it makes the next edition of a published report."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from agents.evidence.store import Evidence


@dataclass(frozen=True)
class Reissue:
    """`revision` is the published draft. A correction has a `text`, and a refresh the rest.

    A refresh starts with no evidence of its own: `earlier` is what the edition stands on, found
    by the `queries` and computed by the `programs`. `new_files` have been stored since.
    """

    key: str
    revision: int
    text: str = ""
    earlier: Evidence = field(default_factory=Evidence)
    queries: Sequence[str] = ()
    programs: Sequence[str] = ()
    new_files: Collection[str] = ()
