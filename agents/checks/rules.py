"""What code can tell without a model: that a claim is verbatim, or that it is doubtful."""

import re
from collections import Counter
from collections.abc import Iterable

from agents.checks.figures import figure_doubts
from agents.checks.findings import SCORES, Doubt, Quote
from agents.checks.quotes import missing_quotations
from agents.checks.statements import Claim, Statement, statements_in, terms_in
from agents.checks.wording import (
    CONDITIONS,
    COORDINATORS,
    DENIALS,
    DISCLAIMER,
    DOUBT,
    NEGATIONS,
    RETRACTION,
    is_negated,
    tokens_of,
)
from agents.evidence.records import Passage
from agents.text.sentences import ends_sentence
from agents.text.words import terms

Tokens = tuple[str, ...]
_NAME = re.compile(r"(?<=[\w,] )[A-ZА-Я][\w-]+|\b[A-ZА-Я]\w*[A-ZА-Я]\w*")
_CONTRAST = {"but", "so", "because", "although", "while", "aber", "sondern", "но", "а", "但"}


def verbatim(claim: Statement, passages: Iterable[Passage]) -> Quote | None:
    """The whole sentence, or run of sentences, that says word for word what the claim says."""
    for passage in passages if claim.tokens else ():
        if claim.terms and claim.share_in(terms_in(passage.text)) < 0.6:
            continue
        sentences = statements_in(passage.text)
        for first in range(len(sentences)):
            if _stands_alone(claim.text, sentences[first].text):
                return Quote(passage.number, claim.text)
            tokens: Tokens = ()
            for last in range(first, len(sentences)):
                tokens += sentences[last].tokens
                if not tokens or tokens != claim.tokens[: len(tokens)]:
                    break
                if tokens == claim.tokens and not _disowned(sentences, first, last):
                    text = passage.text[sentences[first].start : sentences[last].end]
                    return Quote(passage.number, text)
    return None


def doubts_about(claim: Claim) -> list[Doubt]:
    """What code holds against a claim, the gravest first."""
    found = [doubt for p, source in claim.closest[:1] if (doubt := _in_wording(claim, p, source))]
    found += figure_doubts(claim)
    found += (Doubt("missing", {"what": f"“{words}”"}) for words in missing_quotations(claim))
    return sorted(found, key=lambda doubt: (SCORES[doubt.verdict], not doubt.firm))


def _in_wording(claim: Claim, passage: Passage, source: Statement) -> Doubt | None:
    quotes = (Quote(passage.number, source.text),)
    if opposes(claim.statement, source):
        return Doubt("opposite", verdict="contradicted", quotes=quotes, firm=True)
    if _swaps(claim.statement.tokens, source.tokens):
        return Doubt("roles", verdict="unsupported", quotes=quotes)
    if _signs_differ(claim.statement.tokens, source.tokens):
        return Doubt("differs", {"right": source.text, "wrong": claim.text}, quotes=quotes)
    if _lifted(claim.statement, source, passage) or _negation_differs(claim, source):
        return Doubt("condition", quotes=quotes)
    if name := _replaced_name(claim, source):
        return Doubt("missing", {"what": f"“{name}”"}, quotes=quotes)
    return None


def opposes(one: Statement, other: Statement) -> bool:
    """Whether two sentences are the same but for a negation."""
    if one.share_in(other.terms) < 0.6 or one.negated == other.negated:
        return False
    if "only" in one.tokens + other.tokens or "?" in one.tokens + other.tokens:
        return False
    return _affirmed(one) == _affirmed(other) != []


def _affirmed(statement: Statement) -> list[str]:
    return terms(" ".join(token for token in statement.tokens if token not in NEGATIONS))


def _disowned(sentences: tuple[Statement, ...], first: int, last: int) -> bool:
    """Whether a neighbour takes the sentence back: "A myth:" before it, "That is false." after."""
    if first:
        lead = sentences[first - 1]
        runs_on = lead.text.endswith((":", "：", ",", " that"))
        if DISCLAIMER.match(lead.text) or (runs_on and _hedges(lead.text)):
            return True
    return any(RETRACTION.match(after.text) for after in sentences[last + 1 : last + 2])


def _hedges(text: str) -> bool:
    return is_negated(text) or bool(DOUBT.search(text) or CONDITIONS & {*tokens_of(text)})


def _stands_alone(claim: str, sentence: str) -> bool:
    """Whether the claim is a sentence of its own that the splitter joined to its neighbour."""
    before, found, after = sentence.partition(claim)
    is_whole = not before or (before[-1] == " " and ends_sentence(before))
    is_whole = is_whole and ends_sentence(claim) and not after[:2].strip().islower()
    return bool(found and (before or after)) and is_whole and not _hedges(f"{before} {after}")


def _windows(claim: Tokens, source: Tokens) -> list[int]:
    """Where the source has the claim's tokens side by side, in any order."""
    if not claim or not set(claim) <= set(source):
        return []
    wanted = Counter(claim)
    starts = range(len(source) - len(claim) + 1)
    return [
        i for i in starts if source[i] in wanted and Counter(source[i : i + len(claim)]) == wanted
    ]


def _swaps(claim: Tokens, source: Tokens) -> bool:
    """Whether the claim is the source with two parts exchanged, as in "B bought A"."""
    for start in _windows(claim, source):
        window = source[start : start + len(claim)]
        moved = [i for i in range(len(claim)) if claim[i] != window[i]]
        if not moved:
            return False
        mine, theirs = claim[moved[0] : moved[-1] + 1], window[moved[0] : moved[-1] + 1]
        for head in range(1, min(7, len(mine))):
            for tail in range(1, min(7, len(mine) - head)):
                between = mine[head:-tail]
                if mine[-tail:] + between + mine[:head] == theirs:
                    return not (between[-1] in COORDINATORS and len(between) <= 2)
    return False


def _signs_differ(claim: Tokens, source: Tokens) -> bool:
    return claim != source and [*filter(_is_word, claim)] == [*filter(_is_word, source)]


def _is_word(token: str) -> bool:
    return token[0].isalnum()


def _lifted(claim: Statement, source: Statement, passage: Passage) -> bool:
    """Whether the claim is cut from a sentence whose remainder takes it back."""
    size = len(claim.tokens)
    for start in _windows(claim.tokens, source.tokens):
        before, after = source.tokens[:start], source.tokens[start + size :]
        if not before and not after:
            sentences = statements_in(passage.text)
            return _disowned(sentences, sentences.index(source), sentences.index(source))
        clause = before[max((i + 1 for i, t in enumerate(before) if t in _CONTRAST), default=0) :]
        doubted = len(DOUBT.findall(source.text)) > len(DOUBT.findall(claim.text))
        if doubted or "?" in after or CONDITIONS & {*before, *after} or NEGATIONS & {*clause}:
            return True
    return False


def _negation_differs(claim: Claim, source: Statement) -> bool:
    """Whether one of two close sentences denies a word that the other plainly asserts."""
    mine = claim.statement
    if mine.share_in(source.terms) < 0.7 or mine.negated == source.negated:
        return False
    denying, plain = (mine, source) if mine.negated else (source, mine)
    if DENIALS & (plain.terms - denying.terms):
        return False
    places = [i for i, token in enumerate(denying.tokens) if token in NEGATIONS]
    # Where a negation is an ending, or stands last, its scope does not show.
    is_english = claim.language == "en" and bool(places)
    if not is_english and source.share_in(mine.terms) >= 0.7:
        return True
    following = (denying.tokens[i + 1 : i + 5] for i in places)
    denied = (terms(" ".join(words))[:1] for words in following if words[:1] != ("only",))
    return any(words and words[0] in plain.terms for words in denied)


def _replaced_name(claim: Claim, source: Statement) -> str:
    """A name that stands where a nearly identical sentence has another."""
    # German gives every noun a capital.
    if claim.language == "de" or claim.statement.share_in(source.terms) < 0.6:
        return ""
    if claim.language == "en" and claim.statement.tokens[1:] == source.tokens[1:]:
        # The first word has a capital anyway, but common nouns there are mostly plurals.
        first, other = claim.statement.tokens[0], source.tokens[0]
        if first != other and all(
            terms(w) and w.isalpha() and w[-1] != "s" for w in (first, other)
        ):
            return first.capitalize()
    known = {
        t for text in (*(p.text for p in claim.passages), *claim.names) for t in terms_in(text)
    }
    theirs = [n for n in _NAME.findall(source.text) if not claim.statement.terms >= {*terms(n)}]
    for name in _NAME.findall(claim.text) if theirs else ():
        is_variant = any(name[:3].lower() == other[:3].lower() for other in theirs)
        initials = "".join(other[0] for other in _NAME.findall(f"x {source.text}"))
        if (
            terms(name)
            and known.isdisjoint(terms(name))
            and not is_variant
            and name not in initials
        ):
            return name
    return ""
