"""What a reviewer can do to a draft without typing in it, and what later revisions inherit."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel

from agents.paper.draft import (
    Block,
    Bullets,
    Code,
    Draft,
    Heading,
    Paragraph,
    Place,
    Sentence,
    Verification,
    by_unique_id,
    id_of,
    sentences_in,
)

_DROPPED = "dropped-"


class Amendment(BaseModel):
    """`verify` gives the reason for each claim, by its id. `undo` names rewrites and removals."""

    by: str
    at: datetime
    verify: dict[str, str] = {}
    undo: list[str] = []
    recheck: bool = False


def repairs(draft: Draft) -> dict[str, Sentence]:
    """The check's rewrites and removals, by the ids under which they can be undone."""
    rewritten = {name: c for name, c in by_unique_id(draft.claims).items() if c.original}
    return rewritten | {_DROPPED + name: c for name, c in by_unique_id(draft.dropped).items()}


def is_dropped(repair: str) -> bool:
    return repair.startswith(_DROPPED)


def amended(previous: Draft, amendment: Amendment) -> Draft:
    """A copy with the amendment made. Wording that it brings back is left `unchecked`."""
    draft = previous.model_copy(deep=True)
    claims = by_unique_id(draft.claims)
    for name, reason in amendment.verify.items():
        word = Verification(name=amendment.by, reason=reason, at=amendment.at)
        for claim in draft.claims:
            if claim.text == claims[name].text and claim.doubtful:
                claim.verified_by = word
    undone = {name: claim for name, claim in repairs(draft).items() if name in amendment.undo}
    returning = [claim for name, claim in undone.items() if is_dropped(name)]
    draft.dropped = [c for c in draft.dropped if not any(c is other for other in returning)]
    # Each goes right beside its neighbour, so the farthest must go first.
    leading = [claim for claim in returning if not claim.place or not claim.place.after]
    for claim in leading + [c for c in reversed(returning) if c.place and c.place.after]:
        _put_back(claim, draft.blocks)
    for claim in (claim for name, claim in undone.items() if not is_dropped(name)):
        claim.text, claim.original = claim.original, ""
        claim.verdict, claim.verified_by = "unchecked", None
    return draft


def inherit(draft: Draft, previous: Draft, by_person: bool) -> None:
    """Keep what reviewers did to all that is unchanged, and mark what a person has now changed."""
    verified = {(s.text, *sorted(s.passages)): s.verified_by for s in previous.claims}
    for claim in draft.claims:
        word = verified.get((claim.text, *sorted(claim.passages)))
        claim.verified_by = word if claim.verdict != "supported" else None
    before = {(b.kind, b.text): b.by_person for b in _uncut(previous)}
    for block in _uncut(draft):
        block.by_person = before.get((block.kind, block.text), by_person)
    is_same = draft.title == previous.title
    draft.title_by_person = previous.title_by_person if is_same else by_person


def note_places(draft: Draft, written: Sequence[Block]) -> None:
    """Record where newly dropped claims stood in the blocks as written, so they can go back."""
    unplaced = {claim.original or claim.text: claim for claim in draft.dropped if not claim.place}
    kept = {words for sentence in draft.sentences for words in (sentence.text, sentence.original)}
    headings = {block.text for block in draft.blocks if isinstance(block, Heading)}
    last, lost = "", None
    for block in written:
        if isinstance(block, Heading):
            last, lost = (block.sentence.id, None) if block.text in headings else (last, block)
        for sentence in sentences_in(block):
            if sentence.text in kept:
                last = sentence.id
            elif claim := unplaced.get(sentence.text):
                claim.place = _beside(sentence, block, kept) or Place(neighbour=last, heading=lost)


def _uncut(draft: Draft) -> list[Heading | Code]:
    return [block for block in draft.blocks if isinstance(block, Heading | Code)]


def _runs(block: Block) -> list[list[Sentence]]:
    """The lists that hold a block's prose. The check leaves rows where they are."""
    if isinstance(block, Bullets):
        return [item.sentences for item in block.items]
    return [block.sentences] if isinstance(block, Paragraph) else []


def _beside(sentence: Sentence, block: Block, kept: set[str]) -> Place | None:
    """By the nearest sentence of its block that stayed, in its own list item if there is one."""
    order = [(other, run) for run in _runs(block) for other in run]
    at, own = next((i, run) for i, (other, run) in enumerate(order) if other is sentence)
    stayed = [i for i, (other, _) in enumerate(order) if other.text in kept]
    if not stayed:
        return None
    nearest = min(stayed, key=lambda i: (order[i][1] is not own, i > at, abs(i - at)))
    other, run = order[nearest]
    return Place(neighbour=other.id, after=nearest < at, form="sentence" if run is own else "item")


def _put_back(claim: Sentence, blocks: list[Block]) -> None:
    # It goes first if nothing stood before it, and last if its neighbour has gone.
    at = 0 if claim.place and not claim.place.neighbour else len(blocks)
    place, claim.place = claim.place or Place(), None
    for index, block in enumerate(blocks):
        words = [block.sentence] if isinstance(block, Heading) else sentences_in(block)
        neighbour = next((s for s in words if place.neighbour in (s.id, id_of(s.original))), None)
        if neighbour is None:
            continue
        at = index + 1
        for item, run in enumerate(_runs(block)):
            if neighbour in run and place.form == "sentence":
                return run.insert(run.index(neighbour) + place.after, claim)
            if neighbour in run and place.form == "item" and isinstance(block, Bullets):
                return block.items.insert(item + place.after, Paragraph(sentences=[claim]))
        break
    if place.heading and place.heading not in blocks:
        blocks.insert(at, place.heading)
    at = blocks.index(place.heading) + 1 if place.heading else at
    return blocks.insert(at, Paragraph(sentences=[claim]))
