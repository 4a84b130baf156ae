"""The state of the graph that runs around every strategy. Waiting runs depend on these keys."""

from typing import Any, TypedDict


class PipelineState(TypedDict, total=False):
    question: str
    topic: str
    labels: dict[str, str]
    plan: dict[str, Any]
    # Whether a person chose the plan's headings.
    is_outlined: bool
    # The text on its way to the check, and the number of the latest stored revision.
    manuscript: str
    revision: int
    # The decision that asked for the next revision.
    change: dict[str, Any] | None
    memory: dict[str, Any]
    # A refresh: the sources that were down, the draft so far, the sentences that a model added,
    # and what the owner is told if there is no new edition.
    unread: list[str]
    refreshed: dict[str, Any]
    added: list[str]
    unchanged: str


class State(TypedDict, total=False):
    """The least that a strategy's state needs. Extend it with plain, JSON-like values."""

    question: str
    draft: str
