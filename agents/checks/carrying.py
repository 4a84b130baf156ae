"""What an unchanged sentence keeps from the revision before."""

from collections.abc import Mapping
from copy import deepcopy

from agents.checks.argument import Point
from agents.checks.findings import Finding, Quote
from agents.evidence.store import Evidence
from agents.paper.draft import Draft, Row, Sentence

_KEPT = ("passages", "by_person", "original", "verified_by")
_FOUND = ("verdict", "quotes", "reason", "kind", "workings", "rests_on", "from_request")


def carry_over(lines: Mapping[int, Point], previous: Draft | None, by_person: bool) -> set[int]:
    """Give each unchanged sentence what it had, and return the places that need no new check."""
    known: dict[str, list[Sentence]] = {}
    for sentence in previous.sentences if previous else ():
        known.setdefault(sentence.text, []).append(sentence)
    settled = {}
    for place, line in lines.items():
        sentence, earlier = line.sentence, known.get(line.sentence.text, [])
        # A person who changes a citation gets a new check.
        same = [old for old in earlier if set(old.passages) == set(sentence.passages)]
        if not (matches := same or ([] if by_person else earlier)):
            sentence.by_person = by_person
            continue
        _copy(matches[0], sentence, _KEPT)
        if not (previous and previous.check_failure and matches[0].verdict == "unchecked"):
            settled[place] = matches[0]
    # A claim is checked again when one that it rests on is changed, gone or checked again.
    while True:
        ids = {old.id for old in settled.values()}
        if not (stale := [place for place, old in settled.items() if not ids >= {*old.rests_on}]):
            break
        settled = {place: old for place, old in settled.items() if place not in stale}
    for place, old in settled.items():
        sentence = lines[place].sentence
        _copy(old, sentence, _FOUND)
        if isinstance(old, Row) and isinstance(sentence, Row):
            sentence.doubted = list(old.doubted)
    return set(settled)


def settled_finding(sentence: Sentence, evidence: Evidence) -> Finding | None:
    """What new claims can build on. A reviewer's word counts as support."""
    if sentence.verdict is None:
        return None
    quotes = (
        Quote(number, text)
        for text in sentence.quotes
        for number in sentence.passages
        if number in evidence.passages and text in evidence.passages[number].text
    )
    return Finding(
        sentence.verdict if sentence.doubtful else "supported",
        quotes=tuple(quotes),
        kind=sentence.kind,
        workings=tuple(sentence.workings),
    )


def _copy(old: Sentence, new: Sentence, fields: tuple[str, ...]) -> None:
    for name in fields:
        setattr(new, name, deepcopy(getattr(old, name)))
