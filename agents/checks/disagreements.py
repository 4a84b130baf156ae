"""Noticing that two sources give different accounts of one claim."""

from collections.abc import Iterable, Iterator
from itertools import chain

from agents.checks.findings import Finding, Quote
from agents.checks.quotes import sentences_around
from agents.checks.rules import opposes
from agents.checks.statements import Claim, Statement, statements_in, terms_in
from agents.evidence.records import Passage
from agents.evidence.store import Evidence
from agents.paper.draft import Sentence
from agents.text.links import remove_links
from agents.text.numbers import figures_in, missing_figures

# With fewer terms, "It has 5 members" could be about anything.
_FEWEST_TERMS = 3
_HITS = 6


def disagreement(claim: Claim, finding: Finding, evidence: Evidence) -> Sentence | None:
    """The source of a fact beside another that the judge or code finds to conflict with it."""
    if finding.verdict not in ("supported", "partial") or not finding.quotes:
        return None
    ours = finding.quotes[0]
    passage = evidence.passages[ours.passage]
    support = Statement(sentences_around(ours.text, passage))
    others = (p for p in evidence.search(claim.text, _HITS) if p.origin != passage.origin)
    plain = _plain_conflicts(support, others) if finding.kind == "fact" else ()
    pairs = (_side_by_side(ours, theirs, evidence) for theirs in chain(finding.against, plain))
    return next(filter(None, pairs), None)


def rivals(claim: Statement, others: Iterable[Passage]) -> Iterator[tuple[Passage, Statement]]:
    """Sentences on the claim's subject that give another figure, or deny it."""
    for passage, sentence in _on_subject(claim, others):
        if claim.negated != sentence.negated or _one_figure_off(claim, sentence):
            yield passage, sentence


def _plain_conflicts(claim: Statement, others: Iterable[Passage]) -> Iterator[Quote]:
    """Sentences that are the same as the claim but for one figure or a negation."""
    for passage, other in _on_subject(claim, others):
        if opposes(claim, other) or (
            claim.subject == other.subject and _one_figure_off(claim, other)
        ):
            yield Quote(passage.number, other.text)


def _on_subject(claim: Statement, others: Iterable[Passage]) -> Iterator[tuple[Passage, Statement]]:
    subject = claim.subject
    for passage in others if len(subject) >= _FEWEST_TERMS else ():
        if len(subject & terms_in(passage.text)) >= 0.7 * len(subject):
            for sentence in statements_in(passage.text):
                if len(subject & sentence.terms) >= 0.7 * len(subject):
                    yield passage, sentence


def _side_by_side(one: Quote, other: Quote, evidence: Evidence) -> Sentence | None:
    """The two accounts in their own words, which suits a report in any language."""
    passages = [evidence.passages[quote.passage] for quote in (one, other)]
    if passages[0].origin == passages[1].origin:
        return None
    quotes = [sentences_around(q.text, p) for q, p in zip((one, other), passages, strict=True)]
    text = " ≠ ".join(f"“{remove_links(' '.join(quote.split()))}”" for quote in quotes)
    return Sentence(text=text, passages=[one.passage, other.passage], quotes=quotes)


def _one_figure_off(one: Statement, other: Statement) -> bool:
    mine = missing_figures(one.text, [other.text])
    theirs = missing_figures(other.text, [one.text]) if len(mine) == 1 else []
    if len(theirs) != 1:
        return False
    figures = figures_in(one.text)
    number = next((n for n in figures.numbers if n.text == mine[0]), None)
    if number and not number.is_year:
        rival = next((n for n in figures_in(other.text).numbers if n.text == theirs[0]), None)
        return not number.naming and rival is not None and rival.unit == number.unit
    # The same figure at two times is no conflict; one event at two times is.
    return len(figures.numbers) + len(figures.dates) == 1
