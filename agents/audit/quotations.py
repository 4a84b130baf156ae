"""What code alone can settle where there is no capable judge: a quotation, a changed figure."""

import re
from collections.abc import Sequence

from agents.checks.citing import RELATED
from agents.checks.disagreements import rivals
from agents.checks.findings import Finding, Labels, Quote, say
from agents.checks.quotes import QUOTATION, locate, sentences_around
from agents.checks.rules import doubts_about
from agents.checks.statements import Claim, Exhibit, Statement, terms_in
from agents.checks.wording import DOUBT, is_negated
from agents.text.numbers import missing_figures
from agents.text.words import count_words, terms

_SAYS = re.compile(
    r"(?i)\b(?:according to|in the words of|sa(?:ys?|id)|state[sd]?|writes?|wrote|notes?|noted"
    r"|reads?|report(?:s|ed)?|puts? it|explain(?:s|ed)?|conclude[sd]?|adds?|added|warn(?:s|ed)?"
    r"|laut|schreibt|heißt es|пишет|говорится|согласно|selon|según)\b"
)
_CLAUSE = re.compile(r"(?i)\b(?:and|but|so|because|which|therefore|although|while)\b|;")
_SHORTEST_QUOTATION, _LONGEST_ATTRIBUTION = 3, 10


def by_code(claim: Claim, labels: Labels) -> Finding | None:
    """A finding for a claim that the check could not confirm, if code can say more of it."""
    quotation = _quotation(claim)
    statement = Statement(quotation) if quotation else claim.statement
    if changed := _changed_figure(statement, claim.passages, labels):
        return changed
    for passage in claim.passages if quotation else ():
        is_faithful = not doubts_about(Claim(statement, (passage,), claim.language))
        if (found := locate(quotation, passage.text)) and is_faithful:
            frame = claim.text.replace(quotation, " ")
            around = f"{sentences_around(found, passage)} {passage.name}"
            if _only_attributes(frame, around) and not missing_figures(frame, [around]):
                return Finding(
                    "supported", say(labels, "verbatim"), (Quote(passage.number, found),)
                )
    if claim.coverage < RELATED and not any(map(claim.translates, claim.passages)):
        return Finding("unsupported", say(labels, "no_passage"))
    return None


def _quotation(claim: Claim) -> str:
    """The claim's one quotation, if it has just one."""
    found = ["".join(groups) for groups in QUOTATION.findall(claim.text)]
    return found[0] if len(found) == 1 and count_words(found[0]) >= _SHORTEST_QUOTATION else ""


def _only_attributes(frame: str, around: str) -> bool:
    """Whether the words around a quotation say no more than who said it, or of what."""
    if is_negated(frame) or DOUBT.search(frame) or _CLAUSE.search(frame):
        return False
    is_attribution = _SAYS.search(frame) and count_words(frame) <= _LONGEST_ATTRIBUTION
    return bool(is_attribution) or terms_in(around).issuperset(terms(frame))


def _changed_figure(
    statement: Statement, passages: Sequence[Exhibit], labels: Labels
) -> Finding | None:
    """The source's own sentence, but for one figure."""
    others = [pair for pair in rivals(statement, passages) if pair[1].negated == statement.negated]
    others.sort(key=lambda pair: -len(statement.shared_with(pair[1].text)))
    for passage, other in others[:1]:
        wrong = missing_figures(statement.text, [other.text])
        is_twin = other.subject == statement.subject
        if is_twin or missing_figures(statement.text, [p.text for p in passages]) == wrong:
            right = missing_figures(other.text, [statement.text])
            reason = say(labels, "differs", right=right[0], wrong=wrong[0])
            return Finding("contradicted", reason, (Quote(passage.number, other.text),))
    return None
