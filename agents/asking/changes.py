"""What a reviewer's request for changes to a draft holds, besides its general comment."""

from collections.abc import Iterable

from pydantic import BaseModel

from agents.asking.decisions import Decision


class SentenceComment(BaseModel):
    """An open thread, with its replies in `text`. `sentence_id` is unique in the draft."""

    thread: int
    sentence_id: str
    sentence: str
    text: str


class BannedSource(BaseModel):
    url: str
    title: str


class Changes(BaseModel):
    """`sections` holds comments by heading, and `reason` says why the `sources` are banned."""

    sections: dict[str, str] = {}
    comments: list[SentenceComment] = []
    sources: list[BannedSource] = []
    reason: str = ""


def banned_by(decisions: Iterable[Decision]) -> list[str]:
    """The addresses of the sources that reviewers have banned."""
    asked = (Changes(**d.value) for d in decisions if (d.gate, d.action) == ("draft", "revise"))
    return [source.url for changes in asked for source in changes.sources]
