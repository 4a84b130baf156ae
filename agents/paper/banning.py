"""Taking out of a draft what rests on passages that may no longer be used."""

from collections.abc import Collection, Sequence

from agents.paper.draft import Block, Draft, Figure, Heading, Sentence
from agents.paper.exposure import passages_in
from agents.paper.manuscript import without

AWAITS_CHECK = "Claims that leaned on a banned source are not checked again yet."


def rests_on(sentence: Sentence, banned: Collection[int]) -> bool:
    return not passages_in(sentence.model_dump()).isdisjoint(banned)


def without_banned(previous: Draft, banned: Collection[int]) -> Draft:
    """A claim with no other source goes, unless a person worded it.

    Those that stay, and those that were built on them, are left for the next check.
    """
    if previous.cited.isdisjoint(banned):
        return previous
    draft = previous.model_copy(deep=True)
    resting = [sentence for sentence in draft.sentences if rests_on(sentence, banned)]
    for sentence in resting:
        sentence.passages = [number for number in sentence.passages if number not in banned]
    gone = [s for s in resting if not s.passages and not s.by_person]
    shaken: set[str] = set()
    while resting:
        for claim in resting:
            claim.verdict, claim.verified_by, claim.reason = "unchecked", None, ""
            claim.quotes, claim.workings, claim.rests_on = [], [], []
        shaken.update(claim.id for claim in resting)
        resting = [claim for claim in draft.claims if shaken.intersection(claim.rests_on)]

    blocks = [b for b in draft.blocks if not (isinstance(b, Figure) and b.passage in banned)]
    draft.blocks = without_emptied(without(blocks, gone), draft.blocks)
    draft.dropped = [s for s in draft.dropped if not rests_on(s, banned)]
    draft.disagreements = [s for s in draft.disagreements if not rests_on(s, banned)]
    if any(claim.id in shaken for claim in draft.claims):
        draft.check_failure = draft.check_failure or AWAITS_CHECK
    return draft


def without_emptied(blocks: Sequence[Block], before: Sequence[Block]) -> list[Block]:
    """The blocks less each heading that has lost all that stood under it."""
    bare = {id(block) for block in _bare(blocks)} - {id(block) for block in _bare(before)}
    return [block for block in blocks if id(block) not in bare]


def _bare(blocks: Sequence[Block]) -> list[Heading]:
    bare, next_level = [], 0
    for block in reversed(blocks):
        if not isinstance(block, Heading):
            next_level = 99
        elif next_level <= block.level:
            bare.append(block)
        else:
            next_level = block.level
    return bare
