"""A claim that rests on others is only as good as they are, and none may rest on itself."""

from collections.abc import Mapping
from dataclasses import replace

from agents.checks.argument import Argument
from agents.checks.findings import Finding, Labels, say

_SHOWN_CHARS, _MOST_AKIN = 80, 3


def ground(
    findings: Mapping[int, Finding], argument: Argument, labels: Labels
) -> dict[int, Finding]:
    """The findings, marked where what they rely on does not hold, and else with its sources."""
    claims = {place for place, finding in findings.items() if not finding.is_remark}
    bad = {place for place in claims if findings[place].verdict != "supported"}
    while True:
        sound = _sound(findings, claims - bad, bad)
        if claims - set(sound) == bad:
            break
        bad = claims - set(sound)
    grounded = dict(findings)
    for place in sound:
        grounded[place] = _inheriting(place, grounded, sound, claims)
    for place in bad:
        if findings[place].verdict == "supported":
            grounded[place] = _let_down(place, findings, bad, argument, labels)
    return grounded


def _sound(findings: Mapping[int, Finding], candidates: set[int], bad: set[int]) -> list[int]:
    """In an order in which each has its needs met by those before it."""
    waiting = [place for place in sorted(candidates) if bad.isdisjoint(findings[place].premises)]
    sound: list[int] = []
    while ready := [p for p in waiting if not any(n.isdisjoint(sound) for n in findings[p].needs)]:
        sound += ready
        waiting = [place for place in waiting if place not in ready]
    return sound


def _inheriting(
    place: int, grounded: Mapping[int, Finding], sound: list[int], claims: set[int]
) -> Finding:
    """A fact or a sum that repeats what the report has shown elsewhere shows the same sources."""
    finding, earlier = grounded[place], sound[: sound.index(place)]
    used = [next(p for p in earlier if p in need) for need in finding.needs]
    premises = tuple(dict.fromkeys(p for p in (*finding.premises, *used) if p in claims))
    if finding.kind == "assessment":
        akin = _akin(place, grounded, sound)
        return replace(finding, premises=tuple(dict.fromkeys((*premises, *akin[:_MOST_AKIN]))))
    others = [grounded[p] for p in premises if p in earlier]
    workings = [w for p in dict.fromkeys(used) for w in grounded[p].workings]
    quotes = (quote for other in others for quote in other.quotes)
    is_judgment = not finding.quotes and others and all(o.kind == "assessment" for o in others)
    return replace(
        finding,
        kind="assessment" if is_judgment else "calculation" if workings else finding.kind,
        premises=premises,
        quotes=tuple(dict.fromkeys((*finding.quotes, *quotes))) if used else finding.quotes,
        workings=(*workings, *finding.workings),
    )


def _akin(place: int, grounded: Mapping[int, Finding], sound: list[int]) -> list[int]:
    """The report's facts that come from the words, or else the passages, that a judgment uses."""
    quotes = set(grounded[place].quotes)
    passages = {quote.passage for quote in quotes}
    nearest = sorted(sound, key=lambda other: abs(other - place))
    facts = [other for other in nearest if grounded[other].kind != "assessment"]
    return [other for other in facts if quotes.intersection(grounded[other].quotes)] or [
        other for other in facts if any(q.passage in passages for q in grounded[other].quotes)
    ]


def _let_down(
    place: int, findings: Mapping[int, Finding], bad: set[int], argument: Argument, labels: Labels
) -> Finding:
    finding = findings[place]
    relied = [place]
    for at in relied:
        others = (*findings[at].premises, *(p for need in findings[at].needs for p in sorted(need)))
        if findings[at].verdict == "supported":
            relied += [p for p in dict.fromkeys(others) if p in bad and p not in relied]
    if not (causes := [p for p in relied if findings[p].verdict != "supported"]):
        reason = say(labels, "no_premise")
        return replace(finding, verdict="unsupported", reason=reason, is_overruled=True)
    cause = min(causes, key=lambda p: findings[p].verdict == "unchecked")
    text = argument.lines[cause].statement.text
    text = text if len(text) <= _SHOWN_CHARS else f"{text[:_SHOWN_CHARS].rstrip()}…"
    return replace(
        finding,
        verdict="partial" if findings[cause].failed else "unchecked",
        reason=say(labels, "premise", claim=text),
        premises=tuple(dict.fromkeys((*finding.premises, cause))),
        is_interrupted=findings[cause].is_interrupted,
    )
