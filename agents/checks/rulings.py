"""Holding a judge's ruling to what code can confirm: its basis, its figures and its arithmetic."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agents.checks.argument import Argument
from agents.checks.arithmetic import Sum, redo
from agents.checks.figures import (
    Fit,
    decimal_point,
    fit,
    givens_for,
    holders,
    numbers_of,
    spelled,
)
from agents.checks.findings import SCORES, Doubt, Finding, Labels, Quote, say
from agents.checks.judge import Ruling
from agents.checks.quotes import bears_on
from agents.checks.rules import doubts_about
from agents.checks.statements import Claim, Exhibit, pieces_in
from agents.paper.plain import one_line
from agents.text.links import remove_links
from agents.text.numbers import Number, figures_in

_SENTENCE = re.compile(r"P(\d{1,9})(?:\.(\d{1,4})(?:[-–](?:P\1\.)?(\d{1,4}))?)?")
_STATEMENT = re.compile(r"\bS(\d{1,6})(?:[-–]S?(\d{1,6}))?")
_REQUEST = re.compile(r"\bR\b")
# A weak judge's word counts only where the passages hold this share of the claim's terms.
_LEAST_COVERAGE = 0.4
_LONGEST_REASON, _LARGEST_RANK = 400, 12


def from_weak_judge(
    claim: Claim, ruling: Ruling, shown: Sequence[Exhibit], labels: Labels
) -> Finding:
    """It may confirm a fact that stays close to its passage, and can have nothing dropped."""
    quotes = tuple(_quotes(ruling.basis, claim, claim.shown))
    claim = _with_quoted(claim, quotes, shown)
    is_related = claim.coverage >= _LEAST_COVERAGE or any(map(claim.translates, claim.passages))
    if ruling.verdict != "supported":
        if ruling.verdict == "partial" and is_related:
            return Finding("partial", say(labels, "not_said"), quotes)
        return Finding("unsupported", say(labels, "not_said"))
    if quotes and is_related and bears_on(quotes, claim):
        return Finding("supported", quotes=quotes)
    return Finding("unchecked", say(labels, "weak"))


def from_capable_judge(
    claim: Claim, ruling: Ruling, shown: Sequence[Exhibit], argument: Argument, labels: Labels
) -> Finding:
    quotes = tuple(_quotes(ruling.basis, claim, shown))
    premises = tuple(p for p in _places(ruling.basis) if p in argument.lines and p != claim.place)
    cells = (int(number) - 1 for number in re.findall(r"\d{1,3}", ruling.cells))
    finding = Finding(
        ruling.verdict,
        quotes=quotes,
        kind="assessment" if ruling.kind == "assessment" else "fact",
        premises=premises,
        from_request=bool(claim.request and _REQUEST.search(ruling.basis)),
        against=tuple(_quotes(ruling.against, claim, shown)),
        search=one_line(ruling.search)[:200],
        is_absence=ruling.kind == "absence",
        is_remark=ruling.kind == "remark" and ruling.verdict == "supported",
    )
    finding, doubts = _account(_with_quoted(claim, quotes, shown), finding, ruling, shown, argument)
    if ruling.verdict != "supported":
        why = remove_links(one_line(ruling.why))[:_LONGEST_REASON]
        why = why or (doubts[0].said(labels) if doubts else say(labels, "not_said"))
        is_bare = ruling.verdict == "contradicted" and not (finding.quotes or premises)
        return replace(
            finding,
            verdict="unsupported" if is_bare and not finding.from_request else ruling.verdict,
            reason=why,
            cells=tuple(sorted({cell for cell in cells if 0 <= cell < len(claim.cells)})),
        )
    if doubts:
        return replace(overruled(finding, doubts, labels), is_overruled=True)
    return _with_footing(finding, labels)


def overruled(finding: Finding, doubts: Sequence[Doubt], labels: Labels) -> Finding:
    """The finding, no better than these doubts allow."""
    verdict = min(finding.verdict, *(doubt.verdict for doubt in doubts), key=SCORES.__getitem__)
    cells = {doubt.cell for doubt in doubts}
    return replace(
        finding,
        verdict=verdict,
        reason=" ".join(list(dict.fromkeys(doubt.said(labels) for doubt in doubts))[:3]),
        quotes=doubts[0].quotes or finding.quotes,
        cells=() if None in cells else tuple(sorted(cell or 0 for cell in cells)),
        is_remark=False,
    )


def _with_footing(finding: Finding, labels: Labels) -> Finding:
    if finding.quotes or finding.from_request or finding.is_absence or finding.is_remark:
        return finding
    if finding.premises:
        return replace(finding, needs=(*finding.needs, frozenset(finding.premises)))
    if finding.needs or finding.workings:
        return finding
    return replace(finding, verdict="unchecked", reason=say(labels, "no_basis"), is_overruled=True)


def _account(
    claim: Claim, finding: Finding, ruling: Ruling, shown: Sequence[Exhibit], argument: Argument
) -> tuple[Finding, list[Doubt]]:
    """Trace each figure to a source, a sum or another statement. Firm doubts about the rest."""
    numbers = numbers_of(claim)
    own = figures_in("; ".join(ruling.own.split()), decimal_point(claim.language)).numbers
    said = [given for given in argument.givens if given.place != claim.place]
    sums = _sums(claim, ruling, own, shown, argument, finding.quotes)
    finding, doubts, derived = _with_sums(claim, finding, sums)
    needs = list(finding.needs)
    if finding.kind == "fact" and not (finding.is_remark or finding.is_absence):
        said = [given for given in said if given.place in finding.premises]
    for doubt in doubts_about(claim):
        if not doubt.firm or doubt.figure in derived:
            continue
        number = next((n for _, n in numbers if n.text == doubt.figure), None)
        if number and _is_own(number, own, finding):
            is_proposal = not (finding.is_absence or finding.is_remark)
            finding = replace(finding, kind="assessment") if is_proposal else finding
        elif number and (places := holders(number, claim.scales, said)):
            needs.append(places)
        else:
            doubts.append(doubt)
    if any(_only_in_request(number, claim) for _, number in numbers if number.text not in derived):
        finding = replace(finding, from_request=True)
    return replace(finding, needs=tuple(needs)), doubts


def _sums(
    claim: Claim,
    ruling: Ruling,
    own: Sequence[Number],
    shown: Sequence[Exhibit],
    argument: Argument,
    quotes: Sequence[Quote],
) -> list[Sum]:
    if not ruling.working:
        return []
    everything = claim.against([*claim.passages, *shown])
    said = [given for given in argument.givens if given.place != claim.place]
    texts = [passage.text for passage in everything.passages]
    texts += (line.statement.text for line in argument.lines.values() if line.place != claim.place)
    # A common figure stands in many passages, and the reader must be shown the one that is meant.
    line = argument.lines.get(claim.place)
    cited = line.sentence.passages if line else [passage.number for passage in claim.passages]
    meant = {None, *cited, *(quote.passage for quote in quotes)}
    givens = [replace(g, is_aside=g.passage not in meant) for g in givens_for(everything)]
    return redo(ruling.working, givens + said, own, texts)


def _with_sums(
    claim: Claim, finding: Finding, sums: list[Sum]
) -> tuple[Finding, list[Doubt], set[str]]:
    """The finding with its workings, what is wrong with them, and the figures that they settle."""
    numbers = [(cell, number) for cell, number in numbers_of(claim) if number.readings]
    doubts, derived, workings = [], set(), []
    for sum_ in sums:
        meant = [pair for pair in numbers if sum_.is_said_to_give(pair[1])]
        right = [pair for pair in meant or numbers if sum_.gives(pair[1], claim.scales)]
        cell, number = next(iter(right or meant), (None, None))
        derived |= {number.text for _, number in right or meant}
        if sum_.unfound:
            what = ", ".join(f"“{text}”" for text in sum_.unfound)
            doubts.append(Doubt("missing", {"what": what}, firm=True, cell=cell))
            continue
        workings.append(working := sum_.working(number, claim.language))
        if number and not right:
            values = {"sum": f"{working.expression} = {working.result}", "wrong": spelled(number)}
            doubts.append(Doubt("arithmetic", values, "contradicted", firm=True, cell=cell))
    sources = [given for sum_ in sums for given in sum_.sources]
    inputs = (quote for given in sources for quote in given.quotes)
    finding = replace(
        finding,
        kind="calculation" if derived and finding.kind == "fact" else finding.kind,
        workings=tuple(workings),
        quotes=tuple(dict.fromkeys((*finding.quotes, *inputs))),
        needs=tuple(places for sum_ in sums for places in sum_.needs),
        from_request=finding.from_request or any(not (g.passage or g.place) for g in sources),
    )
    return finding, doubts, derived


def _is_own(number: Number, own: Sequence[Number], finding: Finding) -> bool:
    is_rank = number.text.isdecimal() and int(number.text) <= _LARGEST_RANK
    is_rank = is_rank and not number.money and number.unit not in ("%", "pp")
    face = number.times(1 / number.scale)
    is_listed = any(face.agrees(other.times(1 / other.scale)) for other in own)
    return is_listed or (is_rank and (finding.kind == "assessment" or finding.is_remark))


def _only_in_request(number: Number, claim: Claim) -> bool:
    if not claim.request or not number.is_amount:
        return False
    fitting = [given for given in givens_for(claim) if fit(number, claim.scales, given) == Fit.SAME]
    return bool(fitting) and not any(given.passage for given in fitting)


def _with_quoted(claim: Claim, quotes: Sequence[Quote], shown: Sequence[Exhibit]) -> Claim:
    quoted = {quote.passage for quote in quotes}
    return claim.against(
        [*claim.passages, *(p for p in (*claim.shown, *shown) if p.number in quoted)]
    )


def _quotes(basis: str, claim: Claim, shown: Sequence[Exhibit]) -> Iterator[Quote]:
    """The sentences that a basis points at. What points at nothing that was shown is left out."""
    texts = {passage.number: passage.text for passage in shown}
    for number, first, last in dict.fromkeys(_SENTENCE.findall(basis)):
        pieces = pieces_in(texts.get(int(number), ""))
        if first:
            chosen = pieces[max(int(first) - 1, 0) : int(last or first)]
        else:
            chosen = (*sorted(pieces, key=lambda s: -len(claim.statement.shared_with(s.text)))[:1],)
        yield from (Quote(int(number), piece.text) for piece in chosen)


def _places(basis: str) -> list[int]:
    ranges = (range(int(a), int(b or a) + 1)[:50] for a, b in _STATEMENT.findall(basis))
    return list(dict.fromkeys(place for places in ranges for place in places))
