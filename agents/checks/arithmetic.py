"""Redoing a calculation that the judge has written out, from inputs that code finds itself."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from agents.checks.figures import THOUSANDS, Given, Scales, spelled
from agents.checks.quotes import locate
from agents.checks.statements import terms_in
from agents.paper.draft import Input, Working
from agents.text.number_words import scale_name
from agents.text.numbers import Number, figures_in

_LITERAL = re.compile(
    r"[$€£]?(?P<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?)%?(?: ?\[(?P<label>[^\]]*)\])?"
)
_COUNT = re.compile(r"\s*count\((?P<items>.+)\)\s*", re.IGNORECASE)
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "x": "*", "÷": "/", "^": "**"})
_OPERATIONS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
# Factors that convert units or take a mean, and so need no source.
_CALENDAR = {24, 30, 30.4, 30.44, 31, 52, 60, 168, 365, 365.25, 366, 1440, 3600, 8760, 86400}
_CONSTANTS = {*range(1, 13), *_CALENDAR, 100, 1024, *THOUSANDS}
_SHIFTS = (1.0, *THOUSANDS, *(1 / scale for scale in THOUSANDS))
_LONGEST = 600


@dataclass(frozen=True)
class _Term:
    """A number of a formula. `factor` turns it into what its source means, if that is known."""

    value: float
    slack: float = 0
    factor: float | None = 1


@dataclass
class Sum:
    """One calculation, redone. `stated` is the result that the claim is said to give.

    `sources` are its inputs, with their labels, and `unfound` those that have no source.
    For each input taken from the report's other statements, `needs` has the places that hold it.
    """

    expression: str
    stated: str
    value: float = 0
    slack: float = 0
    # The value once each input is counted in its own scale, where all of those are known.
    true_value: float | None = None
    converts: bool = False
    sources: dict[Given, str] = field(default_factory=dict)
    needs: list[frozenset[int]] = field(default_factory=list)
    unfound: list[str] = field(default_factory=list)

    def gives(self, number: Number, scales: Scales) -> bool:
        """Whether the claim's number is this result, rounded. Its sign is for the judge."""
        value = abs(self.value)
        if number.unit in ("%", "pp"):
            return any(number.rounds(value * by, self.slack * by) for by in (1, 100))
        forms = [number, *(number.times(scale) for scale in scales if number.scale == 1)]
        shifts: Sequence[float] = _SHIFTS if len(forms) > 1 or number.scale > 1 else (1,)
        if self.true_value and value and (number.money or number.scale > 1):
            shift = abs(self.true_value) / value
            if not self.converts and not math.isclose(shift, 1):
                shifts = (shift,)
        return any(form.rounds(value * by, self.slack * by) for form in forms for by in shifts)

    def is_said_to_give(self, number: Number) -> bool:
        face = number.times(1 / number.scale)
        return any(
            math.isclose(mine.value, theirs.value)
            for stated in figures_in(self.stated, ".").numbers[:1]
            for theirs in stated.times(1 / stated.scale).readings
            for mine in face.readings
        )

    def working(self, number: Number | None, language: str) -> Working:
        """The sum as a reader sees it. `number` is the claim's figure that it is meant to give."""
        result = f"{self.value:,.{2 if abs(self.value) >= 1 else 4}f}".rstrip("0").rstrip(".")
        if number and number.unit in ("%", "pp"):
            is_share = number.rounds(abs(self.value) * 100, self.slack * 100)
            result += "" if is_share else spelled(number).removeprefix(number.text)
        elif number and (scale := self._scale(number)):
            result += f" {scale_name(scale, language)}"
        inputs = [
            Input(label=label, value=given.spelled(language), passage=given.passage)
            for given, label in self.sources.items()
            if not given.place
        ]
        return Working(inputs=inputs, expression=self.expression, result=result)

    def _scale(self, number: Number) -> float | None:
        """What the value is counted in, going by the claim if it is right, else by the inputs."""
        shift = abs(self.true_value / self.value) if self.true_value and self.value else 1
        fitting = (s for s in THOUSANDS if number.rounds(abs(self.value) * s, self.slack * s))
        if self.gives(number, frozenset()):
            return next(fitting, None)
        return next((s for s in THOUSANDS if not self.converts and math.isclose(shift, s)), None)


def redo(
    workings: Sequence[str], givens: Sequence[Given], own: Sequence[Number], texts: Sequence[str]
) -> list[Sum]:
    """Each working that can be read, as in "5128 [due 2023] + 5081 [due 2024] = 10,209".

    `own` are values that the report assumes, and `texts` hold what `count(a; b)` may count.
    """
    sums: list[Sum] = []
    for working in workings:
        formula, _, stated = working[:_LONGEST].rpartition("=")
        formula, stated = (formula, stated) if formula else (stated, "")
        if counted := _COUNT.fullmatch(formula):
            sums.append(_count(counted["items"], stated, texts))
            continue
        try:
            sums.append(_calculate(formula, stated, givens, own, sums))
        except (SyntaxError, ValueError, ArithmeticError, RecursionError, MemoryError):
            continue  # The figure then has no working, and is doubted as any unsourced one is.
    return sums


def _count(listed: str, stated: str, texts: Sequence[str]) -> Sum:
    # Between semicolons, an item may have commas of its own.
    pieces = listed.split(";" if ";" in listed else ",")
    items = list(dict.fromkeys(filter(None, map(str.strip, pieces))))
    unfound = [item for item in items if not any(locate(item, text) for text in texts)]
    return Sum(f"#({', '.join(items)})", stated, len(items), unfound=unfound)


def _calculate(
    formula: str, stated: str, givens: Sequence[Given], own: Sequence[Number], earlier: list[Sum]
) -> Sum:
    literals = list(_LITERAL.finditer(formula))
    places = iter(range(len(literals)))
    code = _LITERAL.sub(lambda _: f"n{next(places)}", formula).partition("=")[0]
    tree = ast.parse(code.translate(_SIGNS).strip(), mode="eval").body
    shown = _LITERAL.sub(lambda literal: literal["digits"].replace(",", ""), formula)
    result = Sum(" ".join(shown.partition("=")[0].split()), stated)
    added = set(_added(tree))
    terms = []
    for index, literal in enumerate(literals[: len(re.findall(r"n\d", code))]):
        digits, label = literal["digits"].replace(",", ""), (literal["label"] or "").strip()
        value = float(digits)
        # What is added is an amount, but for the 1 or 100 that a rate of growth is taken from.
        is_constant = value in _CONSTANTS
        if f"n{index}" in added:
            is_constant = value in (0, 1) or (value == 100 and not label)
        if is_constant and not label:
            result.converts |= value in THOUSANDS
            terms.append(_Term(value))
        elif found := _sources(digits, label, givens, is_constant):
            terms.append(_take(result, digits, label, found))
        elif step := next((s for s in earlier if _number(digits).rounds(abs(s.value))), None):
            terms.append(_Term(value, step.slack + abs(value - abs(step.value)), None))
        else:
            if not is_constant and not any(number.rounds(value) for number in own):
                result.unfound.append(literal["digits"])
            terms.append(_Term(value, factor=None))
    values = [term.value for term in terms]
    result.value = _evaluate(tree, values)
    # Inputs that were rounded leave the result this uncertain.
    result.slack = sum(
        abs(
            _evaluate(tree, [*values[:i], term.value + term.slack, *values[i + 1 :]]) - result.value
        )
        for i, term in enumerate(terms)
        if term.slack
    )
    if all(term.factor for term in terms):
        result.true_value = _evaluate(tree, [term.value * (term.factor or 1) for term in terms])
    if not (result.sources or result.unfound or earlier or own):
        result.unfound = [literal["digits"] for literal in literals]
    return result


def _number(digits: str) -> Number:
    return replace(figures_in(digits, ".").numbers[0], naming=False)


def _sources(
    digits: str, label: str, givens: Sequence[Given], is_constant: bool
) -> list[tuple[Given, float]]:
    """Where an input stands, and by what it must be multiplied to be written as it is there."""
    number, words = _number(digits), terms_in(label)
    # A short number is the rounding of too many others.
    may_round = len(digits.replace(".", "").strip("0")) >= 3

    def is_at(given: Given, shift: float) -> bool:
        values = (reading.value / shift for reading in given.number.readings)
        mine = float(digits)
        return any(math.isclose(v, mine) or (may_round and number.rounds(v)) for v in values)

    def is_by_chance(given: Given) -> bool:
        """Nearly any passage has a 7 or a 12 in it, and must not be cited for that."""
        if given.is_aside:
            return is_constant or len(digits) <= 2
        is_unnamed = bool(words) and words.isdisjoint(terms_in(given.line))
        return is_constant and bool(given.passage) and is_unnamed

    givens = [given for given in givens if not is_by_chance(given)]
    found = [(g, g.number.scale) for g in givens if is_at(g, g.number.scale)] or [
        (g, shift)
        for g in givens
        for shift in ((100,) if g.number.unit == "%" else _SHIFTS)
        if is_at(g, shift)
    ]
    return sorted(
        found, key=lambda f: (bool(f[0].place), f[0].is_aside, -len(words & terms_in(f[0].line)))
    )


def _take(result: Sum, digits: str, label: str, found: list[tuple[Given, float]]) -> _Term:
    given, shift = found[0]
    number = given.number
    if given not in result.sources:
        result.sources[given] = label or given.line[:80]
        if given.place:
            result.needs.append(frozenset(g.place for g, _ in found if g.place))
    is_rounded = "." in digits or number.scale > 1 or shift > 1
    slack = 10.0 ** -len(digits.partition(".")[2]) / 2 if is_rounded else 0
    factor: float | None = 1
    if number.scale > 1:
        factor = shift
    elif number.unit != "%":
        is_known = given.takes_scale and len(given.scales) == 1
        factor = shift * min(given.scales) if is_known else None
    return _Term(float(digits), slack, factor)


def _added(tree: ast.expr) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            yield from (side.id for side in (node.left, node.right) if isinstance(side, ast.Name))


def _evaluate(node: Any, values: Sequence[float]) -> float:
    match node:
        case ast.Name(id=name) if name in (f"n{index}" for index in range(len(values))):
            value = values[int(name[1:])]
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATIONS:
            value = _OPERATIONS[type(op)](_evaluate(left, values), _evaluate(right, values))
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATIONS:
            value = _OPERATIONS[type(op)](_evaluate(operand, values))
        case ast.Call(func=ast.Name(id="abs"), args=[operand]):
            value = abs(_evaluate(operand, values))
        case _:
            raise ValueError("This is not arithmetic.")
    if not math.isfinite(value):
        raise OverflowError
    return value
