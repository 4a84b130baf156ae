"""Comparing a claim's figures with those of its sources, by value, scale, unit, sign and period."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache

from agents.checks.findings import Doubt, Quote
from agents.checks.statements import Claim, Exhibit, pieces_in
from agents.text.number_words import SCALES, scale_name
from agents.text.numbers import Number, figures_in, missing_figures, parts_of
from agents.text.sentences import ends_sentence
from agents.text.words import fold

Scales = frozenset[float]
THOUSANDS = (1e3, 1e6, 1e9, 1e12)

_SCALE_WORD = "|".join(sorted((w for w, s in SCALES.items() if s >= 1000), key=len, reverse=True))
_DECLARED = re.compile(
    # Code has variables called "tn", and prose goes on with ", millions use it".
    r"(?:(?:\b(?:in|en|в) |\(|, (?!\w+s\b))(?![a-z]{2}\b(?! ?[$€£]))"
    r"|\b(?:usd|eur|gbp|chf) |[$€£¥] ?)"
    rf"(?P<word>{_SCALE_WORD})(?:s|ах)?\b"
    r"(?! of (?!dollars|euros|pounds|u\.?s|shares))"
    r"|(?:[$€£]|\b(?:usd|eur|gbp) ?)(?P<letter>k|mm?|b|'?000s?)\b|(?P<cjk>百万|千)[円元]"
)
_POINT_NOTATION = re.compile(r"[$£] ?\(?\d{1,3},\d{3}\b|\d,\d{3}(?:,\d{3}|\.\d)")
# Readers write a row as "Sales; 2024: 840; 2023: 800".
_CELL_OF_YEAR = re.compile(r"\b((?:19|20)\d\d): ([^;]+)")
_SHORT = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "百万": 1e6}
# Words that give a figure its sign, so that "a loss of 5" may stand for "(5)".
_DOWN = re.compile(
    r"\b(?:los[st]|negative|minus|deficit|outflow|fell|f[ae]ll|drop|declin|decreas|down|lower|less"
    r"|reduc|cut|us(?:ed|e of)|paid|pay|spen[dt]|expen|cost|charge|burn|unfavou?rable|shr[aiu]nk)",
    re.IGNORECASE,
)


class Fit(IntEnum):
    """How well a figure matches a source's, from worst to best."""

    NONE = 0
    # The digits are the same, but one is in millions and the other is not.
    OTHER_SCALE = 1
    # The digits are the same, and the scale is likely to differ or is not stated.
    DOUBTFUL_SCALE = 2
    SAME = 3


@dataclass(frozen=True)
class Given:
    """A number in a passage, in the report's statement at `place`, or else in the request.

    `scales` are declared above it, as by "in millions", and `usual` elsewhere in its source.
    A passage `is_aside` if neither the claim nor its judge points to it.
    """

    number: Number
    line: str
    scales: Scales = frozenset()
    usual: Scales = frozenset()
    passage: int | None = None
    place: int | None = None
    is_aside: bool = False

    @property
    def takes_scale(self) -> bool:
        """Percentages and amounts with cents are exempt from a table's "in millions"."""
        return _is_bare(self.number) and not re.search(r"\.\d\d$", self.number.text)

    def spelled(self, language: str) -> str:
        """The figure with its sign, unit and scale."""
        text, scales = "−" * self.number.negative + spelled(self.number), self.scales or self.usual
        if self.takes_scale and len(scales) == 1:
            return f"{text} {scale_name(min(scales), language)}"
        return text

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return (Quote(self.passage, self.line),) if self.passage else ()


def spelled(number: Number) -> str:
    return number.text + {"%": "%", "pp": " pp"}.get(number.unit, "")


@lru_cache(maxsize=4096)
def declared_scales(text: str) -> Scales:
    """What a caption or a column's head says that bare figures are counted in."""
    return frozenset(
        float(SCALES[found["word"]] if found["word"] else _SHORT.get(found[found.lastindex], 1e3))
        for found in _DECLARED.finditer(fold(text))
        if found.lastindex
    )


def numbers_of(claim: Claim) -> list[tuple[int | None, Number]]:
    """The claim's numbers, each with its cell if the claim is a row."""
    texts: list[tuple[int | None, str]] = list(enumerate(cell for _, cell in claim.cells))
    texts = texts or [(None, claim.text)]
    point = decimal_point(claim.language)
    return [(cell, number) for cell, text in texts for number in figures_in(text, point).numbers]


def decimal_point(language: str) -> str:
    # Elsewhere, writers often keep the notation of an English source.
    return "." if language in ("en", "zh", "ja") else ""


def givens_in(line: str, point: str, scales: Scales = frozenset()) -> list[Given]:
    numbers = figures_in(line, point).numbers
    return [Given(n, line, scales) for number in numbers for n in (number, *parts_of(number))]


def givens_for(claim: Claim) -> list[Given]:
    """Every number in the claim's passages and in the request."""
    point = decimal_point(claim.language)
    found = [g for p in claim.passages for g in _givens(p, "" if claim.translates(p) else point)]
    return found + givens_in(claim.request, point)


@lru_cache(maxsize=1024)
def _givens(passage: Exhibit, point: str) -> tuple[Given, ...]:
    # A table has too few words to show its language, but its notation shows.
    point = "." if _POINT_NOTATION.search(passage.text) else point
    scales = declared_scales(f"{passage.heading}\n{passage.text}")
    return tuple(
        replace(given, usual=passage.usual_scales, passage=passage.number)
        for line in (*(piece.text for piece in pieces_in(passage.text)), passage.name)
        for given in givens_in(line, point, scales)
    )


def lacks_scale(passage: Exhibit) -> bool:
    """Whether it has amounts that may be in thousands or millions without saying so."""
    return any(
        given.takes_scale and given.number.is_amount and not given.scales
        for given in _givens(passage, "")
        if given.number.money or not ends_sentence(given.line)
    )


def fit(number: Number, scales: Scales, given: Given) -> Fit:
    """`scales` are those that the claim's own table or heading declares."""
    theirs = given.number
    if number.unit in ("%", "pp"):
        return Fit.SAME if number.agrees(theirs) else Fit.NONE
    mine = [number.times(scale) for scale in scales if _is_bare(number)]
    source = given.scales or given.usual if _is_bare(theirs) else frozenset()
    scaled = [theirs.times(scale) for scale in source]
    if any(m.agrees(s) for m in (number, *mine) for s in scaled):
        return Fit.SAME
    if not _is_bare(theirs) and any(m.agrees(theirs) for m in mine):
        return Fit.SAME
    if number.agrees(theirs):
        if not (scaled and given.takes_scale and _is_bare(number) and (number.money or mine)):
            return Fit.SAME
        # Prose beside a table need not share its scale.
        is_certain = given.scales and not mine and not ends_sentence(given.line)
        return Fit.OTHER_SCALE if is_certain else Fit.DOUBTFUL_SCALE
    if _is_bare(theirs) and not given.scales and (mine or number.scale > 1):
        if any(m.agrees(theirs.times(scale)) for m in mine or [number] for scale in THOUSANDS):
            return Fit.DOUBTFUL_SCALE
    elif number.times(1 / number.scale).agrees(theirs.times(1 / theirs.scale)):
        # Any large table has a 7 in it somewhere.
        is_telling = theirs.scale > 1 or sum(map(str.isdigit, theirs.text)) > 2
        return Fit.OTHER_SCALE if is_telling and theirs.unit not in ("%", "pp") else Fit.NONE
    return Fit.NONE


def _is_bare(number: Number) -> bool:
    return number.scale == 1 and number.unit not in ("%", "pp")


def figure_doubts(claim: Claim) -> list[Doubt]:
    numbers = numbers_of(claim)
    if not any(figures_in(claim.text)):
        return []
    givens = givens_for(claim)
    texts = [*(passage.text for passage in claim.passages), *claim.names, claim.request]
    missing = missing_figures(claim.text, texts)
    amounts = [(cell, number) for cell, number in numbers if number.is_amount]
    doubts = []
    for cell, number in amounts:
        # "5 100" may be two numbers, which `missing_figures` allows for.
        is_listed = parts_of(number) and number.text not in missing
        if not is_listed and (doubt := _about(number, cell, claim, givens)):
            doubts.append(replace(doubt, figure=number.text, cell=cell))
    cells = {number.text: cell for cell, number in numbers}
    doubts += (
        Doubt("missing", {"what": f"“{text}”"}, figure=text, cell=cells.get(text))
        for text in dict.fromkeys(missing)
        if not any(text == number.text for _, number in amounts)
    )
    return _with_rivals(claim, doubts + list(_other_periods(claim, amounts)))


def _about(number: Number, cell: int | None, claim: Claim, givens: list[Given]) -> Doubt | None:
    fits = [(fit(number, claim.scales, given), given) for given in givens]
    best = max((how for how, _ in fits), default=Fit.NONE)
    if best == Fit.NONE:
        return Doubt("missing", {"what": f"“{spelled(number)}”"}, firm=True)
    matches = [given for how, given in fits if how == best]
    matches = [given for given in matches if given.number.unit == number.unit == "%"] or matches
    if best == Fit.DOUBTFUL_SCALE and not (matches[0].scales or matches[0].usual):
        return Doubt("missing", {"what": f"“{number.text}”"}, quotes=matches[0].quotes)
    if best < Fit.SAME:
        return _differs(claim, number, matches[0], firm=best == Fit.OTHER_SCALE)
    if all({number.unit, given.number.unit} == {"%", "pp"} for given in matches):
        return _differs(claim, number, matches[0])
    words = claim.text if cell is None else " ".join((claim.cells[0][1], *claim.cells[cell]))
    is_aside = cell is None and f"({number.text})" in words
    if not is_aside and all(given.number.negative != number.negative for given in matches):
        unsigned = matches[0].line if number.negative else words
        if not _DOWN.search(unsigned) and claim.language == "en":
            return _differs(claim, number, matches[0])
    return None


def _differs(claim: Claim, number: Number, given: Given, firm: bool = False) -> Doubt:
    wrong = f"{'−' * number.negative}{spelled(number)}"
    return Doubt(
        "differs",
        {"right": given.spelled(claim.language), "wrong": wrong},
        quotes=given.quotes,
        firm=firm,
    )


def _with_rivals(claim: Claim, doubts: list[Doubt]) -> list[Doubt]:
    """Where a passage has the claim's very sentence with another figure, name that figure."""
    twins = [(p, s) for p, s in claim.closest if s.subject == claim.statement.subject]
    wrong = missing_figures(claim.text, [s.text for _, s in twins]) if twins else []
    for passage, twin in twins[:1] if wrong else ():
        if right := missing_figures(twin.text, [claim.text]):
            values = {"right": ", ".join(right), "wrong": ", ".join(wrong)}
            firm = next((d for d in doubts if d.firm and d.figure in wrong), None)
            rival = Doubt("differs", values, quotes=(Quote(passage.number, twin.text),))
            rival = replace(rival, firm=bool(firm), figure=firm.figure if firm else wrong[0])
            return [rival, *(doubt for doubt in doubts if doubt.figure != rival.figure)]
    return doubts


def _other_periods(claim: Claim, amounts: Sequence[tuple[int | None, Number]]) -> Iterator[Doubt]:
    """Figures that a table gives only under another year than the one which the claim names."""
    columns = [pair for passage in claim.passages for pair in _by_year(passage)]
    for cell in dict.fromkeys(cell for cell, _ in amounts) if columns else ():
        words = claim.text if cell is None else f"{claim.cells[0][1]}; {claim.cells[cell][0]}"
        if len(years := set(_years(words))) != 1:
            continue
        found = [
            (year, number, given)
            for at, number in amounts
            for year, given in columns
            if at == cell and fit(number, claim.scales, given) == Fit.SAME
        ]
        if found and years.isdisjoint(year for year, _, _ in found):
            year, number, given = found[0]
            values = {"right": f"{number.text} ({year})", "wrong": f"{number.text} ({min(years)})"}
            yield Doubt("differs", values, quotes=given.quotes, figure=number.text, cell=cell)


def _by_year(passage: Exhibit) -> Iterator[tuple[str, Given]]:
    years: list[str] = []
    scales = declared_scales(passage.text)
    for line in (piece.text for piece in pieces_in(passage.text)):
        numbers = [n for n in figures_in(line).numbers if not n.casual]
        if cells := _CELL_OF_YEAR.findall(line):
            for year, cell in cells:
                for number in figures_in(cell).numbers:
                    yield year, Given(number, line, scales, passage=passage.number)
        elif len(head := _years(line)) > 1 and not ends_sentence(line):
            years = head
        elif years and len(numbers) == len(years) and not ends_sentence(line):
            givens = (Given(n, line, scales, passage=passage.number) for n in numbers)
            yield from zip(years, givens, strict=True)


def _years(text: str) -> list[str]:
    return re.findall(r"(?<![\d$.,])(?:19|20)\d\d(?![\d]|[.,]\d)", text)


def holders(number: Number, scales: Scales, givens: Iterable[Given]) -> frozenset[int]:
    """The places of the statements that have this figure."""
    return frozenset(g.place for g in givens if g.place and fit(number, scales, g) == Fit.SAME)
