"""Sharing out the length and the evidence among the parts of a report."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NotRequired, TypedDict

from agents.asking.commission import Commission
from agents.asking.plan import Plan, Role, Section
from agents.evidence.records import Note, Passage
from agents.research.ranking import in_turns
from agents.writing.prompts import ONE_PIECE

SUMMARY_SHARE, SHORTEST_SUMMARY, LONGEST_SUMMARY = 0.12, 30, 220
SHORTEST_PART = 30
# A text with less than this share of its words is written again.
THIN = 0.4
# Besides the passages of its notes, a writer gets one that matches for every so many words.
WORDS_PER_PASSAGE, FEWEST_PASSAGES = 25, 6


class Part(TypedDict):
    """One writer's job. Parts with the same heading make one section.

    `others` are the other sections' headings, and `outline` says what each of them covers.
    """

    index: int
    heading: str
    words: int
    passages: list[int]
    others: list[str]
    covers: NotRequired[str]
    items: NotRequired[list[int]]
    role: NotRequired[Role]
    outline: NotRequired[str]
    text: NotRequired[str]


def sums_up(commission: Commission, heading: str, role: str = "") -> bool:
    """Whether a section that a person named takes the place of the opening."""
    names = ("summary", "executive summary", commission.labels["summary"].casefold())
    return role == "summary" or heading.casefold() in names


def opening_words(commission: Commission) -> int:
    request = commission.request
    share = int(request.expected_words * SUMMARY_SHARE)
    return 0 if request.is_short else min(max(share, SHORTEST_SUMMARY), LONGEST_SUMMARY)


def body_words(commission: Commission, sections: Sequence[Section]) -> int:
    has_own = any(sums_up(commission, s.heading, s.role) for s in sections)
    return commission.request.expected_words - (0 if has_own else opening_words(commission))


def divide(
    commission: Commission,
    plan: Plan,
    notes: Sequence[Note],
    best: Callable[[list[str], int], list[Passage]],
    longest: int,
) -> list[Part]:
    """The jobs for a plan. `best` ranks passages for queries, and no job is over `longest`."""
    everything = in_turns(note.passages for note in notes)
    if commission.request.is_short and not commission.brief.headings:
        words, matching = commission.request.expected_words, best(plan.queries, FEWEST_PASSAGES)
        passages = list(dict.fromkeys(everything + [passage.number for passage in matching]))
        return [Part(index=0, heading="", words=words, passages=passages, others=[])]

    parts: list[Part] = []
    dealt: dict[int, float] = defaultdict(float)
    for section, words in zip(plan.sections, _lengths(commission, plan), strict=True):
        queries = [*section.queries, f"{section.heading} {section.covers}"]
        count = max(words // WORDS_PER_PASSAGE, FEWEST_PASSAGES)
        passages = _noted(notes, section.items, section.passages)
        if passages:
            passages = list(dict.fromkeys(passages + [p.number for p in best(queries, count)]))
        else:
            # With no notes to tell them apart, sections differ only by what each is shown.
            closest = [passage.number for passage in best(queries, count + len(dealt))]
            pool = dict.fromkeys(in_turns([closest, everything]))
            passages = sorted(pool, key=dealt.__getitem__)[:count]
        for place, number in enumerate(passages, 1):
            dealt[number] += 1 / place
        # The pieces of a long section get different passages, so that none repeats another.
        pieces = min(math.ceil(words / longest), len(passages)) or 1
        is_summary = sums_up(commission, section.heading, section.role)
        for piece in range(pieces):
            share = " " + ONE_PIECE.format(piece=piece + 1, pieces=pieces)
            parts.append(
                Part(
                    index=len(parts) + 1,
                    heading=section.heading,
                    words=words // pieces,
                    passages=passages[piece::pieces],
                    others=[other.heading for other in plan.sections if other is not section],
                    covers=section.covers + (share if pieces > 1 else ""),
                    items=section.items,
                    role="summary" if is_summary else section.role,
                    outline=plan.describe(),
                )
            )
    return parts


def next_wave(parts: Sequence[Part]) -> list[Part]:
    """The parts to write now: first the evidence, then what weighs it or sums it up."""
    unwritten = [part for part in parts if "text" not in part]
    return [part for part in unwritten if part.get("role", "evidence") == "evidence"] or unwritten


def sections_of(parts: Sequence[Part]) -> list[tuple[str, str]]:
    """The heading and the text of each section that has been written."""
    written = sorted((part for part in parts if part.get("text")), key=lambda part: part["index"])
    grouped = groupby(written, key=lambda part: part["heading"])
    return [(heading, "\n\n".join(part["text"] for part in group)) for heading, group in grouped]


def _lengths(commission: Commission, plan: Plan) -> list[int]:
    """The sections' lengths keep the plan's proportions, and add up to what was asked for."""
    body, given = body_words(commission, plan.sections), [s.words for s in plan.sections if s.words]
    usual = sum(given) / len(given) if given else 1
    weights = [min(max(s.words or usual, usual / 4), usual * 4) for s in plan.sections]
    return [max(round(body * weight / sum(weights)), SHORTEST_PART) for weight in weights]


def _noted(notes: Sequence[Note], items: Sequence[int], named: Sequence[int]) -> list[int]:
    """Of the passages that notes rest on, those that the outline names, then those of its items."""
    known = {number for note in notes for number in note.passages}
    own = in_turns(note.passages for note in notes if note.item in items)
    return [number for number in named if number in known] + own
