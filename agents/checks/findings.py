"""What a check concludes about one claim."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from agents.paper.draft import ClaimKind, Verdict, Working

# From worst to best. The numbers serve as scores where no checker gives a finer one.
SCORES: dict[Verdict, float] = {
    "contradicted": 0.0,
    "unsupported": 0.15,
    "unchecked": 0.35,
    "partial": 0.5,
    "supported": 1.0,
}
Labels = Mapping[str, str]


def say(labels: Labels, reason: str, /, **values: str) -> str:
    """One of the check's fixed reasons, in the report's language."""
    return labels[f"check_{reason}"].format(**values)


@dataclass(frozen=True)
class Quote:
    """An exact part of a passage's text."""

    passage: int
    text: str


@dataclass(frozen=True)
class Doubt:
    """What code holds against a claim, and the best verdict that it would allow.

    A `firm` doubt overrules any judge. The others are hints to a capable judge, and bind only
    where there is none. `figure` is the claim's number that it is about, and `cell` its place.
    """

    reason: str
    values: Mapping[str, str] = field(default_factory=dict)
    verdict: Verdict = "partial"
    quotes: tuple[Quote, ...] = ()
    firm: bool = False
    figure: str = ""
    cell: int | None = None

    def said(self, labels: Labels) -> str:
        return say(labels, self.reason, **self.values)


@dataclass(frozen=True)
class Finding:
    """`premises` are the places of the report's statements that it relies on.

    Of each set in `needs`, one statement must itself hold. `against` are sentences of other
    sources that disagree. `search` holds words to look for, and `is_absence` says that the claim
    is that there is nothing to find. `is_remark` says that it is no claim after all, and
    `is_interrupted` that the judge failed.
    """

    verdict: Verdict
    reason: str = ""
    quotes: tuple[Quote, ...] = ()
    score: float | None = None
    kind: ClaimKind = "fact"
    workings: tuple[Working, ...] = ()
    premises: tuple[int, ...] = ()
    needs: tuple[frozenset[int], ...] = ()
    from_request: bool = False
    cells: tuple[int, ...] = ()
    against: tuple[Quote, ...] = ()
    search: str = ""
    is_absence: bool = False
    is_remark: bool = False
    is_overruled: bool = False
    is_interrupted: bool = False

    @property
    def rank(self) -> float:
        return SCORES[self.verdict]

    @property
    def awaits_search(self) -> bool:
        """Whether it passed on condition that a search finds nothing against it."""
        return self.verdict == "supported" and (self.is_absence or bool(self.search))

    @property
    def failed(self) -> bool:
        return self.verdict in ("partial", "unsupported", "contradicted")
